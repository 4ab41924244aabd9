"""Queries that cite an article: 民法典第584条, 《民法典》第五百八十四条, Section 5.1 of the Supply Agreement."""

import re
from collections.abc import Iterator
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from core.folding import fold
from grounding.retrieval import vocabulary as words
from grounding.retrieval.scope import Rows, Scope
from ingestion.index import sql
from ingestion.index.postings import read_entries
from ingestion.index.terms import number_term
from ingestion.index.vocabulary import HANZI, STATE_PREFIX
from ingestion.reading import ArticleNumber, article_number

MOST_REFERENCES = 8
_NUMERAL = r"[\d.〇零一二两三四五六七八九十百千]{1,12}"
_REFERENCE = re.compile(
    rf"第{_NUMERAL}条(?:之[\d一二三四五六七八九十]{{1,3}})?"
    rf"|(?P<bare>(?<=[法典例定释则同议》])(?:(?![一两]条){_NUMERAL}条|\d{{1,4}}$)|^\d{{1,4}}条|^\d{{1,3}}(?:\.\d{{1,3}})+$)"
    r"|(?:§+|\b(?:article|art\.|section|sec\.|clause)) ?(?:\d+(?:[.-]\d+)*[a-z]?|[ivxlc]+|[a-z]{3,9})\b"
)
_BRACKETED_NAME = re.compile(r"《(?P<name>(?:[^《》]|《[^《》]*》)+)》(?P<part>\(.\))?[的中里]?$")
_TRAILING_NAME = re.compile(rf"(?P<name>[{HANZI}]+?)(?P<part>\(.\))?[的中里]?$")
_NOT_IN_NAMES = re.compile(rf"[\W_]|{STATE_PREFIX}|^the\b")


class Reference(NamedTuple):
    number: ArticleNumber
    # What the query calls the document, where it plainly names one, and all the words on either side.
    name: str
    before: str
    after: str


def cited_rows(scope: Scope, folded: str) -> list[Rows]:
    """For each article that the query cites, the passages that it may mean."""
    return [_resolve(scope, reference) for reference in list(find_references(folded))[:MOST_REFERENCES]]


def find_references(folded: str) -> Iterator[Reference]:
    previous, start = None, 0
    for match in _REFERENCE.finditer(folded):
        if number := _number(match):
            before, after = folded[start : match.start()][-120:], folded[match.end() :][:120]
            reference = Reference(number, _name(before, after), before, after)
            if previous and not reference.name and len(before) <= 5:
                # 民法典第584条和第585条
                reference = previous._replace(number=number)
            yield reference
            previous, start = reference, match.end()


def _number(match: re.Match[str]) -> ArticleNumber | None:
    return article_number(f"第{match[0].removesuffix('条')}条" if match["bare"] else match[0].upper())


def _name(before: str, after: str) -> str:
    if bracketed := _BRACKETED_NAME.search(before):
        return bracketed["name"] + (bracketed["part"] or "")
    if english := words.ENGLISH_NAME.match(after):
        name = english["name"]
    elif (trailing := _TRAILING_NAME.search(before)) and words.KIND_OF_DOCUMENT.search(trailing["name"]):
        name = words.LEAD_WORDS.sub("", trailing["name"]) + (trailing["part"] or "")
    else:
        return ""
    return "" if words.SELF_NAME.fullmatch(name) else name


def _resolve(scope: Scope, reference: Reference) -> Rows:
    term = number_term(reference.number)
    entries = read_entries(scope.readings, [term]).get(term)
    if entries is None:
        return np.empty(0, np.intp)
    rows = scope.rows(entries["reading"], entries["position"])
    rows = np.sort(rows[rows < scope.size])
    names = sql.fetch(
        """
        SELECT passage.title, document.name
        FROM unnest(%(readings)b::int8[], %(positions)b::int[]) WITH ORDINALITY AS wanted (reading_id, position, place)
        JOIN index_passage passage USING (reading_id, position)
        JOIN ingestion_storedreading reading ON reading.id = reading_id
        JOIN ingestion_document document ON document.id = reading.document_id
        ORDER BY place
        """,
        scope.passages(rows),
    )
    said = Reference(reference.number, *map(_bare, reference[1:]))
    fit = cache(partial(_fit, said))
    fits = np.array([max(fit(title), fit(file.rpartition(".")[0] or file)) for title, file in names])
    if len(fits) != len(rows) or (reference.name and not fits.any()):
        return rows[:0]
    return rows[fits == fits.max(initial=0)]


def _fit(said: Reference, title: str) -> float:
    """How well a title answers to what the query says around the number. Zero is not at all."""
    title = _bare(fold(title).text)
    if len(title) < 2:
        return 0
    if said.name == title:
        return 1000
    # 劳动合同法 ends like 合同法, and is another law; 我想知道民法典 ends like 民法典, and is the same.
    if said.before.endswith(title) and not (said.name and len(said.name) - len(title) in (1, 2)):
        return 100 + len(title)
    if not said.name:
        return len(title) if title in said.before or title in said.after else 0
    return len(said.name) / len(title) if _is_short_for(said.name, title) else 0


def _is_short_for(name: str, title: str) -> bool:
    """民诉法 is short for 民事诉讼法, and Supply Agreement for Master Supply Agreement. 刑法 is not for 刑事诉讼法."""
    kind, its_kind = (words.KIND_OF_DOCUMENT.search(one.rstrip("一二三四五")) for one in (name, title))
    if not kind or not its_kind:
        return name in title
    if kind[0] != its_kind[0] or (kind[0] in words.STATUTE_KINDS and name[: kind.start()] in title):
        return False
    letters = iter(title)
    return name in title if name.isascii() else all(letter in letters for letter in name)


def _bare(name: str) -> str:
    return _NOT_IN_NAMES.sub("", name)
