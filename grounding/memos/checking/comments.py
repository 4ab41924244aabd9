"""What a check says about a memo. Offsets count code points of the memo's reading, as `[start, end)`."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, get_args

from core.bilingual import Bilingual
from grounding.verifier import Citation, Source

Severity = Literal["error", "warning", "unchecked"]
WORST_FIRST = get_args(Severity)
SEVERITY_TITLES = {
    "error": Bilingual("有误", "Error"),
    "warning": Bilingual("请核对", "Check"),
    "unchecked": Bilingual("未能核验", "Not checked"),
}
_LONGEST_SHOWN = 600  # characters of a source's passage


@dataclass(frozen=True, slots=True)
class Passage:
    """A source's own words."""

    title: str
    citation: Citation

    @classmethod
    def of(cls, source: Source, citation: Citation) -> "Passage":
        return cls(source.reading.title or source.name, citation)

    @property
    def place(self) -> str:
        path, article = self.citation.path, self.citation.article
        return " ".join(path[path.index(article) :] if article in path else path[-1:])

    @property
    def shown(self) -> Bilingual:
        quote = " ".join(self.citation.quote.split())
        quote = quote if len(quote) <= _LONGEST_SHOWN else f"{quote[:_LONGEST_SHOWN]}…"
        title = self.title if "《" in self.title else f"《{self.title}》"
        return Bilingual(f"{title}{self.place}：“{quote}”", f'{f"{self.title} {self.place}".strip()}: "{quote}"')


@dataclass(frozen=True, slots=True)
class Comment:
    start: int
    end: int
    words: str
    sentence: tuple[int, int]
    severity: Severity
    rule: str
    message: Bilingual
    passage: Passage | None = None
    replacement: str | None = None

    def text(self, language: str) -> str:
        """As it stands in the margin."""
        opening = Bilingual("【{}】", "{}: ").in_language(language)
        lines = [
            opening.format(SEVERITY_TITLES[self.severity].in_language(language)) + self.message.in_language(language)
        ]
        return "\n".join([*lines, *([self.passage.shown.in_language(language)] if self.passage else [])])


@dataclass(slots=True)
class Report:
    comments: list[Comment] = field(default_factory=list)
    confirmed: int = 0  # citations, quotations and figures that the documents bear out
    sources: set[str] = field(default_factory=set)  # the keys of those that bear anything out, or are quoted

    @property
    def problems(self) -> list[Comment]:
        return worst_first(comment for comment in self.comments if comment.severity != "unchecked")

    @property
    def unchecked(self) -> list[Comment]:
        return [comment for comment in self.comments if comment.severity == "unchecked"]


def worst_first(comments: Iterable[Comment]) -> list[Comment]:
    return sorted(comments, key=lambda comment: (WORST_FIRST.index(comment.severity), comment.start))
