"""A claim that states an outcome must keep the conditions and exceptions that the source puts on it."""

from collections.abc import Iterator
from itertools import groupby

from core.bilingual import Bilingual
from grounding.verifier.checks.comparison import Comparison, excerpt
from grounding.verifier.checks.word_presence import Spot, best_presence, share_present
from grounding.verifier.governing.sentences import Sentence
from grounding.verifier.language.qualifiers import Qualifier
from grounding.verifier.language.tokens import Token
from grounding.verifier.language.wordlists import load, pattern, phrases
from grounding.verifier.thresholds import (
    CONDITION_IS_GONE,
    CONDITION_IS_KEPT,
    ENGLISH_DENIAL_REACH,
    EXCEPTED_WORDS,
    FEW_OWN_WORDS,
    FOLLOWS_SENTENCE_SHARE,
    HALF_SIGNAL,
    LEAST_CONDITION_WORDS,
    MOST_CASES_WITHOUT_SETTING,
    MOST_OF_IT,
    NO_OWN_WORDS,
    WORD_IS_PRESENT,
)
from grounding.verifier.verdict import Finding

_DROPPED = Bilingual(
    "“{words}”遗漏了原文的条件或例外：“{stated}”",
    '"{words}" leaves out a condition or exception in the source: "{stated}"',
)
_EXCEPTING = frozenset({"unless", "only", "but"})
_EVERY_ONE = phrases(load("terms")["every_one"])
_LISTS_CASES, _LATE = pattern("lists_cases"), pattern("late", "proving")


def check(c: Comparison) -> Iterator[Finding]:
    findings = [*_denied_exceptions(c), *_check_listed_cases(c), *_unmet(c), *_excepted(c), *_skipped(c)]
    insists = _insists(c)
    for sentence in dict.fromkeys([*c.evidence.core, *c.main.lead_ins, *c.evidence.provisos]):
        is_main = c.main in (sentence, sentence.lead_in) or sentence in (*c.main.lead_ins, *c.evidence.provisos)
        lost = dropped(c, sentence)
        for qualifier in lost:
            name = "formal_exception" if qualifier.is_formal else "exception" if qualifier.is_exception else "condition"
            c.signal(f"{name}_dropped", 1 if is_main else HALF_SIGNAL)
            c.signal("dropped_and_insisted", insists)
            if is_main and (insists or not (qualifier.is_formal or c.is_bare)):
                findings.append(_finding(c, sentence, qualifier.tokens, _is_certain(c, sentence, qualifier, insists)))
        for qualifier in sentence.qualifiers if is_main else ():
            if qualifier not in lost and not qualifier.is_formal:
                findings += _check_thinned(c, sentence, qualifier, insists)
    yield from sorted(findings, key=lambda finding: finding.by_model)[:1]


def is_ruled_out(token: Token) -> bool:
    """The 挪用 of 没有挪用. An English denial has its object further off: "haven't sent any warning"."""
    reach = ENGLISH_DENIAL_REACH if token.text.isascii() else 1
    return token.negator is not None and token.negator.kind == "negation" and token.place - token.negator.place <= reach


def _unmet(c: Comparison) -> Iterator[Finding]:
    """The answer applies a rule, where the asker has said that its condition is not met: 还没催告过."""
    denied = {token.key for token in c.question.of_kind("word") if is_ruled_out(token) and token.bulk == 1}
    applies = c.previous is None and c.written.reply is not False
    for qualifier in c.main.qualifiers if applies and denied else ():
        needed = [token for token in qualifier.tokens if token.key in denied and not token.negator]
        # To be late in paying is not to have paid.
        is_needed = needed and not (qualifier.excepts or qualifier.is_alternative or _LATE.search(qualifier.written))
        if is_needed and not any(token.key in each.keys for token in needed for each in (c.claim, *c.siblings)):
            yield _finding(c, c.main, qualifier.tokens, sure=True)


def _excepted(c: Comparison) -> Iterator[Finding]:
    """The answer gives a rule, where the asker's case is the one that the same sentence excepts."""
    said = [c.claim, *c.siblings]
    for exception in (each for each in c.main.qualifiers if each.is_exception and not each.is_formal):
        words = [token for token in c.question.content if not is_ruled_out(token)]
        own = (token for token in exception.own_words if token.kind == "word" and not token.negator)
        asked = list({token.key: token for token in own if any(_is_in(token, word) for word in words)}.values())
        is_asked = sum(token.bulk for token in asked) >= EXCEPTED_WORDS or _names_a_case(exception, asked)
        if is_asked and not any(_is_in(token, word) for token in asked for each in said for word in each.content):
            yield _finding(c, c.main, exception.tokens, sure=True)


