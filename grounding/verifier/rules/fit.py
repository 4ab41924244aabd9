"""A true statement must also answer the question that was asked."""

from collections.abc import Iterator, Sequence

from grounding.verifier.comparison import Comparison
from grounding.verifier.evidence import statements_of
from grounding.verifier.language.statement import Statement
from grounding.verifier.language.tokens import Token
from grounding.verifier.language.wordlists import pattern
from grounding.verifier.matching import best_presence
from grounding.verifier.verdict import Finding, Risk
from ingestion.reading.bilingual import Bilingual

_ELSEWHERE = Bilingual(
    "“{words}”没有回答所问；问题对应的原文是：“{passage}”",
    '"{words}" does not answer the question, which is about: "{passage}"',
)
_SPECIAL = Bilingual(
    "问的是“{asked}”，而“{words}”的依据并未提到它：“{passage}”",
    'The question is about "{asked}", which the evidence for "{words}" does not mention: "{passage}"',
)
_YIELDS = pattern("yields_to_others")
# The kinds of token or value that can answer each kind of question.
_ANSWERS = {
    "money": {"money", "ratio", "number"},
    "period": {"period", "date", "number", "rate", "order"},
    "date": {"date", "period", "ordinal", "order"},
    "amount": {"money", "ratio", "number", "count", "measure", "period"},
}


def check(c: Comparison) -> Iterator[Finding]:
    """Runs on the answer's first claim only, with the evidence of them all."""
    asked = list({token.key: token for token in c.question.content if token.kind != "party"}.values())
    c.signal("has_question", bool(asked))
    c.signal("bare", c.is_bare)
    if asked and c.answered_from is not None:
        own = statements_of(c.answered_from)
        yield from [*_check_kind(c), *_check_subject(c, asked, own), *_check_special_case(c, own)][:1]


def _kinds(statements: Sequence[Statement]) -> set[str]:
    return {token.value.dimension if token.value else token.kind for each in statements for token in each.tokens}


def _check_kind(c: Comparison) -> Iterator[Finding]:
    """A question that asks how long is not answered by an amount."""
    wanted = {kind for name, kinds in _ANSWERS.items() if c.asks(name) for kind in kinds}
    given = _kinds([c.claim, *c.siblings])
    if c.asks("when"):
        c.signal("question_other_kind", 0.5 * given.isdisjoint({*_ANSWERS["date"], "condition", "rate"}))
    if not wanted or wanted & (given - {"rate"} if c.asks("period") and "money" in given else given):
        return
    c.signal("question_other_kind", 1)
    has_it = [each for each in c.evidence.candidates[:3] if (wanted - {"order", "rate"}) & _kinds([each.statement])]
    if has_it:
        sure = "negation" not in given and not given.isdisjoint({"money", "ratio", "period", "date", "clock"})
        yield c.finding("fit", c.whole, _ELSEWHERE, has_it[0], risk=_risk(c), sure=sure)


def _check_subject(c: Comparison, asked: list[Token], own: list[Statement]) -> Iterator[Finding]:
    """Some other sentence has the question's words, and the answer's evidence has not."""
    weights = c.evidence.weights
    total = sum(weights[token.key] for token in asked)

    def met(statements: Sequence[Statement]) -> float:
        return sum(weights[token.key] * best_presence(token, statements) ** 2 for token in asked)

    used = c.answered_from or []
    others = [each for each in c.evidence.candidates if each not in used and not each.is_heading]
    best = max(others, key=lambda sentence: met(statements_of([sentence])), default=None)
    own_share, best_share = met(own) / total, met(statements_of([best])) / total if best else 0.0
    c.signal("question_unmet", 1 - met([*own, c.claim, *c.siblings]) / total)
    c.signal("question_unsaid", 0 if c.is_bare else 1 - met([c.claim, *c.siblings]) / total)
    c.signal("question_elsewhere", best_share - own_share)
    lead = (best_share - own_share) * total
    if best and lead >= 0.8 and best_share - own_share >= 0.25:
        is_apart = not any(map(best.shares_provision, used))
        is_named = all(token.kind == "party" or token.tag == "name" for token in c.claim.content)
        is_literal = c.evidence.is_copy or c.is_bare or c.signals.get("uncovered", 1) < 0.15
        sure = (
            is_literal
            and not is_named
            and is_apart
            and best_share >= (0.6 if own_share > 0.15 else 0.4)
            and not c.siblings[1:]
        )
        yield c.finding("fit", c.whole, _ELSEWHERE, best, risk=_risk(c), sure=sure)


def _check_special_case(c: Comparison, own: list[Statement]) -> Iterator[Finding]:
    """A general rule that gives way to special ones does not answer a question about a special case."""
    main = c.main
    if not any(_YIELDS.search(each.statement.text) for each in (main, main.next) if each):
        return
    for joint in c.question.tokens:
        if joint.text not in ("的", "for", "of"):
            continue
        sides = [[t for t in side if t.kind == "word"] for side in (c.question.before(joint), c.question.after(joint))]
        case, subject = sides if joint.text == "的" else sides[::-1]
        if len(case) >= 2 and subject and best_presence(subject[0], own) == 1:
            unknown = sorted(
                (token for token in case if best_presence(token, own) < 0.5), key=lambda token: token.start
            )
            if len(unknown) >= max(2, 0.6 * len(case)):
                yield c.finding(
                    "fit", c.whole, _SPECIAL, risk=_risk(c), asked=c.question.written(unknown[0], unknown[-1])
                )


def _risk(c: Comparison) -> Risk:
    return "high" if c.risk() == "high" else "medium"
