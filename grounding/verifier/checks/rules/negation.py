"""A claim may neither gain a negation nor lose one."""

from collections.abc import Iterator
from typing import NamedTuple

from core.bilingual import Bilingual
from grounding.verifier.checks.comparison import DIFFERS, Comparison
from grounding.verifier.checks.word_presence import Spot, presence, share_present
from grounding.verifier.language.bounds import negations
from grounding.verifier.language.parsed_text import ParsedText
from grounding.verifier.language.qualifiers import find_qualifiers
from grounding.verifier.language.tokens import Token
from grounding.verifier.language.wordlists import pattern
from grounding.verifier.thresholds import (
    CLOSE_FOR_NEGATION,
    LEAD_IN_NEGATION_CLAUSES,
    LEAST_CONDITION_WORDS,
    NEGATED_CASE_SHARE,
    NEGATED_CLAUSE_SHARE,
    NEGATION_AFFINITY,
    NEGATION_LEAD,
    NEGATION_MARGIN,
    NEIGHBOUR_REACH,
    TOUCHED_CLAUSE_SHARE,
    UNLESS_REACH,
    WAIVED_WORDS,
)
from grounding.verifier.verdict import Finding

_ADDED = Bilingual(
    "回答写的是“{words}”，原文并未否定“{stated}”：“{passage}”",
    'The answer says "{words}", but the source does not deny it: "{passage}"',
)
_LOST = Bilingual(
    "回答肯定了“{words}”，原文是“{stated}”：“{passage}”",
    'The answer affirms "{words}", but the source says "{stated}": "{passage}"',
)
_MISFILED = Bilingual(
    "原文把“{words}”列在相反的一类：“{passage}”", 'The source lists "{words}" on the other side: "{passage}"'
)
_WAIVED = Bilingual(
    "回答称“{words}”，而原文规定“{stated}”则不可：“{passage}”",
    'The answer says "{words}", but the source forbids it "{stated}": "{passage}"',
)
# Each of these can reverse a meaning as a negation does.
_TURNING = {"only", "unless", "暂停"}
_UNCERTAIN = ("是否", "曾否", "拒绝", "non", "excluding")
_GOES_ON = pattern("still_owed", "proving")
_SAME_BOUND = {"less": "least", "more": "most"}


class Flip(NamedTuple):
    token: Token
    spot: Spot


def check(c: Comparison) -> Iterator[Finding]:
    mine = negations(c.claim)
    theirs = [token for sentence in c.evidence.whole for token in negations(sentence.parsed)]
    in_core = any(token in sentence.parsed.tokens for token in theirs for sentence in c.evidence.core)
    c.signal("negation_only_in_claim", bool(mine) and not in_core)
    c.signal("negation_only_in_evidence", in_core and not mine)
    added, lost = [each for each in _added(c, mine) if not _denies_a_duty(each)], list(_lost(c, theirs))
    # Two changed negations may cancel out: 未经同意不得转租 and 转租须经同意 say the same.
    sure = len(added) + len(lost) == 1 and _is_plain(c, (added or lost)[0], mine)
    findings = [*_waived(c, mine), *_misfiled(c), *_excused(c, mine), *_other_outcome(c)]
    for token, spot in (added or lost)[:1]:
        if (
            token.force
            and spot.token.force
            and (token.negator or spot.token.negator) in (token.force, spot.token.force)
        ):
            findings.append(
                c.finding(
                    "force", [token.force], DIFFERS, Spot(spot.sentence, spot.token.force), replace=True, sure=sure
                )
            )
    for token, spot in added[:1]:
        findings.append(c.finding("negation", [token.negator or token, token], _ADDED, spot, sure=sure))
    for token, spot in lost[:1]:
        stated = spot.parsed.written(spot.token.negator or spot.token, spot.token)
        findings.append(c.finding("negation", [token], _LOST, spot, stated=stated, sure=sure))
    yield from sorted(findings, key=lambda finding: finding.by_model)[:1]


def _denies_a_duty(flip: Flip) -> bool:
    """并非必须提供 is true of 可以提供."""
    mine, theirs = flip.token.force, flip.spot.token.force
    return mine is not None and theirs is not None and (mine.key, theirs.key) == ("must", "may")


