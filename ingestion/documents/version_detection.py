"""Whether two readings are versions of one document."""

import re

from core.folding import fold
from ingestion.reading.types import Reading

# The share of the shorter text's four-character runs that the other must have. Even a rewritten statute keeps more.
SHARED_UNDER_ONE_TITLE = 0.3
SHARED_WITHOUT_TITLES = 0.5
RUN = 4

EDITION = re.compile(
    r"\([^()]*(\d|修订|修正|版|稿|试行|draft|revised|amended|version)[^()]*\)"
    r"|第.{1,3}版|修[订正][版本稿]?|\d{4}年?版?|(?<![a-z])v(ersion)? ?[\d.]+"
    r"|amended and restated|\b(revised|amended|draft)\b|^中华人民共和国|\W"
)
SERIAL_NUMBER = re.compile(r"(?:编号|合同号|案号|\b(?:contract|agreement|case) (?:no\.?|number)) ?:? ?([(\w][\w()/-]*)")
ENACTMENT = re.compile(r"通过|修订|修正|公布|发布|amended|revised|enacted|adopted", re.IGNORECASE)
YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
OPENING_CHARACTERS = 1000


def title_stem(title: str) -> str:
    """A title without what marks its edition: 中华人民共和国公司法（2023年修订） gives 公司法."""
    return EDITION.sub("", fold(title).text)


def are_versions(old: Reading, new: Reading) -> bool:
    """Two contracts on one form share a title and nearly all their words, so parties and numbers must agree too."""
    stems = {title_stem(old.title), title_stem(new.title)}
    if len(stems - {""}) > 1 or _conflict(_serial_numbers(old), _serial_numbers(new)):
        return False
    if _conflict(_parties(old), _parties(new)):
        return False
    return shared_text(old, new) >= (SHARED_WITHOUT_TITLES if "" in stems else SHARED_UNDER_ONE_TITLE)


def edition_year(reading: Reading) -> int | None:
    """The last year in which, by the lines before its first article, the document was enacted or amended."""
    first_article = next((chunk.start for chunk in reading.chunks if chunk.article), OPENING_CHARACTERS)
    lines = [reading.text[chunk.start : chunk.end] for chunk in reading.chunks if chunk.end <= first_article]
    return max((int(year) for line in lines if ENACTMENT.search(line) for year in YEAR.findall(line)), default=None)


def shared_text(old: Reading, new: Reading) -> float:
    runs = [_runs(fold(reading.text).text) for reading in (old, new)]
    return len(runs[0] & runs[1]) / (min(map(len, runs)) or 1)


def _runs(text: str) -> set[str]:
    """In English a run is three words, since any two texts share most runs of letters."""
    tokens = re.findall(r"[a-z]+|\S", re.sub(r"\d+", "0", text))
    size = RUN - 1 if len(tokens) < len(text) / 2 else RUN
    return {" ".join(tokens[at : at + size]) for at in range(max(len(tokens) - size + 1, 1))}


def _conflict(old: set[str], new: set[str]) -> bool:
    """Each has something that the other lacks. A guarantor who joins is no conflict; another borrower is."""
    return bool(old - new and new - old)


def _parties(reading: Reading) -> set[str]:
    return {fold(name).text for party in reading.definitions if party.is_party for name in party.names}


def _serial_numbers(reading: Reading) -> set[str]:
    lines = reading.text[:OPENING_CHARACTERS].splitlines()
    return {number for line in lines for number in SERIAL_NUMBER.findall(fold(line).text)}
