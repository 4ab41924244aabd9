"""A true claim must also answer the question that was asked."""

from collections.abc import Iterator, Sequence

from core.bilingual import Bilingual
from grounding.verifier.checks.comparison import Comparison, excerpt
from grounding.verifier.checks.evidence import parsed_texts_of
from grounding.verifier.checks.rules.conditions import is_ruled_out
from grounding.verifier.checks.rules.subjects import is_of_other_party
from grounding.verifier.checks.rules.terms import LOOK_ALIKES
from grounding.verifier.checks.word_presence import Spot, best_presence
from grounding.verifier.governing.sentences import Sentence
from grounding.verifier.language.parsed_text import ParsedText
from grounding.verifier.language.tokens import Token
from grounding.verifier.language.wordlists import pattern
from grounding.verifier.thresholds import (
    BETTER_FIT_SHARE,
    BETTER_FIT_WEIGHT,
    CANDIDATES_FOR_KIND,
    CLEAR_FIT_SHARE,
    CLEAR_FIT_SHARE_UNOPPOSED,
    HALF_SIGNAL,
    LEAST_SPECIAL_CASE_WORDS,
    LITERAL_UNKNOWN_SHARE,
    NO_FIT_SHARE,
    PRESENCE_POWER,
    SPECIAL_CASE_SHARE,
    UNMET_QUESTION_SHARE,
    WORD_IS_PRESENT,
)
from grounding.verifier.verdict import Finding, Risk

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
    facts = (token for token in c.question.content if token.kind != "party" and not is_ruled_out(token))
    asked = list({token.key: token for token in facts}.values())
    c.signal("has_question", bool(asked))
    c.signal("bare", c.is_bare)
    if asked and c.answered_from is not None:
        own = parsed_texts_of(c.answered_from)
        found = [*_check_kind(c), *_check_subject(c, asked, own), *_check_special_case(c, own), *_check_term(c, own)]
        yield from sorted(found, key=lambda finding: finding.by_model)[:1]


def _kinds(parsed_texts: Sequence[ParsedText]) -> set[str]:
    return {token.value.dimension if token.value else token.kind for each in parsed_texts for token in each.tokens}


def _check_kind(c: Comparison) -> Iterator[Finding]:
    """A question that asks how long is not answered by an amount."""
    wanted = {kind for name, kinds in _ANSWERS.items() if c.asks(name) for kind in kinds}
    given = _kinds([c.claim, *c.siblings])
    if c.asks("when"):
        c.signal("question_other_kind", HALF_SIGNAL * given.isdisjoint({*_ANSWERS["date"], "condition", "rate"}))
    if not wanted or wanted & (given - {"rate"} if c.asks("period") and "money" in given else given):
        return
    c.signal("question_other_kind", 1)
    has_it = [
        each
        for each in c.evidence.candidates[:CANDIDATES_FOR_KIND]
        if (wanted - {"order", "rate"}) & _kinds([each.parsed])
    ]
    if has_it:
        sure = "negation" not in given and not given.isdisjoint({"money", "ratio", "period", "date", "clock"})
        yield c.finding("fit", c.whole, _ELSEWHERE, has_it[0], risk=_risk(c), sure=sure)