def _is_in(token: Token, word: Token) -> bool:
    """The dictionary reads 遭雷击 as one word."""
    return token.key == word.key or (token.bulk == 1 and not token.text.isascii() and token.text in word.text)


def _names_a_case(exception: Qualifier, asked: list[Token]) -> bool:
    """One word is enough where it is half of one of the excepted cases: the 进水 of 操作不当或进水造成的故障除外."""
    keys = {token.key for token in asked if token.bulk == 1}
    cases = (case for case in _alternatives(exception) if exception.excepts)
    return any(2 * sum(token.key in keys for token in case) >= len(case) for case in cases)


def _skipped(c: Comparison) -> Iterator[Finding]:
    """A listed case of several steps, told in its own words with a whole step left out."""
    clauses = c.main.parsed.clauses
    if not (c.main.lead_in and _LISTS_CASES.search(c.main.lead_in.parsed.text)) or c.is_translated:
        return
    steps = [[token for token in clause if token.kind == "word"] for clause in clauses]
    is_copied = any(len(step) >= LEAST_CONDITION_WORDS and share_present(step, [c.claim]) == 1 for step in steps)
    if is_copied and not any(clause[0].key in ("or", "but") or clause[-1].text == "的" for clause in clauses[:-1]):
        for step in steps:
            own = [token for token in step if sum(token.key in {t.key for t in each} for each in steps) == 1]
            if len(own) >= LEAST_CONDITION_WORDS and share_present(own, c.told) < CONDITION_IS_GONE:
                yield _finding(c, c.main, step, sure=True)


def _finding(c: Comparison, sentence: Sentence, lost: list[Token], sure: bool) -> Finding:
    stated = sentence.parsed.written(lost[0], lost[-1])
    return c.finding("condition", c.whole, _DROPPED, Spot(sentence, lost[0]), stated=stated, sure=sure)


def _check_listed_cases(c: Comparison) -> Iterator[Finding]:
    """Finds a claim that states the outcome of 有下列情形之一的，可以解除合同： but none of the listed cases."""
    item = c.main.next
    if not (item and item.lead_in is c.main and _LISTS_CASES.search(c.main.parsed.text)) or c.is_bare:
        return
    items = [each for each in c.evidence.candidates if each.lead_in is c.main]
    if not any(
        share_present(each.parsed.content, c.told) >= CONDITION_IS_KEPT for each in items
    ) and not _LISTS_CASES.search(c.claim.text):
        c.signal("condition_dropped", 1)
        sure = _own_share(c) < NO_OWN_WORDS and not c.question.content and not c.siblings
        yield c.finding("condition", c.whole, _DROPPED, c.main, stated=excerpt(item.written), sure=sure)


def _insists(c: Comparison) -> bool:
    """Whether the claim says, as its evidence does not, that nothing more is needed: 只要, 一律, "regardless"."""
    words = [token for token in c.claim.of_kind("widening") if token.key != "all" or token.text in ("一律", "always")]
    stated = (
        {spot.token.text if spot.token.key == "all" else spot.token.key for spot in c.of_kind("widening")}
        if words
        else set()
    )
    return any(not token.negator and stated.isdisjoint((token.key, token.text)) for token in words)


def _used_part(c: Comparison, qualifier: Qualifier) -> tuple[float, list[Token]]:
    """The share and the words of the qualifier's alternative that the answer and the question repeat best."""
    shares = ((share_present(each, c.told), each) for each in _alternatives(qualifier))
    return max(shares, key=lambda pair: pair[0], default=(1.0, []))


def _alternatives(qualifier: Qualifier) -> list[list[Token]]:
    own = set(qualifier.own_words)
    parts = (
        list(part) for is_joint, part in groupby(qualifier.tokens, lambda token: token.key == "or") if not is_joint
    )
    return [found for part in parts if (found := [token for token in part if token in own])]


def dropped(c: Comparison, sentence: Sentence) -> list[Qualifier]:
    lost = [each for each in sentence.qualifiers if _used_part(c, each)[0] < CONDITION_IS_KEPT]
    has_one = any(each.is_alternative and each not in lost for each in sentence.qualifiers)
    return [each for each in lost if not (each.is_alternative and has_one)]


def _own_share(c: Comparison) -> float:
    """The share of the claim's words that its evidence lacks."""
    return sum(token.bulk * (1 - found) for token, found in c.found.items()) / (
        sum(token.bulk for token in c.found) or 1
    )


