"""What one party must do does not answer a question about the other: the tenant's notice is not the landlord's."""

from collections.abc import Iterator

from core.bilingual import Bilingual
from grounding.verifier.checks.comparison import Comparison
from grounding.verifier.checks.evidence import parsed_texts_of
from grounding.verifier.checks.word_presence import best_presence
from grounding.verifier.governing.sentences import Sentence
from grounding.verifier.language.parsed_text import ParsedText
from grounding.verifier.language.tokens import Token
from grounding.verifier.thresholds import CLEAR_FIT_SHARE_UNOPPOSED, LEAST_LEAD, PRESENCE_POWER
from grounding.verifier.verdict import Finding

_OTHER_PARTY = Bilingual(
    "问的是{party}，而“{words}”说的是另一方。关于{party}的原文是：“{passage}”",
    'The question is about {party}, and "{words}" is about the other party. Of {party} the source says: "{passage}"',
)


def check(c: Comparison) -> Iterator[Finding]:
    """Runs on the answer's first claim only. The source must have a like sentence for the party that is asked about."""
    asked = _subject(c.question)
    if c.answered_from is None or asked is None or not (words := c.question.of_kind("word")):
        return
    used = {key for sentence in c.answered_from if (key := _subject_key(sentence))}
    if not used or asked.key in used or not all(map(_subject_key, c.answered_from)):
        return
    rivals = [
        each
        for each in c.evidence.candidates
        if _subject_key(each) == asked.key and not each.only_names and bool(each.parsed.values) >= bool(c.claim.values)
    ]
    best = max(rivals, key=lambda each: _share(c, words, [each]), default=None)
    if best and _share(c, words, [best]) >= max(
        CLEAR_FIT_SHARE_UNOPPOSED, _share(c, words, c.answered_from) - LEAST_LEAD
    ):
        yield c.finding("fit", c.whole, _OTHER_PARTY, best, party=c.question.written(asked))


def _subject(parsed: ParsedText) -> Token | None:
    """The first party that is named, unless something is done to or with it."""
    parties = parsed.of_kind("party")
    return next((each for each in parties if all(word.kind != "marker" for word in parsed.before(each)[:1])), None)


def _subject_key(sentence: Sentence) -> str | None:
    """An item that names no party has the subject of its lead-in."""
    subjects = (_subject(each.parsed) for each in (sentence, *reversed(sentence.lead_ins)))
    return next((subject.key for subject in subjects if subject), None)


def _share(c: Comparison, words: list[Token], sentences: list[Sentence]) -> float:
    parsed_texts = parsed_texts_of(sentences)
    weights = [c.evidence.weights[token.key] for token in words]
    found = (best_presence(token, parsed_texts) ** PRESENCE_POWER for token in words)
    return sum(weight * each for weight, each in zip(weights, found, strict=True)) / sum(weights)