def _misfiled(c: Comparison) -> Iterator[Finding]:
    """The source says 包含A、B，不包含C, and the claim has B with what is not included."""
    source = c.main.parsed
    verbs = source.of_kind("word")
    for verb in c.claim.of_kind("word"):
        sides = {_is_denied_verb(source, each): source.after(each) for each in verbs if each.key == verb.key}
        if len(sides) < 2:
            continue
        is_denied = _is_denied_verb(c.claim, verb)
        own, listed = {each.key for each in sides[is_denied]}, c.claim.after(verb)
        other = {each.key: each for each in sides[not is_denied] if each.kind == "word" and each.key not in own}
        for token in listed if not own.isdisjoint(each.key for each in listed if each.kind == "word") else ():
            if token.key in other and token.bulk == 1 and token.segment != verb.segment:
                yield c.finding("negation", [token], _MISFILED, Spot(c.main, other[token.key]))


def _other_outcome(c: Comparison) -> Iterator[Finding]:
    """A provision upholds one case and refuses another, and the claim gives one case the other's outcome."""
    if len(c.claim.clauses) < 2:
        return
    *_, case, outcome = c.claim.clauses
    words, verb = {token.key for token in case if token.kind == "word"}, outcome[-1]
    shared = {
        spot: len(words & {each.key for each in spot.parsed.clauses[spot.token.clause - 1]})
        for spot in c.matches(verb)
        if verb.kind == "word" and spot.token.clause and spot.token is spot.clause[-1]
    }
    if not (agreeing := [count for spot, count in shared.items() if bool(spot.token.negator) == bool(verb.negator)]):
        return
    best = max(shared, key=shared.__getitem__)
    if shared[best] >= max(NEGATED_CASE_SHARE * len(words), max(agreeing) + LEAST_CONDITION_WORDS):
        stated = best.parsed.written(best.clause[0], best.token)
        yield c.finding("negation", outcome, DIFFERS, best, stated=stated)


def _is_denied_verb(parsed: ParsedText, verb: Token) -> bool:
    return any(each.negates for each in parsed.before(verb)[:1])


def _denied(parsed: ParsedText, negator: Token) -> list[Token]:
    return [token for token in parsed.content if token.negator is negator and token.kind == "word"]


def _heads(parsed: ParsedText, negator: Token) -> list[Token]:
    """The first word that is denied, and each further verb of "shall not assign, pledge or sublet"."""
    denied = _denied(parsed, negator)
    listed = [
        token
        for token in denied
        if token.clause != negator.clause and all(each.key == "or" for each in parsed.before(token)[:1])
    ]
    return denied[:1] + listed


def is_negated(spot: Spot) -> bool:
    """Whether a negation may reach the word, in its clause or through a lead-in."""
    lead_in = spot.sentence.lead_in
    if spot.parsed.tokens[0].text in ("no", "neither", "nothing", "none"):
        return True
    if lead_in and any(
        token.negates for clause in lead_in.parsed.clauses[-LEAD_IN_NEGATION_CLAUSES:] for token in clause
    ):
        return True
    return _may_be_negated(spot.parsed, spot.token)


def _may_be_negated(parsed: ParsedText, token: Token) -> bool:
    clause, *following = parsed.clauses[token.clause : token.clause + 2]
    if any(each.negates or each.key == "unless" for each in clause):
        return True
    return clause[-1].text != "的" and any(each.key == "unless" for other in following for each in other[:UNLESS_REACH])


def _added(c: Comparison, mine: list[Token]) -> Iterator[Flip]:
    for negator in mine:
        for token in _denied(c.claim, negator)[:1]:
            spots = c.likely(token, NEGATION_MARGIN)
            if (
                spots
                and not any(map(is_negated, spots))
                and (spot := c.best(token, spots))
                and c.affinity(token, spot) >= NEGATION_AFFINITY
            ):
                yield Flip(token, spot)


def _lost(c: Comparison, theirs: list[Token]) -> Iterator[Flip]:
    heads = {head for parsed in c.evidence.parsed_texts for negator in theirs for head in _heads(parsed, negator)}
    keys = {head.key for head in heads}
    for token in c.claim.content:
        if token.key in keys and not _may_be_negated(c.claim, token):
            spots = c.likely(token, NEGATION_MARGIN)
            spot = c.best(token, spots)
            if (
                spot
                and spot.token in heads
                and all(each.token.negator for each in spots)
                and c.affinity(token, spot) >= NEGATION_AFFINITY
            ):
                yield Flip(token, spot)