def _is_certain(c: Comparison, sentence: Sentence, qualifier: Qualifier, insists: bool) -> bool:
    if (
        qualifier.is_exception
        and not qualifier.excepts
        and not any(each.negates or each.key == "if" for each in qualifier.tokens)
    ):
        return False
    # No paraphrase can make up for a figure that is gone, as the 24 of 承租满24个月后.
    if insists and any(token.value and not best_presence(token, c.told) for token in qualifier.tokens):
        return True
    if insists:
        return _own_share(c) < FEW_OWN_WORDS and _used_part(c, qualifier)[0] < CONDITION_IS_GONE
    inside = {token for each in c.main.qualifiers for token in each.tokens}
    outcome = [token for token in c.main.parsed.content if token not in inside]
    # An opening clause often only sets the scene, which a question does too.
    cases = [each for each in sentence.qualifiers if not each.is_exception]
    is_setting = (
        qualifier in cases
        and qualifier.tokens[0].clause == 0
        and (bool(c.question.content) or len(cases) > MOST_CASES_WITHOUT_SETTING)
    )
    is_setting = is_setting or not outcome or (bool(c.question.content) and sentence in c.main.lead_ins)
    is_slight = len(qualifier.own_words) < LEAST_CONDITION_WORDS and (
        qualifier.tokens[0].text.isascii() or _used_part(c, qualifier)[0] > 0
    )
    # 且无欠款 and "provided that it is not in default" are short, but no paraphrase can do without them.
    is_bar = any(map(is_ruled_out, qualifier.tokens)) and not _used_part(c, qualifier)[0]
    if is_bar and not (c.question.content or _tells_a_denial(c)):
        return _own_share(c) < FEW_OWN_WORDS and share_present(outcome, [c.claim]) > MOST_OF_IT
    return (
        _own_share(c) < NO_OWN_WORDS
        and share_present(outcome, [c.claim]) > FOLLOWS_SENTENCE_SHARE
        and not (is_setting or is_slight)
    )


def _check_thinned(c: Comparison, sentence: Sentence, qualifier: Qualifier, insists: bool) -> list[Finding]:
    """Finds a condition that is kept with a stretch left out, such as 连续三年不使用 without 没有正当理由."""
    share, words = _used_part(c, qualifier)
    c.signal("condition_thinned", 1 - share)
    runs = [
        list(run)
        for is_lost, run in groupby(words, lambda token: best_presence(token, c.told) < WORD_IS_PRESENT)
        if is_lost
    ]
    run = max(runs, key=len, default=[])
    if (
        qualifier.is_alternative
        or qualifier.is_exception
        or c.is_bare
        or sum(token.bulk for token in run) < LEAST_CONDITION_WORDS
    ):
        return []
    is_listed = len({token.segment for token in words}) > 1
    c.signal("condition_gap", HALF_SIGNAL if is_listed else 1)
    is_limit = any(token.negator or token.value for token in run)
    is_time_bar = any(token.negator for token in run) and any(token.value for token in run)
    sure = ((insists and is_limit) or is_time_bar) and _own_share(c) < FEW_OWN_WORDS
    return [] if is_listed or not (insists or is_limit) else [_finding(c, sentence, run, sure)]


def _tells_a_denial(c: Comparison) -> bool:
    return any(token.negates for each in c.told for token in each.tokens)


def _is_sweeping(c: Comparison, exception: Qualifier) -> bool:
    """Whether the answer says 都可以 of the whole class, and nowhere makes room for the part that is excepted."""
    makes_room = _tells_a_denial(c) or any(each.keys & _EXCEPTING for each in c.told)
    is_whole = any(token.text in _EVERY_ONE for token in c.claim.tokens)
    return is_whole and not (makes_room or exception.is_formal or c.question.content)


def _denied_exceptions(c: Comparison) -> Iterator[Finding]:
    """Finds a claim that includes a case which the source excepts."""
    for sentence in (*c.evidence.core, *c.evidence.provisos):
        for exception in sentence.qualifiers:
            own = {token.key for token in exception.own_words} if exception.excepts else set()
            if own and _is_sweeping(c, exception):
                yield _finding(c, sentence, exception.tokens, sure=True)
            for clause in c.claim.clauses if own else ():
                said = {token.key for token in clause if token.kind == "word"}
                if len(own & said) < max(1, min(len(own), len(said)) * MOST_OF_IT):
                    continue
                includes = any(token.key in ("regardless", "包括", "includ") and not token.negator for token in clause)
                is_excepted = bool(c.claim.keys & _EXCEPTING)
                c.signal("exception_unmarked", not is_excepted)
                if includes and not any(token.negates for token in clause):
                    spot = Spot(sentence, exception.tokens[0])
                    yield c.finding("condition", clause, _DROPPED, spot, stated=exception.written, sure=not is_excepted)
