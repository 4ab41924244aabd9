"""Makes the files that the reader's tests read."""

import io
import struct
import zipfile

import pymupdf
from PIL import Image

NAMESPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006" xmlns:v="urn:schemas-microsoft-com:vml" '
    'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math" '
    'xmlns:w14="http://schemas.microsoft.com/office/word/2010/wordml"'
)
RELATIONSHIP = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
PACKAGE = "http://schemas.openxmlformats.org/package/2006"
FONT = pymupdf.Font("cjk")


def texts(reading, kind=None):
    return [reading.text[chunk.start : chunk.end] for chunk in reading.chunks if kind in (None, chunk.kind)]


def articles(reading):
    return list({chunk.provision: chunk.article for chunk in reading.chunks if chunk.article}.values())


def marked(reading, kind):
    return [reading.text[mark.start : mark.end] for mark in reading.marks if mark.kind == kind]


def codes(reading):
    return [warning.code for warning in reading.warnings]


def records(reading):
    """Each row under a header, as its cells by their columns."""
    rows = [chunk for chunk in reading.chunks if any(cell.column for cell in chunk.cells)]
    return [{cell.column: reading.text[cell.start : cell.end] for cell in row.cells} for row in rows]


def archive(members, method=zipfile.ZIP_DEFLATED):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", method) as file:
        for name, content in members.items():
            file.writestr(name, content)
    return output.getvalue()


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(content, properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr>{content if content.startswith('<') else run(content)}</w:p>"


def numbered(text, depth=0, list_id=1):
    return paragraph(text, f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{list_id}"/></w:numPr>')


def numbering(*levels, more=""):
    """Each level is a format, a template and any further XML."""
    defined = "".join(
        f'<w:lvl w:ilvl="{depth}"><w:start w:val="1"/><w:numFmt w:val="{format}"/>{"".join(extra)}'
        f'<w:lvlText w:val="{template}"/></w:lvl>'
        for depth, (format, template, *extra) in enumerate(levels)
    )
    return (
        f'<w:abstractNum w:abstractNumId="0">{defined}</w:abstractNum>'
        f'<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>{more}'
    )


def word_table(*rows):
    """A cell is its text, or its text and its properties."""

    def cell(content):
        text, properties = (content, "") if isinstance(content, str) else content
        return f"<w:tc><w:tcPr>{properties}</w:tcPr>{paragraph(text)}</w:tc>"

    return f"<w:tbl>{''.join('<w:tr>' + ''.join(map(cell, row)) + '</w:tr>' for row in rows)}</w:tbl>"


def docx(*body, embedded=None, **parts):
    def relationships(links):
        listed = "".join(
            f'<Relationship Id="{kind}" Type="{RELATIONSHIP}/{kind}" Target="{to}"/>' for kind, to in links
        )
        return f'<Relationships xmlns="{PACKAGE}/relationships">{listed}</Relationships>'

    types = "".join(
        f'<Override PartName="/word/{name}.xml" ContentType="application/vnd.openxmlformats-officedocument.'
        f'wordprocessingml.{name}{".main" * (name == "document")}+xml"/>'
        for name in ("document", *parts)
    )
    members = {
        "[Content_Types].xml": '<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">'
        f'<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        f"{types}</Types>",
        "_rels/.rels": relationships([("officeDocument", "word/document.xml")]),
        "word/document.xml": f"<w:document {NAMESPACES}><w:body>{''.join(body)}</w:body></w:document>",
    }
    members |= {f"word/{name}.xml": f"<w:{name} {NAMESPACES}>{xml}</w:{name}>" for name, xml in parts.items()}
    links = [(name, f"{name}.xml") for name in parts]
    if embedded:
        members[f"word/{embedded[0]}"] = embedded[1]
        links.append(("aFChunk", embedded[0]))
    return archive(members | {"word/_rels/document.xml.rels": relationships(links)})


def ole(name, content):
    """A compound file with one stream of eight sectors."""
    end, free = 0xFFFFFFFE, 0xFFFFFFFF

    def entry(name, kind, child, start, size):
        encoded = f"{name}\0".encode("utf-16-le")
        return struct.pack("<64sHBB3I36xIQ", encoded, len(encoded), kind, 1, free, free, child, start, size)

    header = struct.pack(
        "<8s16x5H6x10I", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", 62, 3, 0xFFFE, 9, 6, 0, 1, 1, 0, 4096, end, 0, end, 0, 0
    )
    sectors = struct.pack("<10I", 0xFFFFFFFD, end, *range(3, 10), end)
    directory = entry("Root Entry", 5, 1, end, 0) + entry(name, 2, free, 2, 4096)
    return header.ljust(512, b"\xff") + sectors.ljust(512, b"\xff") + directory.ljust(512, b"\0") + content.ljust(4096)


class Pdf:
    def __init__(self, height=842):
        self.document = pymupdf.open()
        self.height = height
        self.new_page()

    def new_page(self):
        self.page = self.document.new_page(width=595, height=self.height)
        return self

    def write(self, x, y, text, size=12, turn=0, **style):
        writer = pymupdf.TextWriter(self.page.rect)
        writer.append((x, y), text, font=FONT, fontsize=size)
        writer.write_text(self.page, morph=(pymupdf.Point(x, y), pymupdf.Matrix(turn)) if turn else None, **style)
        return self

    def lines(self, *lines, x=72, y=110, pitch=20):
        for index, line in enumerate(lines):
            self.write(x, y + index * pitch, line)
        return self

    def cell(self, x, y, text, width=120, height=40):
        self.page.draw_rect((x, y, x + width, y + height), width=0.8)
        return self.lines(*filter(None, text.split("\n")), x=x + 6, y=y + 16, pitch=15)

    def table(self, y, *rows):
        for down, row in enumerate(rows):
            for across, text in enumerate(row):
                self.cell(72 + 120 * across, y + 40 * down, text)
        return self

    def picture(self, data, area=None):
        self.page.insert_image(area or self.page.rect, stream=data)
        return self

    def bytes(self, **options):
        self.document.subset_fonts()
        return self.document.tobytes(**{"deflate": True, "garbage": 1} | options)

    def scan(self, format="PNG", turn=0):
        pages = [page.get_pixmap(dpi=150) for page in self.document]
        images = [Image.frombytes("RGB", (page.width, page.height), page.samples) for page in pages]
        images = [image.rotate(turn, Image.Resampling.BICUBIC, expand=True, fillcolor="white") for image in images]
        output = io.BytesIO()
        images[0].save(output, format, **({"save_all": True, "append_images": images[1:]} if images[1:] else {}))
        return output.getvalue()