def _is_plain(c: Comparison, flip: Flip, mine: list[Token]) -> bool:
    """Whether the two say the same but for one negation, with nothing else that could make up for it."""
    token, spot = flip
    source, clause = spot.parsed, c.claim.clauses[token.clause]
    if c.closeness(token) < CLOSE_FOR_NEGATION or share_present(spot.clause, c.told) < NEGATED_CLAUSE_SHARE:
        return False
    if any(each.key == "regardless" or each.text in _UNCERTAIN for each in (*clause, *spot.clause)):
        return False
    # A duty (应当答复) does not contradict the case of its breach (没有答复的，…).
    in_case = [
        any(word in each.tokens for each in found if each.excepts or not each.is_exception)
        for word, found in ((token, find_qualifiers(c.claim, is_item=False)), (spot.token, spot.sentence.qualifiers))
    ]
    if (
        in_case[0] != in_case[1]
        or (in_case[0] and share_present(c.claim.content, [source]) < NEGATED_CASE_SHARE)
        or (c.claim.keys ^ source.keys) & _TURNING
    ):
        return False
    if source.of_kind("bound") and not c.claim.of_kind("bound") and not token.negator:
        return False
    # 不得低于最低工资 and 至少要达到最低工资 set the same floor.
    turned = {each.key for each in spot.clause if each.kind == "bound" and each.negator}
    if not token.negator and any(_SAME_BOUND.get(key) in {each.key for each in clause} for key in turned):
        return False
    agreeing = [each for each in c.matches(token, c.nearby) if bool(each.token.negator) == bool(token.negator)]
    if any(
        each.sentence.shares_provision(spot.sentence) and c.lead(token, spot, each) < NEGATION_LEAD for each in agreeing
    ):
        return False
    # A further negation counts as matched only if the other side has a word that it denies.
    touched = [
        each
        for each in negations(source)
        if share_present(source.clauses[each.clause], [c.claim]) >= TOUCHED_CLAUSE_SHARE
    ]
    sides = (c.claim, mine, source, token.negator), (source, touched, c.claim, spot.token.negator)
    return all(
        any(presence(word, other) == 1 for word in _denied(parsed, negator)[:NEIGHBOUR_REACH])
        and any(each.negates for each in other.tokens)
        for parsed, negators, other, flipped in sides
        for negator in negators
        if negator is not flipped
    )


def _waived(c: Comparison, mine: list[Token]) -> Iterator[Finding]:
    """Finds a claim that something is not needed, where the source forbids acting without it."""
    for negator in mine:
        waives = negator.key == "need_not" or (negator.text == "without" and "must_not" not in c.claim.keys)
        for token in _denied(c.claim, negator)[:WAIVED_WORDS] if waives else ():
            spot = c.aligned(token)
            lacking = spot.token.negator if spot else None
            if spot and lacking and lacking.text in ("未", "without") and _forbids(spot):
                sure = len(mine) == 1 and not c.evidence.keys & {"unless", "but"}
                yield c.finding(
                    "negation",
                    [negator, token],
                    _WAIVED,
                    spot,
                    stated=spot.parsed.written(lacking, spot.token),
                    sure=sure,
                )
                return


def _excused(c: Comparison, mine: list[Token]) -> Iterator[Finding]:
    """Finds a claim that lifts the very duty which the source keeps: 免租，但物业费照付."""
    for negator in mine:
        subjects = [token for token in c.claim.before(negator) if token.kind == "word"][:1]
        for spot in [spot for token in subjects if (spot := c.aligned(token))]:
            following = spot.parsed.after(spot.token)
            stated = spot.parsed.text[spot.token.end : following[-1].end] if following else ""
            if _GOES_ON.match(stated.strip()) and not any(token.negates for token in following):
                words = [subjects[0], *(_denied(c.claim, negator)[:1] or [negator])]
                yield c.finding("force", words, DIFFERS, spot, stated=spot.parsed.written(spot.token, following[-1]))


def _forbids(spot: Spot) -> bool:
    force = spot.token.force
    return force.key == "must_not" if force and force.text.isascii() else "must_not" in spot.parsed.keys