def _check_subject(c: Comparison, asked: list[Token], own: list[ParsedText]) -> Iterator[Finding]:
    """Finds another sentence that has the question's words where the answer's evidence lacks them."""
    weights = {token: c.evidence.weights[token.key] for token in asked}
    total = sum(weights.values())

    def met(parsed_texts: Sequence[ParsedText]) -> float:
        return (
            sum(weight * best_presence(token, parsed_texts) ** PRESENCE_POWER for token, weight in weights.items())
            / total
        )

    used = c.answered_from or []
    others = {
        each: met(parsed_texts_of([each]))
        for each in c.evidence.candidates
        if each not in used and not (each.is_heading or is_of_other_party(c, each))
    }
    best = max(others, key=others.__getitem__, default=None)
    own_share, best_share = met(own), others[best] if best else 0.0
    unmet = 1 - met([*own, c.claim, *c.siblings])
    c.signal("question_unmet", unmet)
    c.signal("question_unsaid", 0 if c.is_bare else 1 - met([c.claim, *c.siblings]))
    c.signal("question_elsewhere", best_share - own_share)
    if best and best_share - own_share >= max(BETTER_FIT_SHARE, BETTER_FIT_WEIGHT / total):
        needed = CLEAR_FIT_SHARE if own_share > NO_FIT_SHARE else CLEAR_FIT_SHARE_UNOPPOSED
        is_clear = best_share >= needed and _is_another_point(c, best)
        yield c.finding("fit", c.whole, _ELSEWHERE, best, risk=_risk(c), sure=is_clear and _is_literal(c))
    elif c.evidence.is_copy and unmet > UNMET_QUESTION_SHARE:
        yield c.finding("fit", c.whole, _SPECIAL, risk=_risk(c), sure=False, asked=excerpt(c.question.raw))


def _is_literal(c: Comparison) -> bool:
    """Whether the answer is a short one in the source's words, so that its evidence is surely what it means."""
    is_name = c.main.only_names or all(token.kind == "party" for token in c.claim.content)
    is_short = (
        c.written.reply is None
        and not c.siblings
        and not any(each.value and each.value.dimension != "ordinal" for each in c.question.values)
    )
    return is_short and not is_name and (c.is_bare or c.signals.get("unknown", 0) < LITERAL_UNKNOWN_SHARE)


def _is_another_point(c: Comparison, sentence: Sentence) -> bool:
    """A sentence of the same provision often only completes the evidence, unless it has a value of its own."""
    has_rival = any(
        mine.value and mine.value.rivals(theirs.value) for mine in c.claim.values for theirs in sentence.parsed.values
    )
    return (has_rival and len(c.claim.values) == 1) or not any(map(sentence.shares_provision, c.answered_from or ()))


def _check_term(c: Comparison, own: list[ParsedText]) -> Iterator[Finding]:
    """Finds an answer about a look-alike of the term asked about, such as 中止 for 中断."""
    for token in c.question.of_kind("word"):
        others = LOOK_ALIKES.get(token.key, set()) - c.question.keys
        rivals = [Spot(c.main, each) for each in c.main.parsed.content if each.key in others]
        if (
            rivals
            and best_presence(token, [*own, c.claim, *c.siblings]) < 1
            and not any(each.token.key in c.claim.keys and not c.evidence.is_copy for each in rivals)
        ):
            yield c.finding(
                "fit",
                c.whole,
                _SPECIAL,
                rivals[0],
                risk=_risk(c),
                sure=c.evidence.is_copy and _is_literal(c),
                asked=c.question.written(token),
            )


def _check_special_case(c: Comparison, own: list[ParsedText]) -> Iterator[Finding]:
    """A general rule that gives way to special ones does not answer a question about a special case."""
    gives_way = any(_YIELDS.search(each.parsed.text) for each in (c.main, c.main.next) if each)
    for joint in c.question.tokens:
        if joint.text not in ("的", "for", "of"):
            continue
        sides = [[t for t in side if t.kind == "word"] for side in (c.question.before(joint), c.question.after(joint))]
        case, subject = sides if joint.text == "的" else sides[::-1]
        if len(case) >= LEAST_SPECIAL_CASE_WORDS and subject and best_presence(subject[0], own) == 1:
            unknown = sorted(
                (token for token in case if best_presence(token, own) < WORD_IS_PRESENT), key=lambda token: token.start
            )
            if len(unknown) >= max(LEAST_SPECIAL_CASE_WORDS, SPECIAL_CASE_SHARE * len(case)):
                yield c.finding(
                    "fit",
                    c.whole,
                    _SPECIAL,
                    risk=_risk(c),
                    sure=gives_way,
                    asked=c.question.written(unknown[0], unknown[-1]),
                )


def _risk(c: Comparison) -> Risk:
    return "high" if c.risk() == "high" else "medium"
