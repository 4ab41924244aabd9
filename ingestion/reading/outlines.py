"""A document's divisions and articles, for finding one's way in it."""

from dataclasses import dataclass

from ingestion.reading.types import Reading


@dataclass(frozen=True, slots=True)
class OutlineEntry:
    title: str
    depth: int  # from 0
    chunk: int
    start: int
    page: int | None


def outline(reading: Reading) -> list[OutlineEntry]:
    entries = []
    listed: set[int] = set()
    for index, chunk in enumerate(reading.chunks):
        if chunk.article and chunk.provision not in listed:
            listed.add(chunk.provision)
            caption = " ".join(reading.text[chunk.start : chunk.end].split())
            title, depth = caption if chunk.kind == "heading" else chunk.article, chunk.path.index(chunk.article)
        elif chunk.kind == "heading" and chunk.path and not chunk.article:
            title, depth = chunk.path[-1], len(chunk.path) - 1
        else:
            continue
        entries.append(OutlineEntry(title, depth, index, chunk.start, chunk.page))
    return entries
