"""Whether two readings may be versions of one document, and whether they surely are."""

import re
import tomllib
from pathlib import Path

from core.folding import fold
from ingestion.documents.article_differences import provisions_of
from ingestion.reading.types import Reading

# The share of the shorter text's four-character runs that the other must have. Even a rewritten statute keeps more.
SHARED_UNDER_ONE_TITLE = 0.3
SHARED_WITHOUT_TITLES = 0.5
# The share of the old text that a revised copy repeats. A paper that only amends it repeats less.
KEPT_BY_A_REVISION = 0.5
RUN = 4
OPENING_CHARACTERS = 1000

_WORDS = tomllib.loads(Path(__file__).with_name("version_words.toml").read_text(encoding="utf-8"))
PATTERNS = {name: re.compile(pattern, re.VERBOSE) for name, pattern in _WORDS.items()}


def title_stem(title: str) -> str:
    """A title without what marks its edition: 中华人民共和国公司法（2023年修订） gives 公司法."""
    return PATTERNS["edition"].sub("", fold(title).text)


def party_names(reading: Reading) -> set[str]:
    return {fold(name).text for party in reading.definitions if party.is_party for name in party.names}


def are_versions(old: Reading, new: Reading) -> bool:
    """Whether they may be. Two contracts on one form share nearly all their words, so parties and numbers count."""
    stems = {title_stem(old.title), title_stem(new.title)}
    if len(stems - {""}) > 1 or _conflict(_serial_numbers(old), _serial_numbers(new)):
        return False
    if _conflict(party_names(old), party_names(new)):
        return False
    runs = _runs(old), _runs(new)
    shared = len(runs[0] & runs[1]) / min(map(len, runs))
    return shared >= (SHARED_WITHOUT_TITLES if "" in stems else SHARED_UNDER_ONE_TITLE)


def surely_replaces(old: Reading, new: Reading) -> bool:
    """Of two that may be versions, whether the texts themselves show that `new` takes the place of `old`.

    The same parties can sign one form twice, for other premises or another year, and both contracts stand.
    """
    if fold(old.text).text == fold(new.text).text:
        return True
    if any(PATTERNS["companion"].search(fold(reading.title).text) for reading in (old, new)):
        return False
    before, after = _edition_year(old), _edition_year(new)
    if before and after and before != after and not party_names(new):
        return before < after
    is_same_number = _serial_numbers(old) & _serial_numbers(new)
    return (
        len((runs := _runs(old)) & _runs(new)) >= KEPT_BY_A_REVISION * len(runs)
        and not _conflict(_subject(old), _subject(new))
        and not _conflict(_found("identifier", old), _found("identifier", new))
        and bool(is_same_number or not _conflict(_found("date", old), _found("date", new)))
    )


def _edition_year(reading: Reading) -> int | None:
    """The last year in which, by the lines before its first article, the document was enacted or amended."""
    first_article = next((chunk.start for chunk in reading.chunks if chunk.article), OPENING_CHARACTERS)
    lines = [fold(reading.text[chunk.start : chunk.end]).text for chunk in reading.chunks if chunk.end <= first_article]
    dated = " ".join(filter(PATTERNS["enactment"].search, lines))
    return max(map(int, PATTERNS["year"].findall(dated)), default=None)


def _subject(reading: Reading) -> set[str]:
    """What it says that it is about, less its sums and periods.

    That is its first article, what stands outside its articles, and each clause that has a word for a subject.
    """
    provisions = [each for each in provisions_of(reading) if reading.text[each.start : each.end] != reading.title]
    first = next((provision for provision in provisions if provision.article), None)
    return {
        PATTERNS["terms"].sub("", clause)
        for provision in provisions
        for clause in re.split(r"[。;]|\. ", provision.wording)
        if provision is first or not provision.article or PATTERNS["subject"].search(clause)
    }


def _found(pattern: str, reading: Reading) -> set[str]:
    return set(PATTERNS[pattern].findall(fold(reading.text.removeprefix(reading.title)).text))


def _runs(reading: Reading) -> set[str]:
    """In English a run is three words, since any two texts share most runs of letters."""
    text = fold(reading.text).text
    tokens = re.findall(r"[a-z]+|\S", re.sub(r"\d+", "0", text))
    size = RUN - 1 if len(tokens) < len(text) / 2 else RUN
    return {" ".join(tokens[at : at + size]) for at in range(max(len(tokens) - size + 1, 1))}


def _conflict(old: set[str], new: set[str]) -> bool:
    """Each has something that the other lacks. A guarantor who joins is no conflict; another borrower is."""
    return bool(old - new and new - old)


def _serial_numbers(reading: Reading) -> set[str]:
    lines = reading.text[:OPENING_CHARACTERS].splitlines()
    return {number for line in lines for number in PATTERNS["serial_number"].findall(fold(line).text)}
