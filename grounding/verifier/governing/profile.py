"""What a document is and whom it concerns: enough to find it among thousands without loading its text."""

import re
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Literal

from core.folding import fold
from grounding.verifier.governing.dating import adoption_date, effective_date, signing_date
from grounding.verifier.governing.orders import revised_titles
from grounding.verifier.governing.phrasing import phrasing, says
from grounding.verifier.language.lexicon import meaning
from ingestion.reading.types import Reading

VERSION = 2  # raise it when `profile_of` changes, so that stored profiles are made again

Kind = Literal["law", "contract", "amendment", "judgment", "other"]

_OPENING, _CLOSING, _SUBJECT = 2000, 500, 400  # characters
_PREAMBLE = 4000  # the Criminal Law lists a dozen amendments
_LONGEST_TITLE = 60
_TITLE_LINES = 3  # the body that decides, or an order that promulgates, may stand above a title
_MOST_FIGURES = 400
_FIGURE = re.compile(r"\d|[一二两三四五六七八九十百千万壹贰叁肆伍陆柒捌玖拾]")
_CLAUSE_END = re.compile(r"[，；。;\n]|[,.](?!\d)")


@dataclass(frozen=True, slots=True)
class Profile:
    kind: Kind
    title: str
    name: str = ""  # of its file
    number: str = ""
    parties: tuple[str, ...] = ()  # folded
    short_names: tuple[str, ...] = ()
    subject: str = ""
    signed: str = ""  # ISO dates, or empty
    effective: str = ""
    recital: str = ""  # an amendment's opening, which says what it amends
    characters: int = 0
    figures: bytes = b""  # a checksum of each clause of a contract that has a figure in it
    adopted: str = ""  # when a law was passed or last amended
    revises: tuple[str, ...] = ()  # the folded titles of the laws that a decision amends

    @property
    def family(self) -> str:
        """The sort of contract: 租赁 for both 仓库租赁合同 and 办公楼租赁合同."""
        found = phrasing("family").findall(fold(self.title).text)
        return str(found[-1]) if found else ""


def profile_of(reading: Reading, name: str) -> Profile:
    text = reading.text
    articles = (chunk for chunk in reading.chunks if chunk.article or chunk.kind == "item")
    body, first_article_end = next(((chunk.start, chunk.end) for chunk in articles), (len(text), len(text)))
    opening, closing = text[: min(body, _OPENING)], text[max(len(text) - _CLOSING, 0) :]
    head, tail = _lines(opening), _lines(closing)
    title = reading.title or _first_line(opening)
    parties = tuple(dict.fromkeys(_parties(reading, opening, head)))
    kind = _kind(
        fold(title).text, head, fold(text[: min(first_article_end, _OPENING)]).text, has_parties=len(parties) > 1
    )
    if kind in ("contract", "other") and _joins_a_contract(fold(title).text, text):
        kind = "amendment"
    name = PurePosixPath(name).name
    if says("enacting_line", fold(title).text):
        # Some official files leave the title to their name.
        kind, title = "law", PurePosixPath(name).stem
    revises = revised_titles([fold(title).text, *head[:_TITLE_LINES]], text) if len(parties) < 2 else ()
    if kind == "law" or revises:
        adopted = adoption_date(_lines(text[: min(body, _PREAMBLE)]))
        return Profile("law", title, name, characters=len(text), adopted=adopted, revises=revises)
    return Profile(
        kind,
        title,
        name,
        number=next((found[found.lastgroup or 0] for found in map(phrasing("own_number").search, head) if found), ""),
        parties=parties,
        short_names=tuple(dict.fromkeys(_short_names(reading))),
        subject="|".join(phrasing("subject").findall(";".join(_lines(text[len(opening) :][:_SUBJECT])))[:3]),
        signed=signing_date(head, tail, is_amendment=kind == "amendment"),
        effective=effective_date(_lines(text) if kind == "amendment" else [*head, *tail]),
        recital=";".join(head or _lines(text[:_CLOSING])) if kind == "amendment" else "",
        characters=len(text),
        figures=b"".join(checksums(text)[:_MOST_FIGURES]) if kind == "contract" else b"",
    )


def checksums(text: str, around: str = "") -> list[bytes]:
    clauses = (clause.strip() for clause in _CLAUSE_END.split(text) if _FIGURE.search(clause) and around in clause)
    return [zlib.crc32(clause.encode(errors="replace")).to_bytes(4) for clause in clauses]


def _lines(text: str) -> list[str]:
    return [fold(line).text for line in text.splitlines() if line.strip()]


def _first_line(opening: str) -> str:
    line = re.split(r"\n|,| between | dated ", opening.strip(), maxsplit=1)[0]
    return line if len(line) <= 2 * _LONGEST_TITLE and not re.search("[。；]|[a-z]{3}\\.", line) else ""


def _joins_a_contract(title: str, text: str) -> bool:
    """Minutes or a letter may say only in passing that they are part of the contract."""
    is_contract = says("contract_title", title) and not says("correspondence_title", title)
    return not is_contract and any(
        says("joins_contract", fold(end).text) for end in (text[:_OPENING], text[-_OPENING:])
    )


def _kind(title: str, head: Sequence[str], opening: str, *, has_parties: bool) -> Kind:
    headings = [title, *(line for line in head[:4] if len(line) < _LONGEST_TITLE and not re.search("[:。]", line))]
    if any(says("judgment_title", line) for line in headings):
        return "judgment"
    if says("law_title", title) and not has_parties and not says("amendment_title", title[-4:]):
        return "law"
    is_titled = any(says("amendment_title", line) and not says("restated_title", line) for line in headings[:3])
    if is_titled or says("amendment_opening", opening):
        return "amendment"
    return "contract" if has_parties or says("contract_title", title) else "other"


def _parties(reading: Reading, opening: str, head: Sequence[str]) -> Iterator[str]:
    for definition in reading.definitions:
        last = fold(definition.names[-1]).text
        if definition.is_party and len(definition.names) > 1 and not _is_role(last) and definition.start < _OPENING:
            yield last.rstrip(".")
    for line in head:
        for index, company in enumerate(phrasing("company").findall(line)):
            yield phrasing("before_company").sub("", company.removeprefix("和") if index else company)
        if person := phrasing("person").match(line):
            yield person["name"] or person["english"]
    for name in (*phrasing("english_company").findall(opening), *phrasing("named_person").findall(opening)):
        yield fold(name).text.rstrip(".")


def _short_names(reading: Reading) -> Iterator[str]:
    """What a contract calls a party, other than by its role: 中石化 for 中国石油化工股份有限公司."""
    for definition in reading.definitions:
        *names, full = (fold(name).text for name in definition.names)
        if definition.is_party:
            yield from (name for name in names if not _is_role(name) and name[0] in full and set(name) <= set(full))


def _is_role(name: str) -> bool:
    return bool(meaning(name)) or bool(phrasing("role").fullmatch(name))
