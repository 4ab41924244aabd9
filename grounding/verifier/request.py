"""Words a claim and its evidence for the scorer."""

from grounding.verifier.comparison import Comparison
from grounding.verifier.language.statement import Statement
from grounding.verifier.matching import best_presence, presence, share_present
from grounding.verifier.scoring.types import ScoreRequest
from grounding.verifier.sentences import Sentence


def score_request(c: Comparison, *, is_held: bool, is_suspect: bool) -> ScoreRequest:
    copied = c.evidence.is_copy and not (is_held or is_suspect) and c.assertion.reply is None
    main = c.evidence.core[0].statement
    features = {
        **c.signals,
        "length": min(1.0, len(c.claim.content) / 25),
        "sentences": (len(c.evidence.core) - 1) / 3,
        "evidence_unsaid": 1 - share_present(main.content, c.told),
        "english": float(not c.claim.is_chinese),
        "reply": float(c.assertion.reply is not None),
    }
    claim = c.assertion.text or c.answer[c.assertion.start : c.assertion.end]
    return ScoreRequest(claim, _evidence(c), c.question.raw, not (is_held or copied), copied, features)


def _evidence(c: Comparison) -> str:
    parts = [_glossed(sentence, c) for sentence in c.evidence.whole if _is_needed(sentence, c)]
    return " ".join(" ".join(parts).split())


def _is_needed(sentence: Sentence, c: Comparison) -> bool:
    """A heading costs the model time, so it is sent only where it has a word that the text lacks."""
    if not sentence.is_heading or sentence in c.evidence.core:
        return True
    text = [each.statement for each in c.evidence.whole if not each.is_heading]
    asked = (*c.claim.content, *c.question.content)
    return any(presence(token, sentence.statement) == 1 > best_presence(token, text) for token in asked)


def _glossed(sentence: Sentence, c: Comparison) -> str:
    """The sentence, with each party under the name that the claim uses for it."""
    statement = sentence.statement
    names = _names(c.question) | _names(c.claim)
    text, position = "", 0
    for token in statement.of_kind("party"):
        name = names.get(token.key)
        start, end = statement.folded.span(token.start, token.end)
        is_defining = sum(other.key == token.key and abs(other.place - token.place) == 1 for other in statement.content)
        if name and not is_defining:
            text += statement.raw[position:start] + name
            position = end
    text += statement.raw[position:]
    return f"{text}:" if sentence.is_heading else text


def _names(statement: Statement) -> dict[str, str]:
    return {token.key: statement.written(token) for token in reversed(statement.of_kind("party"))}
