"""A claim must keep the source's force: must, may, must not or need not."""

from collections.abc import Iterator

from grounding.verifier.checks.comparison import DIFFERS, Comparison
from grounding.verifier.checks.word_presence import Spot, share_present
from grounding.verifier.governing.sentences import Sentence
from grounding.verifier.language.bounds import negations
from grounding.verifier.language.forces import governor, strength
from grounding.verifier.language.lexicon import key_of
from grounding.verifier.language.parsed_text import ParsedText
from grounding.verifier.language.tokens import Token
from grounding.verifier.language.wordlists import load, pattern, phrases
from grounding.verifier.thresholds import (
    ACT_WORDS,
    CLOSE_FOR_PROHIBITION,
    CLOSE_FOR_SAME_ACT,
    FORCE_MARGIN,
    FORCE_VOTERS,
    LEAD_IN_FORCE_REACH,
    NEIGHBOUR_REACH,
    SAME_ACT_SHARE,
    VERB_REACH,
)
from grounding.verifier.verdict import Finding

# The forces that contradict each one, with the commonest confusion first.
_OPPOSITES = {
    "must": ("may", "need_not", "must_not"),
    "may": ("must", "must_not"),
    "must_not": ("need_not", "may", "must"),
    "need_not": ("must_not", "must"),
}
_CLAIMING = frozenset(map(key_of, phrases(load("terms")["claiming"])))
_STATES = frozenset(map(key_of, phrases(load("terms")["states"])))
_AUTOMATIC = phrases(load("terms")["automatic"])
_NOTICE = key_of("通知")
_AT_WILL = pattern("at_will", "proving")
_LIMITING = phrases(load("terms")["only_then"])


def check(c: Comparison) -> Iterator[Finding]:
    yield from _check_automatic(c)
    forces = c.claim.of_kind("force")
    stated = {_strength(spot) for spot in c.of_kind("force")} if forces else set()
    for force in forces:
        mine = strength(c.claim, force)
        c.signal(f"{mine}_unmatched", mine not in stated)
        if stated.isdisjoint(opposites := _OPPOSITES.get(mine, ())):
            continue
        governed = [token for token in c.claim.content if token.kind != "party" and governor(c.claim, token) is force]
        votes = [ruler for token in governed if (ruler := _force_over(c, token, mine))][:FORCE_VOTERS]
        opposed = [ruler for ruler in votes if _strength(ruler) in opposites]
        if len(opposed) > sum(_strength(ruler) == mine for ruler in votes):
            yield c.finding(
                "force", [force], DIFFERS, opposed[0], replace=True, sure=_is_plain(c, force, governed, opposed[0])
            )
        else:
            c.signal("force_opposed", mine not in stated and opposites[0] in stated)


def _strength(force: Spot) -> str:
    return strength(force.parsed, force.token)


def _force_over(c: Comparison, token: Token, claimed: str = "") -> Spot | None:
    """The force over the word in the source. Of places that fit about equally, one that agrees is taken."""
    rulers = [ruler for spot in c.likely(token, FORCE_MARGIN) if (ruler := _governing(spot))]
    return next((ruler for ruler in rulers if _strength(ruler) == claimed), rulers[0] if rulers else None)


def _governing(spot: Spot) -> Spot | None:
    if force := governor(spot.parsed, spot.token):
        return Spot(spot.sentence, force)
    lead_in = spot.sentence.lead_in
    if lead_in is None or not lead_in.parsed.tokens or spot.parsed.tokens[-1].text == "的":
        return None
    return _over_items(lead_in)


def _over_items(lead_in: Sentence) -> Spot | None:
    """不得有下列行为： governs its items; "shall not apply to information that:" does not."""
    last = lead_in.parsed.tokens[-1]
    return Spot(lead_in, last.force) if last.force and last.place - last.force.place < LEAD_IN_FORCE_REACH else None


def _check_automatic(c: Comparison) -> Iterator[Finding]:
    """What the source leaves to a party's choice does not happen by itself."""
    for token in c.claim.of_kind("widening"):
        if (
            token.text in _AUTOMATIC
            and not token.negator
            and not any(token.text in each.text for each in c.evidence.parsed_texts)
        ):
            near = [
                word
                for word in c.claim.clauses[token.clause]
                if word.is_content and abs(word.place - token.place) <= NEIGHBOUR_REACH
            ]
            rulers = [ruler for word in near if (ruler := _force_over(c, word))]
            if rulers and all(ruler.token.key == "may" for ruler in rulers):
                yield c.finding("force", [token], DIFFERS, rulers[0])


