"""Which words an incident got wrong, so that reports can tell that two incidents are the same mistake."""

import re
from difflib import SequenceMatcher

from grounding.runs.drafts import Draft
from review.decisions.findings import by_weight
from review.incidents.lookup import passage_of, wrong_verdict
from review.incidents.models import Incident, Mistake

LONGEST_WORDS = 24
COMPARED_CHARACTERS = 1000
# Texts that have less than this in common differ everywhere, so no one difference is the mistake.
LEAST_LIKENESS = 0.6
FIGURE = re.compile(r"\d+(?:[,.]\d+)*")


def note_mistake(incident: Incident) -> None:
    expected, written = (FIGURE.sub("N", words.strip()) for words in _wrong_words(incident))
    if max(len(expected), len(written)) > LONGEST_WORDS:
        expected = written = ""
    Mistake.objects.create(incident=incident, expected=expected, written=written)


def first_difference(right: str, wrong: str) -> tuple[str, str]:
    """The first words of `right` that `wrong` has changed, and what it has instead. Empty if the two are unlike."""
    # Importing it loads the dictionary, which most commands never need.
    import rjieba

    right_words, wrong_words = (rjieba.cut(text[:COMPARED_CHARACTERS]) for text in (right, wrong))
    matcher = SequenceMatcher(None, right_words, wrong_words, autojunk=False)
    if sum(block.size for block in matcher.get_matching_blocks()) < LEAST_LIKENESS * len(wrong_words):
        return "", ""
    for kind, start, end, wrong_start, wrong_end in matcher.get_opcodes():
        if kind == "replace":
            return "".join(right_words[start:end]), "".join(wrong_words[wrong_start:wrong_end])
    return "", ""


def _wrong_words(incident: Incident) -> tuple[str, str]:
    verdict = wrong_verdict(incident)
    texts = _texts(Draft.from_json(verdict.draft))
    for finding in by_weight(verdict.detail):
        if finding.replacement:
            return finding.replacement, texts[finding.field or ""][finding.start : finding.end]
    corrected = incident.decision and incident.decision.verdict
    right = _texts(Draft.from_json(corrected.draft)).get(incident.field, "") if corrected else passage_of(incident)
    return first_difference(right, texts.get(incident.field, verdict.answer))


def _texts(draft: Draft) -> dict[str, str]:
    return {field.name: field.value for field in draft.fields} | {"": draft.answer}
