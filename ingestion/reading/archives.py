"""Unpacks ZIP archives one member at a time. A bad member is reported and spoils no other."""

import io
import struct
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from core.characters import storable
from ingestion.reading import limits
from ingestion.reading.format_detection import SUFFIXES, detect_format, suffix_of
from ingestion.reading.messages import refusal
from ingestion.reading.types import UnreadableFileError

Member = tuple[str, bytes | UnreadableFileError]
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_UNICODE_PATH = 0x7075
_HARMLESS_SIZE = 10 * limits.MEGABYTE


@dataclass(slots=True)
class _Allowance:
    """Shared by an archive and those inside it."""

    files: int = limits.ARCHIVE_FILES
    size: int = limits.ARCHIVE_BYTES


def unpack(data: bytes, name: str) -> Iterator[Member]:
    """A ZIP's members by their paths in it. Any other file yields itself."""
    return _unpack(data, name, "", _Allowance(), 0)


def unpack_path(path: Path) -> Iterator[Member]:
    """`unpack` for a file on disk, or for each file under a folder."""
    files = {path.name: path}
    if path.is_dir():
        found = {file.relative_to(path).as_posix(): file for file in sorted(path.rglob("*")) if file.is_file()}
        files = {name: file for name, file in found.items() if not is_clutter(name)}
    if not files:
        yield path.name, refusal("empty")
    for name, file in files.items():
        name = storable(name)
        try:
            with file.open("rb") as stream:
                data = stream.read(limits.FILE_BYTES + 1)
            limits.check_size(data)
        except OSError as error:
            yield name, refusal("unopenable", reason=error.strerror)
        except UnreadableFileError as error:
            yield name, error
        else:
            yield from _unpack(data, name, f"{name}/" if path.is_dir() else "", _Allowance(), 0)


def is_clutter(path: str) -> bool:
    """What systems and editors leave in folders: .DS_Store, Thumbs.db, Word's lock files."""
    parts = path.split("/")
    return any(part.startswith((".", "~$")) or part in ("__MACOSX", "Thumbs.db", "desktop.ini") for part in parts)


def _unpack(data: bytes, name: str, folder: str, allowance: _Allowance, depth: int) -> Iterator[Member]:
    try:
        if (
            not data.startswith(b"PK")
            or SUFFIXES.get(suffix_of(name), "zip") != "zip"
            or detect_format(data, name) != "zip"
        ):
            yield name, data
            return
        archive = zipfile.ZipFile(io.BytesIO(data))
        members = _members(archive, allowance, depth)
    except UnreadableFileError as error:
        yield name, error
        return
    for path, member in members:
        try:
            content = _content(archive, member, allowance)
        except UnreadableFileError as error:
            yield folder + path, error
        else:
            yield from _unpack(content, folder + path, f"{folder}{path}/", allowance, depth + 1)


def _members(archive: zipfile.ZipFile, allowance: _Allowance, depth: int) -> list[tuple[str, zipfile.ZipInfo]]:
    if depth >= limits.ARCHIVE_DEPTH:
        raise refusal("too_deep")
    files = [member for member in archive.infolist() if not member.is_dir()]
    if len(files) > 3 * limits.ARCHIVE_FILES:  # macOS adds a shadow of each file
        raise refusal("too_many_files", limit=limits.ARCHIVE_FILES)
    members = [(path, member) for path, member in zip(_paths(files), files, strict=True) if not is_clutter(path)]
    allowance.files -= len(members)
    if allowance.files < 0:
        raise refusal("too_many_files", limit=limits.ARCHIVE_FILES)
    if not members:
        raise refusal("empty")
    return members


def _content(archive: zipfile.ZipFile, member: zipfile.ZipInfo, allowance: _Allowance) -> bytes:
    if member.flag_bits & _ENCRYPTED:
        raise refusal("encrypted")
    inflated = member.file_size > max(_HARMLESS_SIZE, limits.COMPRESSION_RATIO * member.compress_size)
    if inflated or member.file_size > allowance.size:
        raise refusal("bomb")
    if member.file_size > limits.FILE_BYTES:
        raise refusal("too_large", limit=limits.FILE_BYTES // limits.MEGABYTE)
    # Python unpacks the other methods with no bound on memory, whatever size the member declares.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise refusal("unsupported", format="ZIP compression other than Deflate")
    allowance.size -= member.file_size
    try:
        with archive.open(member) as stream:
            return stream.read(member.file_size + 1)
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError) as error:
        raise refusal("damaged", format="ZIP") from error


def _paths(files: list[zipfile.ZipInfo]) -> list[str]:
    """Windows writes names in the system's own encoding without saying which, so all are judged together."""
    from ingestion.reading.formats.text import decode

    names = [_declared_name(member) for member in files]
    raw = [
        member.filename.encode("cp437").replace(b"\n", b" ")
        for member, name in zip(files, names, strict=True)
        if not name
    ]
    decoded = iter(decode(b"\n".join(raw) + b"\n").split("\n") if raw else ())
    paths = [unicodedata.normalize("NFC", storable(name or next(decoded))).replace("\\", "/") for name in names]
    return ["/".join(part for part in path.split("/") if part not in ("", ".", "..")) for path in paths]


def _declared_name(member: zipfile.ZipInfo) -> str | None:
    if member.flag_bits & _UTF8_NAME or member.filename.isascii():
        return member.filename or "unnamed"
    extra = member.extra
    while len(extra) >= 4:
        kind, size = struct.unpack_from("<HH", extra)
        if kind == _UNICODE_PATH:
            return extra[9 : 4 + size].decode(errors="replace")
        extra = extra[4 + size :]
    return None
