"""From a reading to the passages that search ranks."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from audit.hashing import sha256_of
from core.folding import fold
from ingestion.index.terms import number_term, terms_of
from ingestion.index.vocabulary import LAW_TITLE, STATE_PREFIX
from ingestion.reading import Reading, article_number
from ingestion.reading.types import Chunk

# In UTF-8, which weighs the languages alike: 800 Chinese characters, or 400 English words.
LONGEST_PASSAGE_BYTES = 2400
LONGEST_TITLE = 100


@dataclass(frozen=True, slots=True)
class Cut:
    """A passage before it is stored. `wording` is what gets embedded: folded, and without the article's number."""

    first_chunk: int
    chunks: Sequence[Chunk]
    title: str
    text: str
    wording: str

    @property
    def key(self) -> str:
        return sha256_of(self.wording)

    @property
    def gaps(self) -> list[str]:
        start = self.chunks[0].start
        return [self.text[one.end - start : other.start - start] for one, other in pairwise(self.chunks)]

    def count_terms(self) -> Counter[str]:
        """Its own terms, those of its title and headings, and the numbers that it can be looked up by."""
        context = fold("|".join([self.title, *self._headings()])).text.replace(STATE_PREFIX, "")
        counts = Counter(terms_of(f"{context}|{self.wording}"))
        labels = {label for chunk in self.chunks for label in (chunk.article, *chunk.path) if label}
        counts.update({number_term(number) for label in labels if (number := article_number(label))})
        return counts

    def _headings(self) -> list[str]:
        """The captions above it, less their numbers."""
        path, article = self.chunks[0].path, self.chunks[0].article
        above = path[: path.index(article)] if article in path else path
        return [name.partition(" ")[2] or name if name.startswith("第") else name for name in above]


def cut_passages(reading: Reading) -> list[Cut]:
    passages = []
    title = reading.title
    for first, stop in _runs(reading):
        chunks = reading.chunks[first:stop]
        following = reading.chunks[stop] if stop < len(reading.chunks) else None
        if not _only_heads(chunks, following):
            text = reading.text[chunks[0].start : chunks[-1].end]
            wording = fold(text.removeprefix(chunks[0].article or "")).text or fold(text).text
            passages.append(Cut(first, chunks, title, text, wording))
        title = _title_before(following, chunks[-1], reading.text) or title
    return passages


def _runs(reading: Reading) -> Iterator[tuple[int, int]]:
    """Each provision as ranges of chunks: one range, unless it is long."""
    numbered = enumerate(reading.chunks)
    for (_, is_contents), members in groupby(numbered, lambda pair: (pair[1].provision, pair[1].kind == "contents")):
        if is_contents:
            continue
        chunks = dict(members)
        first, filled = min(chunks), 0
        for position, chunk in chunks.items():
            size = len(reading.text[chunk.start : chunk.end].encode())
            if filled and filled + size > LONGEST_PASSAGE_BYTES and chunks[position - 1].kind != "heading":
                yield first, position
                first, filled = position, 0
            filled += size
        yield first, max(chunks) + 1


def _only_heads(chunks: Sequence[Chunk], following: Chunk | None) -> bool:
    """Whether this is a title or a heading, whose words are found through what stands under it."""
    path = chunks[-1].path
    is_heading = all(chunk.kind == "heading" for chunk in chunks)
    return is_heading and following is not None and following.path[: len(path)] == path


def _title_before(following: Chunk | None, last: Chunk, text: str) -> str:
    """The name of the next law, where a file holds several."""
    if not following or last.end - last.start > LONGEST_TITLE or last.kind not in ("heading", "paragraph"):
        return ""
    line = text[last.start : last.end]
    opens = following.provision != last.provision and (following.article or following.kind == "heading")
    is_numbered = line.startswith("第") or bool(last.article and last.kind == "heading")
    if not opens or is_numbered or not LAW_TITLE.fullmatch(fold(line).text):
        return ""
    return line[1:-1] if line[0] + line[-1] in ("《》", "【】") else line
