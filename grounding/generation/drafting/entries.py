"""What one response asserts, once its quotes have been looked up."""

from dataclasses import dataclass, field

from grounding.generation.drafting.fitting import favours_opposite, fit, fit_denial, is_on_topic, is_the_amendments_own
from grounding.generation.drafting.prompts import Brief, most_quotes
from grounding.generation.drafting.quotes import Quote, locate
from grounding.generation.drafting.sampling import Given, Response
from grounding.runs import generator_findings
from inference.overlap import overlap


@dataclass(frozen=True)
class Entry:
    sample: int
    window: int
    status: str
    value: str
    key: str
    quotes: tuple[Quote, ...]
    confidence: float | None
    flaws: frozenset[str] = frozenset()

    @property
    def main_quote(self) -> Quote:
        return max(self.quotes, key=lambda quote: overlap(self.value, quote.sentence().text))


@dataclass
class Returns:
    """Everything that came back for one field."""

    entries: list[Entry] = field(default_factory=list)
    problems: set[str] = field(default_factory=set)  # those that belong to no entry
    quotes_dropped: int = 0

    def add(self, response: Response, brief: Brief) -> None:
        spec, given = response.spec, response.given
        if given is None:
            self.problems.add(generator_findings.UNREAD)
            return
        lines = response.piece.numbered()
        places = [locate(lines.get(each.line), each.quote) for each in given.quotes[: most_quotes(spec)]]
        self.quotes_dropped += len(given.quotes) - sum(map(bool, places))
        if given.status == "unsure" or (given.status == "not_found" and given.quotes and not brief.question):
            self.problems.add(generator_findings.UNSURE)
        elif given.status == "not_found":
            return
        elif spec.kind in ("composed", "check"):
            self._add_claim(response, given, places, brief.language)
        else:
            self._add_copies(response, given, places, brief)

    def _add_claim(self, response: Response, given: Given, places: list[list[Quote]], language: str) -> None:
        spec = response.spec
        verdicts = {"met": spec.met.in_language(language), "not_met": spec.not_met.in_language(language)}
        value = verdicts.pop(given.status, given.text).strip()
        if not value:
            self.problems.add(generator_findings.UNSURE)
            return
        quotes = tuple(found[0] for found in places if found)
        flaws = set()
        if not quotes or len(quotes) < len(given.quotes):
            flaws.add(generator_findings.BAD_QUOTE)
        is_reversed = spec.kind == "check" and any(favours_opposite(value, each, quotes) for each in verdicts.values())
        if is_reversed or not all(is_on_topic(spec, quote) for quote in quotes):
            flaws.add(generator_findings.MISFIT)
        self._append(response, given.status, value, "", quotes, flaws)

    def _add_copies(self, response: Response, given: Given, places: list[list[Quote]], brief: Brief) -> None:
        spec, siblings = response.spec, brief.fields
        if not places or not all(places):
            self.problems.add(generator_findings.BAD_QUOTE)
        if len(given.quotes) >= max(spec.most, 2):
            self.problems.add(generator_findings.INCOMPLETE)
        for found in filter(None, places):
            fits = [fit_denial(spec, at) if given.status == "says_no" else fit(spec, at, siblings) for at in found]
            best = max(fits, key=lambda each: each.fits)
            # Clipped words such as 500 may stand in two different values.
            is_clear = best.fits and len({each.key for each in fits if each.fits}) == 1
            is_clear &= not is_the_amendments_own(spec, best.value, brief.lines[0].paper)
            flaws = set() if is_clear else {generator_findings.MISFIT}
            self._append(response, given.status, best.value.text, best.key, (best.value,), flaws)

    def _append(
        self, response: Response, status: str, value: str, key: str, quotes: tuple[Quote, ...], flaws: set[str]
    ) -> None:
        where = (response.sample, response.piece.window)
        self.entries.append(Entry(*where, status, value, key, quotes, response.confidence, frozenset(flaws)))
