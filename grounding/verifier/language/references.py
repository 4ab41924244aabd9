"""Finds references to provisions, such as 第十六条第5款 and Section 11.2(a), and titles such as 《民法典》."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from core.folding import fold
from grounding.verifier.language.numerals import number
from grounding.verifier.language.wordlists import pattern

_REFERENCE = pattern("reference")
_STEP = pattern("reference_step")
_CODE_HEADING = pattern("code_heading")
_OPENING = 300  # characters; further down, a title is one that the document cites
_ROMAN = {"i": 1, "v": 5, "x": 10, "l": 50}


@dataclass(frozen=True, slots=True)
class Step:
    level: str  # article, paragraph, item, chapter, or empty where the label does not say
    number: str  # "16", "5-1" for 第五条之一, "a"


@dataclass(frozen=True, slots=True)
class Reference:
    steps: tuple[Step, ...] = ()
    title: str = ""

    @property
    def key(self) -> str:
        return f"§{self.title}" + ".".join(step.number for step in self.steps)


def find_references(text: str) -> Iterator[tuple[int, int, Reference]]:
    for match in _REFERENCE.finditer(text):
        if title := match["title"] or match["bare_title"]:
            yield match.start(), match.end(), Reference(title=title)
        elif match["code"]:
            yield match.start(), match.end(), Reference(title=_code_title(match["code"]))
        elif match["listed"]:
            yield from (each for each in _listed(match) if each[2].steps)
        elif found := steps(match[0]):
            yield match.start(), match.end(), Reference(found)


def code_titles(document: str) -> list[str]:
    """The title of the U.S. Code or the C.F.R. that a document's opening says it is from."""
    opening = fold(document[:_OPENING]).text
    return [_code_title(match[0]) for match in _CODE_HEADING.finditer(opening)][:1]


def _code_title(name: str) -> str:
    """One spelling for 46 USC, 46 U.S.C.A. and "Title 46, United States Code"."""
    code = "c.f.r." if re.search(r"c\.?f\.?r|federal", name) else "u.s.c."
    return f"{re.findall('[0-9]+', name)[0]} {code}"


def _listed(match: re.Match[str]) -> Iterator[tuple[int, int, Reference]]:
    """Each article of 第三、四条 or of Sections 3 and 4."""
    members = list(
        re.finditer(r"[^第条、和及与至,s ][^、和及与至条, ]*", re.sub("(?<![0-9])[a-z]{2,}", _blank, match[0]))
    )
    for index, member in enumerate(members):
        start = match.start() + (member.start() if index else 0)
        end = match.end() if member is members[-1] else match.start() + member.end()
        yield start, end, Reference(steps(member[0].lstrip("第") + "."))


def _blank(match: re.Match[str]) -> str:
    return " " * len(match[0])


def steps(label: str) -> tuple[Step, ...]:
    """The steps of a folded reference or of a provision's own label: `11.2(a)` has three."""
    found = []
    for match in _STEP.finditer(label):
        name = _arabic(match["number"] or match["bracketed"] or match["roman"], roman=bool(match["roman"]))
        name += match["letter"] or ""
        if match["inserted"]:
            name += f"-{_arabic(match['inserted'])}"
        word = match["level"] or ("项" if match["bracketed"] else "")
        found.append(Step({"条": "article", "款": "paragraph", "项": "item", "": ""}.get(word, word), name))
    return tuple(found)


def _arabic(text: str, *, roman: bool = False) -> str:
    if roman:
        values = [_ROMAN[letter] for letter in text]
        return str(sum(-v if v < after else v for v, after in zip(values, [*values[1:], 0], strict=True)))
    return text if text.isascii() and not text.isdigit() else str(number(text))
