"""A true statement must also answer the question that was asked."""

from collections.abc import Iterator

from grounding.verifier.comparison import Comparison
from grounding.verifier.language.wordlists import pattern
from grounding.verifier.matching import best_presence
from grounding.verifier.sentences import Sentence
from grounding.verifier.verdict import Finding
from ingestion.reading.bilingual import Bilingual

_ELSEWHERE = Bilingual(
    "“{words}”没有回答所问；问题对应的原文是：“{passage}”",
    '"{words}" does not answer the question, which is about: "{passage}"',
)
_UNRELATED = Bilingual(
    "问的是“{asked}”，而“{words}”的依据并未涉及：“{passage}”",
    'The question is about "{asked}", which the evidence for "{words}" does not cover: "{passage}"',
)
_WRONG_KIND = Bilingual(
    "问题要的是金额、期限或日期，“{words}”没有给出。",
    'The question asks for an amount, a period or a date, and "{words}" gives none.',
)
_ASKS = {"money": pattern("asks_money"), "period": pattern("asks_period"), "date": pattern("asks_date")}
_YIELDS = pattern("yields_to_others")


def check(c: Comparison) -> Iterator[Finding]:
    """Runs on the answer's first claim only, with the evidence of them all."""
    asked = [token for token in c.question.content if token.kind != "party"]
    c.signal("has_question", bool(asked))
    c.signal("bare", c.is_bare)
    if not asked or c.answered_from is None:
        return
    weights = c.evidence.weights
    total = sum(weights[token] for token in asked)

    def covered(sentences: list[Sentence]) -> dict:
        statements = [other.statement for sentence in sentences for other in (sentence, *sentence.context)]
        return {token: best_presence(token, statements) ** 2 for token in asked}

    own = covered(c.answered_from)
    said = {token: max(own[token], best_presence(token, [c.claim, *c.siblings]) ** 2) for token in asked}
    own_score = sum(weights[token] * own[token] for token in asked)
    others = {
        sentence: sum(weights[token] * found for token, found in covered([sentence]).items())
        for sentence in c.evidence.candidates
        if sentence not in c.answered_from and sentence.chunk.kind != "heading" and sentence.chunk.provision
    }
    best = max(others, key=others.__getitem__, default=None)
    lead = others[best] - own_score if best else 0.0
    c.signal("question_unmet", 1 - sum(weights[token] * said[token] for token in asked) / total)
    c.signal("question_elsewhere", lead / 2)
    kinds = {token.value.dimension for each in (c.claim, *c.siblings) for token in each.content if token.value}
    wanted = [kind for kind, asks in _ASKS.items() if asks.search(c.question.text)]
    is_other_kind = bool(wanted) and not kinds & {
        *wanted,
        "number",
        *({"date", "period"} if "money" not in wanted else {"ratio"}),
    }
    c.signal("question_other_kind", is_other_kind)
    if best and lead >= 1.5 and lead >= 0.35 * total:
        yield c.finding("fit", c.whole, _ELSEWHERE, best, risk="medium")
