"""What a bundle holds. docs/trust.md describes the same for people who check one with tools of their own."""

from datetime import datetime
from typing import Any

from msgspec import Struct

from audit.merkle import Step

VERSION = 1
CONTENTS = "contents.json"
RECORD = "record.json"
REPORT = "report.pdf"


def reading_path(sha256: str) -> str:
    return f"readings/{sha256}.json"


class Contents(Struct):
    """The hash of each other file, by path. `signature` is on the canonical hash of `files`."""

    version: int
    files: dict[str, str]
    signature: str


class Signed(Struct):
    statement: dict[str, Any]
    sha256: str
    signature: str


class Event(Signed):
    # The checkpoint that covers it, and its way up to that checkpoint's root.
    checkpoint: str
    path: list[Step]


class Row(Struct):
    """A request, policy, verdict, signature or decision. The canonical hash of `covered` is in event number `event`."""

    kind: str
    id: str
    covered: Any
    event: int


class Leaf(Struct):
    leaf: dict[str, Any]
    path: list[Step]


class SealedSnapshot(Struct):
    root: str
    signature: str
    header: Leaf
    # Only the documents that the run cites.
    documents: list[Leaf]


class Witness(Struct):
    digest: str
    method: str
    receipt: dict[str, Any]
    anchored_at: datetime


class Record(Struct):
    run: str
    status: str
    exported_at: datetime
    rows: list[Row]
    events: list[Event]
    checkpoints: list[Signed]
    snapshot: SealedSnapshot
    anchors: list[Witness]
    # Each document's file in the bundle, by id. One that is purged, or that the answer does not rest on, has none.
    sources: dict[str, str | None]
    # The names behind actors such as `user:7`, at the time of export.
    people: dict[str, str]
