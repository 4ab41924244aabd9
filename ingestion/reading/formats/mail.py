"""Mail with its attachments, and web archives (MHT), which are packed the same way."""

import email
import email.policy
from collections.abc import Iterator
from email.message import EmailMessage
from typing import cast

from core.characters import storable
from ingestion.reading.archives import unpack
from ingestion.reading.blocks import Block, Content, Prose, ReadInner, Run
from ingestion.reading.formats.html import read_html
from ingestion.reading.formats.text import decode, read_lines
from ingestion.reading.messages import refusal, unread_attachment, warning
from ingestion.reading.types import UnreadableFileError

_HEADERS = ("From", "To", "Cc", "Date")


def read_web_archive(data: bytes) -> Content:
    parts = list(_parsed(data).walk())
    styles = [decode(_payload(part)) for part in parts if part.get_content_type() == "text/css"]
    for part in parts:
        if part.get_content_type() == "text/html":
            return read_html(decode(_payload(part)), "\n".join(styles))
    raise refusal("damaged", format="MHT")


def read_mail(data: bytes, read_attachment: ReadInner) -> Content:
    """Its subject, sender and date, its body, and then each attachment under its name."""
    message = _parsed(data)
    content = Content([Prose([Run(str(message.get("Subject", "")))], "heading", 1)])
    content.blocks += [Prose([Run(f"{name}: {message[name]}")], "split") for name in _HEADERS if message[name]]
    for part in _leaves(message):
        name = part.get_filename() or ("message.eml" if part.get_content_maintype() == "message" else "")
        if part.get_content_maintype() == "image" and part["Content-ID"] and not part.is_attachment():
            content.warnings.append(warning("pictures"))
        elif name or part.get_content_maintype() != "text":
            _add_attachment(content, name or part.get_content_type(), _payload(part), read_attachment)
        else:
            read = read_html if part.get_content_subtype() == "html" else read_lines
            _add(content, read(decode(_payload(part))))
    return content


def _parsed(data: bytes) -> EmailMessage:
    return email.message_from_bytes(data.removeprefix(b"\xef\xbb\xbf").lstrip(), policy=email.policy.default)


def _leaves(part: EmailMessage) -> Iterator[EmailMessage]:
    """Of alternatives, the last, which is the one that mail programs show."""
    if part.get_content_maintype() != "multipart":
        yield part
        return
    inner = cast(list[EmailMessage], list(part.iter_parts()))
    if not inner or any("Boundary" in type(defect).__name__ for defect in part.defects):
        raise refusal("damaged", format="EML")
    if part.get_content_subtype() == "alternative":
        inner = [each for each in inner if each.get_content_type() != "text/calendar"][-1:]
    for each in inner:
        yield from _leaves(each)


def _payload(part: EmailMessage) -> bytes:
    if part.is_multipart():  # a forwarded message
        return b"".join(each.as_bytes() for each in cast(list[EmailMessage], part.get_payload()))
    return cast(bytes | None, part.get_payload(decode=True)) or b""


def _add_attachment(content: Content, name: str, data: bytes, read: ReadInner) -> None:
    for path, member in unpack(data, name):
        try:
            if isinstance(member, UnreadableFileError):
                raise member
            attached = read(member, path)
        except UnreadableFileError as error:
            content.warnings.append(unread_attachment(storable(path), error))
        else:
            content.blocks.append(Prose([Run(path)], "title"))
            _add(content, attached)


def _add(content: Content, more: Content) -> None:
    first: Block | None = next(iter(more.blocks), None)
    if isinstance(first, Prose):
        first.cue = first.cue or "split"
    content.blocks += more.blocks
    content.warnings += more.warnings