def _is_plain(c: Comparison, force: Token, governed: list[Token], ruler: Spot) -> bool:
    """Whether the two forces govern the same act, with nothing that could turn one into the other."""
    if force.key == "may" and _strength(ruler) == "must" and _AT_WILL.search(c.claim.text):
        return True
    if ruler.sentence in c.evidence.aids or any(each.limit.sentence is ruler.sentence for each in c.measured):
        return False
    theirs = [
        token
        for token in ruler.parsed.content
        if token.kind != "party" and governor(ruler.parsed, token) is ruler.token
    ]
    items = [each.parsed for each in c.evidence.core if each.lead_in is ruler.sentence and _over_items(each.lead_in)]
    acts = [_opening_verbs(*side) for side in ((c.claim, governed), (ruler.parsed, theirs))]
    theirs = [token for item in items for token in item.content if not item.text.rstrip(";。").endswith("的")] + theirs
    has_verb = bool(theirs) and (
        any(each.key == theirs[0].key for each in governed) or any(each.key == governed[0].key for each in theirs)
    )
    is_same_act = has_verb and share_present(governed[:ACT_WORDS], [ruler.parsed, *items]) >= SAME_ACT_SHARE
    # One side's duty is the other's right to claim.
    if not is_same_act or (acts[0] ^ acts[1]) & _CLAIMING or c.closeness(force) < CLOSE_FOR_SAME_ACT:
        return False
    # The 不得 of 不得超过 sets a limit, and forbids no act.
    if any(
        each.negates and each not in negations(parsed)
        for parsed, each in ((c.claim, force), (ruler.parsed, ruler.token))
    ):
        return False
    also_claimed = [each for each in c.claim.of_kind("force") if strength(c.claim, each) == _strength(ruler)]
    if {strength(c.claim, force), _strength(ruler)} in ({"must", "may"}, {"must_not", "need_not"}):
        # "May leave, but must give notice" only restates "may leave on notice".
        is_restated = any(each.clause < force.clause for each in also_claimed) or (
            force.key == "must" and c.written.reply
        )
        is_restated = is_restated or (force.key == "must" and _gives_only_the_notice(c, ruler))
        # Before a state, such as "may be liable", "may" means that it can happen and is no permission.
        is_possibility = force.key == "may" and governed[0].key in _STATES
        return not (is_restated or is_possibility) and not any(token.text in _LIMITING for token in c.claim.tokens)
    if c.is_verbatim and len(c.claim.clauses) == 1 and _hedges(c.claim) == (0, False) and not also_claimed:
        return True
    # "May be used only for" forbids every other use.
    if "only" in c.claim.keys ^ ruler.parsed.keys:
        return False
    # 未经同意不得转租 allows 经同意可以转租.
    return (
        not also_claimed and c.closeness(force) >= CLOSE_FOR_PROHIBITION and _hedges(c.claim) == _hedges(ruler.parsed)
    )


def _gives_only_the_notice(c: Comparison, ruler: Spot) -> bool:
    """须提前90日通知 is true of 可以提前90日通知退租: the choice is whether to leave, not whether to say so."""
    *manner, act = [ruler.token, *(token for token in ruler.parsed.after(ruler.token) if token.kind == "word")]
    return any(token.key == _NOTICE for token in manner) and _NOTICE in c.claim.keys and act.key not in c.claim.keys


def _opening_verbs(parsed: ParsedText, governed: list[Token]) -> set[str]:
    """The first words that a force governs, leaving out a starting point's verb (收到 in 自收到通知之日起)."""
    return {
        token.key for token in governed[:VERB_REACH] if all(each.key != "from" for each in parsed.before(token)[:1])
    }


def _hedges(parsed: ParsedText) -> tuple[int, bool]:
    is_hedged = bool(parsed.keys & {"unless", "but", "only", "if"} or parsed.of_kind("bound"))
    return len(parsed.of_kind("negation")) % 2, is_hedged
