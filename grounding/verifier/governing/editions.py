"""Earlier texts of a statute that the library also has in a later one."""

import re
from collections import Counter
from collections.abc import Iterator

from core.folding import fold
from grounding.verifier.governing.changes import Change
from grounding.verifier.governing.dating import effective_date
from grounding.verifier.governing.sentences import Sentence
from grounding.verifier.governing.source import Source, search_terms


def letters(text: str) -> str:
    """Editions differ in their punctuation for no reason."""
    return re.sub(r"\W", "", fold(text).text)


def superseded(law: Source, earlier: Source) -> Iterator[Change]:
    """What the law no longer says is replaced, and what it says under another number has moved."""
    earlier.is_superseded = True
    numbers: dict[str, list[str]] = {}
    for sentence in law.sentences:
        numbers.setdefault(letters(sentence.written), []).extend(step.number for step in sentence.address[1][:1])
    for sentence in earlier.sentences:
        if sentence.address[1] and not sentence.is_heading:
            now = numbers.get(letters(sentence.written))
            if now is None:
                yield from overtaken(law, sentence)
            elif now and sentence.address[1][0].number not in now:
                sentence.moved = now[0], law


def overtaken(law: Source, sentence: Sentence) -> Iterator[Change]:
    """The law's likest sentence is shown in its place."""
    terms = sorted(search_terms(fold(sentence.written).text))
    shared = Counter(at for term in terms for at in law.postings.get(term, ()) if law.sentences[at].address[1])
    # An amended law still closes with the day on which it first took effect.
    closing = [fold(each.written).text for each in law.sentences[-3:]]
    effective = max(law.profile.adopted, effective_date(closing))
    for now in law.sentences[max(shared, key=shared.__getitem__, default=0) :][:1]:
        yield Change("replaced", now, now.span, sentence, sentence.span, effective=effective)
