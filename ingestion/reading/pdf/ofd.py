"""OFD (GB/T 33190), China's fixed-layout format. Its pages are redrawn as a PDF, and then read as any PDF is."""

import io
import posixpath
import zipfile
import zlib
from collections.abc import Iterator

import lxml.etree
import pymupdf

from ingestion.reading import limits
from ingestion.reading.messages import refusal
from ingestion.reading.pdf import ofd_drawing
from ingestion.reading.pdf.ofd_drawing import POINTS_A_MILLIMETRE, Element, numbers

_PARSER = lxml.etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
_A4 = "0 0 210 297"


def as_pdf(data: bytes) -> bytes:
    try:
        package, pdf = _Package(data), pymupdf.open()
        for root in package.xml("OFD.xml").iterfind(".//{*}DocRoot"):
            _Document(package, _resolved("", root.text)).draw(pdf)
        return bytes(pdf.tobytes())
    except (zipfile.BadZipFile, zlib.error, EOFError, LookupError, ValueError, RuntimeError, SyntaxError) as error:
        raise refusal("damaged", format="OFD") from error


def _resolved(part: str, reference: str | None) -> str:
    reference = (reference or "").strip().replace("\\", "/")
    return posixpath.normpath(posixpath.join(posixpath.dirname(part), reference)).lstrip("/")


class _Package:
    def __init__(self, data: bytes) -> None:
        self.archive = zipfile.ZipFile(io.BytesIO(data))
        self.members = {
            member.filename.replace("\\", "/").strip("/").lower(): member for member in self.archive.infolist()
        }
        if "encryptions.xml" in self.members:
            raise refusal("encrypted")
        sizes = [member.file_size for member in self.members.values()]
        if max(sizes) > limits.PART_BYTES or sum(sizes) > limits.FILE_BYTES + limits.PART_BYTES:
            raise refusal("bomb")

    def read(self, path: str) -> bytes:
        member = self.members[path.lower()]
        with self.archive.open(member) as stream:
            return stream.read(member.file_size + 1)

    def xml(self, path: str) -> Element:
        return lxml.etree.fromstring(self.read(path), _PARSER)


class _Document:
    def __init__(self, package: _Package, path: str) -> None:
        self.package, self.path, self.root = package, path, package.xml(path)
        self.templates = {each.get("ID"): each.get("BaseLoc") for each in self.root.iterfind(".//{*}TemplatePage")}
        self.pictures: dict[str | None, str] = {}
        self.composites: dict[str | None, Element] = {}
        for reference in self.root.iter("{*}PublicRes", "{*}DocumentRes"):
            self._add_resources(_resolved(path, reference.text))

    def _add_resources(self, path: str) -> None:
        if path.lower() not in self.package.members:
            return
        resources = self.package.xml(path)
        folder = _resolved(path, resources.get("BaseLoc"))
        for media in resources.iterfind(".//{*}MultiMedia"):
            self.pictures[media.get("ID")] = _resolved(f"{folder}/", media.findtext("{*}MediaFile"))
        self.composites |= {unit.get("ID"): unit for unit in resources.iterfind(".//{*}CompositeGraphicUnit")}

    def draw(self, pdf: pymupdf.Document) -> None:
        for entry in self.root.iterfind("{*}Pages/{*}Page"):
            if pdf.page_count >= limits.PAGES:
                raise refusal("too_many_pages", limit=limits.PAGES)
            path = _resolved(self.path, entry.get("BaseLoc"))
            source = self.package.xml(path)
            for reference in source.iterfind("{*}PageRes"):
                self._add_resources(_resolved(path, reference.text))
            box = source.findtext("{*}Area/{*}PhysicalBox") or self.root.findtext(".//{*}PhysicalBox") or _A4
            _, _, width, height = (length * POINTS_A_MILLIMETRE for length in numbers(box))
            templates = [self.templates[each.get("TemplateID")] for each in source.iterfind("{*}Template")]
            layers = [*(self.package.xml(_resolved(self.path, each)) for each in templates), source]
            objects = [placed for layer in layers for placed in self._objects(layer, pymupdf.Matrix(1, 1))]
            page = pdf.new_page(width=width, height=height)
            ofd_drawing.draw(page, objects, lambda picture: self.package.read(self.pictures[picture]))

    def _objects(self, holder: Element, outer: pymupdf.Matrix) -> Iterator[tuple[Element, pymupdf.Matrix]]:
        """Each thing drawn, with the matrix from its own coordinates to the page's millimetres."""
        for each in holder.iter("{*}TextObject", "{*}PathObject", "{*}ImageObject", "{*}CompositeObject"):
            if each.get("Visible") == "false":
                continue
            x, y, *_ = numbers(each.get("Boundary", "0 0"))
            matrix = pymupdf.Matrix(*numbers(each.get("CTM", "1 0 0 1 0 0"))) * pymupdf.Matrix(1, 0, 0, 1, x, y) * outer
            if each.tag.endswith("CompositeObject"):
                yield from self._objects(self.composites[each.get("ResourceID")], matrix)
            else:
                yield each, matrix
