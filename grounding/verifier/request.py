"""Words a claim and its evidence for the scorer."""

from collections.abc import Iterator

from grounding.verifier.comparison import Comparison
from grounding.verifier.language.statement import Statement
from grounding.verifier.language.tokens import Token
from grounding.verifier.matching import best_presence, presence, share_present
from grounding.verifier.scoring.overlap import overlap
from grounding.verifier.scoring.types import ScoreRequest
from grounding.verifier.sentences import Sentence

_CLOSE_WORDING = 0.8


def score_request(c: Comparison, *, is_held: bool, is_suspect: bool) -> ScoreRequest:
    copied = c.evidence.is_copy and not (is_held or is_suspect) and c.assertion.reply is None
    features = {
        **c.signals,
        "length": min(1.0, len(c.claim.content) / 25),
        "sentences": (len(c.evidence.core) - 1) / 3,
        "evidence_unsaid": 1 - share_present(c.main.statement.content, c.told),
        "english": float(not c.main.statement.is_chinese),
        **_in_prose(c),
        **_assurances(c, is_suspect=is_held or is_suspect),
        "reply": float(c.assertion.reply is not None),
    }
    claim = c.assertion.text or c.answer[c.assertion.start : c.assertion.end]
    # A held claim is only ranked. Its wording is enough for that, except in prose, which the rules read less well.
    entail = not copied and (not is_held or c.main.source.is_prose)
    return ScoreRequest(claim, _evidence(c), c.question.raw, entail, copied, features)


def _in_prose(c: Comparison) -> dict[str, float]:
    """The adapter knows legal text. In ordinary prose a claim must also keep close to its source's words."""
    if not c.main.source.is_prose:
        return {}
    considered = " ".join(each.written for each in (*c.evidence.whole, *c.evidence.candidates))
    return {"prose": 1.0, "prose_gap": max(0.0, _CLOSE_WORDING - overlap(c.assertion.text, considered))}


def _assurances(c: Comparison, *, is_suspect: bool) -> dict[str, float]:
    """Signals in the claim's favour, which count only where no rule has a doubt."""
    stated = {pair for statement in c.evidence.statements for pair in statement.pairs}
    in_order = len(stated & c.claim.pairs.keys()) / len(c.claim.pairs) if c.claim.pairs else 0.0
    if is_suspect:
        return {"in_order": in_order}
    is_settled = c.is_bare and "value_matched" in c.signals and "value_elsewhere" not in c.signals
    return {
        "in_order": in_order,
        "unsuspected": 1.0,
        "close_wording": max(0.0, 1 - 4 * c.signals.get("uncovered", 0)) * (not c.is_bare),
        "value_settled": is_settled * (1 - c.signals.get("value_rival", 0)) * (1 - c.signals.get("question_unmet", 0)),
    }


def _evidence(c: Comparison) -> str:
    wording = {
        token.key: statement.written(token)
        for statement in (c.question, c.claim)
        for token in reversed(statement.content)
        if token.kind in ("party", "value")
        or (token.kind == "word" and statement is c.claim and _is_chinese_word(token))
    }
    parts = dict.fromkeys(_reworded(each, wording) for each in c.evidence.whole if _is_needed(each, c))
    return " ".join(" ".join([*_glosses(c), *parts]).split())


def _glosses(c: Comparison) -> Iterator[str]:
    """Says who a party is, where the claim gives the name of one that the evidence only implies."""
    cast = c.main.source.cast.parties
    named = {token.key: token for token in c.claim.of_kind("party") if token.tag == "name" and c.found[token] < 1}
    for key, token in named.items():
        if key in cast and (role := min(cast[key].names, key=len)) != (name := c.claim.written(token)):
            yield f"{role}: {name}." if name.isascii() else f"{role}：{name}。"


def _is_chinese_word(token: Token) -> bool:
    """English is left alone, since a synonym would need inflecting."""
    return len(token.text) > 1 and not token.text.isascii()


def _is_needed(sentence: Sentence, c: Comparison) -> bool:
    """A heading costs the model time, so it is sent only where it has a word that the text lacks."""
    if not sentence.is_heading or sentence in c.evidence.core:
        return True
    text = [each.statement for each in c.evidence.whole if not each.is_heading]
    asked = [token for token in (*c.claim.content, *c.question.content) if token.bulk == 1]
    return any(presence(token, sentence.statement) == 1 > best_presence(token, text) for token in asked)


def _is_repeated(statement: Statement, token: Token) -> bool:
    """甲方（某公司） says who is who only while the two names differ."""
    beside = statement.content[max(token.place - 1, 0) : token.place + 2]
    return any(each.key == token.key for each in beside if each is not token)


def _reworded(sentence: Sentence, wording: dict[str, str]) -> str:
    """The sentence in the claim's own names, numerals and synonyms, which the rules have already compared."""
    statement = sentence.statement
    text, position = "", 0
    for token in statement.content:
        if token.key in wording and not _is_repeated(statement, token):
            start, end = statement.folded.span(token.start, token.end)
            text += statement.raw[position:start] + wording[token.key]
            position = end
    text += statement.raw[position:]
    return f"{text.rstrip(':：.。')}:" if sentence.is_heading else text
