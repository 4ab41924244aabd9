"""Old text proves only statements about the past, and new text only what holds after it takes effect."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from core.bilingual import Bilingual
from grounding.verifier.answer.claims import Cited
from grounding.verifier.checks.comparison import Comparison, excerpt
from grounding.verifier.checks.governed.history import new_wording, tells_history
from grounding.verifier.checks.governed.reliance import name_of, own_words, quoted_only_from, tokens_in
from grounding.verifier.checks.word_presence import Spot, presence, share_present
from grounding.verifier.governing.addresses import is_at
from grounding.verifier.governing.changes import Change, overlap
from grounding.verifier.governing.dating import dates_in, today
from grounding.verifier.governing.phrasing import phrasing, says
from grounding.verifier.governing.sentences import Sentence
from grounding.verifier.language.parsed_text import ParsedText
from grounding.verifier.language.references import Reference
from grounding.verifier.language.tokens import Token
from grounding.verifier.thresholds import RESTS_ON
from grounding.verifier.verdict import Finding

_MESSAGES = {
    "replaced": Bilingual(
        "“{words}”依据的“{old}”已被《{amendment}》变更：“{passage}”",
        '"{words}" rests on "{old}", which {amendment} has changed: "{passage}"',
    ),
    "deleted": Bilingual(
        "“{words}”依据的“{old}”已不再有效。《{amendment}》写的是：“{passage}”",
        '"{words}" rests on "{old}", which is no longer in force. {amendment} says: "{passage}"',
    ),
    "unclear": Bilingual(
        "“{words}”依据的“{old}”可能已被《{amendment}》变更，其效果无法确定：“{passage}”",
        '"{words}" rests on "{old}", which {amendment} may have changed. Its effect is unclear: "{passage}"',
    ),
}
_OLD_WORDS = Bilingual(
    "“{words}”已被《{amendment}》变更：“{passage}”", '{amendment} has changed "{words}": "{passage}"'
)
_NOT_YET = Bilingual(
    "“{words}”依据的变更自 {effective} 起才生效：“{passage}”",
    '"{words}" rests on a change that takes effect only on {effective}: "{passage}"',
)
_FOR_A_TIME = Bilingual(
    "“{words}”依据的变更只适用到 {expires}：“{passage}”",
    '"{words}" rests on a change that holds only until {expires}: "{passage}"',
)
_ENDED = Bilingual(
    "“{words}”依据的合同已经解除或终止，回答没有提到：“{passage}”",
    '"{words}" rests on a contract that has been ended, and the answer does not say so: "{passage}"',
)
_DRAFT = Bilingual(
    "“{words}”依据的《{amendment}》只是草案，回答没有说明。",
    '"{words}" rests on {amendment}, which is only a draft, and the answer does not say so.',
)
_UNLINKED = Bilingual(
    "《{amendment}》与多份合同相符，无法确定它变更的是哪一份，须由管理员确认：“{passage}”",
    '{amendment} fits several contracts, and an admin must say which it amends: "{passage}"',
)
_RENUMBERED = Bilingual(
    "“{words}”是修改前的条文序号，经《{amendment}》调整，现为第{number}条。",
    '"{words}" is an old number. {amendment} has made it Article {number}.',
)
_ONLY_A_DIFFERENCE = Bilingual(
    "“{words}”只是增减的幅度，不是变更后的数值：“{passage}”",
    '"{words}" is only the size of the change, not the new value: "{passage}"',
)


def check(c: Comparison) -> Iterator[Finding]:
    yield from _old_number(c)
    yield from _not_in_force(c)
    yield from _difference_as_value(c)
    matters = dict.fromkeys(c.corpus.matter_of(each.source) for each in c.evidence.core)
    for matter in matters:
        amended = c.corpus.amended(matter)
        # The latest change comes first: it is the one to show.
        stale = (_stale(c, change, amended.changes) for change in reversed(amended.changes) if change.target)
        is_undated = not (c.corpus.day or _has_date(c))
        timed = [each for each in amended.changes if is_undated and (each.expires or each.effective > today())]
        early = (_early(c, change) for change in (*amended.pending, *timed))
        unlinked = [each for each in c.evidence.core if each.source.key in matter.doubtful]
        if finding := next(filter(None, stale), None) or next(filter(None, early), None):
            yield finding
        elif unlinked and c.corpus.selection.groups and not any(map(c.corpus.selection.fits, _others(c, unlinked[0]))):
            yield c.finding(
                "amended", c.whole, _UNLINKED, unlinked[0], final=True, amendment=name_of(unlinked[0].source)
            )


def _difference_as_value(c: Comparison) -> Iterator[Finding]:
    """再扩400米 does not make the distance 400米."""
    for token in c.claim.values if not says("says_shifted", c.claim.text) else ():
        spot = c.stated(token)
        if spot and spot.sentence.source.profile.kind == "amendment" and not c.is_asked(token):
            shifts = phrasing("shifts").finditer(spot.parsed.text)
            if any(0 <= spot.token.start - each.end() <= 1 for each in shifts):
                yield c.finding("amended", [token], _ONLY_A_DIFFERENCE, spot)


def _has_date(c: Comparison) -> bool:
    return any(token.value and token.value.dimension == "date" for each in c.told for token in each.values)


def _not_in_force(c: Comparison) -> Iterator[Finding]:
    """A draft amendment, or a contract that its parties have ended."""
    governing, source = c.corpus, c.main.source
    told = f"{governing.question}|{governing.answer}"
    if source.contract is not source and source.is_draft and not says("draft", told):
        yield c.finding("amended", c.whole, _DRAFT, amendment=name_of(source))
    end = governing.amended(governing.matter_of(source)).ended_by
    if end and source is not end.source and not (governing.asks_past or says("says_ended", told)):
        last_day = max((each.day for each in dates_in(end.parsed.text)), default=end.source.profile.signed)
        if not "" < governing.day <= last_day:
            yield c.finding("amended", c.whole, _ENDED, end)


def _old_number(c: Comparison) -> Iterator[Finding]:
    if c.main.moved and not (c.corpus.asks_past or c.corpus.amended(c.corpus.matter_of(c.main.source)).pending):
        number, decision = c.main.moved
        inside = [Cited(token.reference, c.claim.span(token)) for token in c.claim.tokens if token.reference]
        for cited in (*c.written.cited, *inside):
            if cited.reference.steps and is_at(c.main, Reference(cited.reference.steps[:1])):
                yield c.finding("amended", cited.span, _RENUMBERED, amendment=name_of(decision), number=number)


def _others(c: Comparison, sentence: Sentence) -> list[str]:
    own = c.corpus.matter_of(sentence.source).key
    return [key for key in c.corpus.library.matters_of[sentence.source.key] if key != own]


def _stale(c: Comparison, change: Change, changes: Sequence[Change]) -> Finding | None:
    assert change.target
    assert change.old
    words = _old_value(c, change) if change.old_value else _old_words(c, change)
    if not words or tells_history(c, latest := _latest(change, changes), words):
        return None
    is_plain = (bool(change.old_value) and _is_used(change, [c.main])) or share_present(
        c.claim.content, [change.target.sealed]
    ) >= RESTS_ON
    # A struck item of a list is as plain as an old value.
    struck = {token.key for token in tokens_in(change.target.sealed, change.old)} if change.kind == "deleted" else None
    is_plain = is_plain or (struck == {token.key for token in words} and _is_used(change, c.evidence.core))
    is_replaceable = change.old_value and latest.new_value and latest.kind == "replaced" and not c.written.quotations
    old = excerpt(change.target.source.reading.text[slice(*change.old)])
    finding = c.finding(
        "amended",
        words if change.old_value else c.whole,
        _OLD_WORDS if latest.kind == "replaced" and c.claim.written(words[0]) == old else _MESSAGES[latest.kind],
        latest.by,
        final=is_plain and not latest.is_guess,
        old=old,
        amendment=name_of(latest.by.source),
    )
    return replace(finding, replacement=latest.wording) if is_replaceable else finding


def _latest(change: Change, changes: Sequence[Change]) -> Change:
    for later in changes[changes.index(change) + 1 :]:
        is_again = later.target is change.target and overlap(later.old, change.old)
        if is_again or (later.target in change.sentences and overlap(later.old, change.new)):
            change = later
    return change


def _is_used(change: Change, sentences: Sequence[Sentence]) -> bool:
    """Whether the sentences have the old text, or the amendment's account of it."""
    assert change.target
    return not {change.target, change.target.former, *change.sentences}.isdisjoint(sentences)


def _old_value(c: Comparison, change: Change) -> list[Token]:
    old = change.old_value and change.old_value.value
    for token in c.claim.values:
        if old and token.value and token.value.follows_from(old):
            stated = c.stated(token)
            used = [*c.evidence.core, *c.main.lead_ins, *([stated.sentence] if stated else [])]
            if _is_used(change, used) and not _is_borne_out(c, token, change):
                return [token]
    return []


def _is_borne_out(c: Comparison, token: Token, change: Change) -> bool:
    """Whether the evidence has the same value in force for something that fits the claim at least as well."""
    assert change.target
    assert change.old
    new = change.new_value
    if new and new.value and token.value and token.value.follows_from(new.value):
        return True
    live = [spot for spot in c.matches(token, c.nearby) if _is_live(c, spot)]
    changed = [Spot(change.target, each) for each in tokens_in(change.target.parsed, change.old)]
    is_asked = change.target not in c.evidence.core and presence(token, c.question) == 1
    return is_asked or (bool(live) and c.lead(token, c.best(token, live), c.best(token, changed)) >= 0)


def _is_live(c: Comparison, spot: Spot) -> bool:
    """Not so for a changed value, nor for the 45日 of “45日”修改为“60日”."""
    sentence, token = spot
    changes = [each for each in c.corpus.changes if each.old_value and each.old_value.key == token.key]
    span = sentence.parsed.span(token)
    is_old = any(each.by is sentence or (each.target is sentence and overlap(each.old, span)) for each in changes)
    return not (is_old or c.corpus.flaw(sentence))


def _old_words(c: Comparison, change: Change) -> list[Token]:
    target = change.target
    assert target
    assert change.old
    if change.is_whole and quoted_only_from(c, target, change.old):
        return c.claim.content
    if change.is_whole and target in c.nearby and (borrowed := _values_only_in(c, target)):
        return borrowed
    if not (_is_used(change, [*c.evidence.core, *c.main.lead_ins]) or target in c.evidence.candidates[:1]):
        return []
    old = tokens_in(target.sealed, change.old)
    new = new_wording(change)
    live = [each.parsed for each in c.evidence.whole if not c.corpus.flaw(each) and each not in change.sentences]
    kept = ",".join(each for each in change.by.parsed.text.split(",") if not says("deletes", each))
    only_old = own_words(c.claim, old, [*live, *(new or [ParsedText(kept)])])
    if change.is_whole and target is c.main:
        is_read_with = change.kind == "unclear" and set(change.sentences) & set(c.evidence.core)
        return c.claim.content if only_old or not (is_read_with or _is_repeated(c, target, change)) else []
    parties = {token.key for token in old if token.kind == "party"}
    for clause in c.claim.clauses:
        words = [token for token in clause if token in only_old]
        said = sum(token.bulk for token in old if token.key in {each.key for each in clause})
        is_echo = said >= RESTS_ON * sum(token.bulk for token in old) and parties <= {t.key for t in clause}
        is_denied = any(token.negates for token in clause) and not any(token.negator for token in old)
        is_reassigned = is_echo and parties and new and parties != {each.key for each in new[0].of_kind("party")}
        if not is_denied and (is_reassigned or (words and (is_echo or any(token.value for token in words) or not new))):
            return words or clause
    return []


def _values_only_in(c: Comparison, target: Sentence) -> list[Token]:
    """A claim may rest on a sentence in force, and still take its figure from one that is not."""
    own = (token for token in c.claim.values if not (c.is_asked(token) or token in c.calculated))
    places = {token: c.matches(token, c.nearby) for token in own}
    return [token for token, spots in places.items() if {each.sentence for each in spots} == {target}]


def _is_repeated(c: Comparison, target: Sentence, change: Change) -> bool:
    """Whether new wording that is among the evidence keeps the very clauses that the claim has from the old."""
    used = [each for each in target.parsed.clauses if share_present(each, [c.claim]) >= RESTS_ON]
    texts = [target.parsed.text[each[0].start : each[-1].end] for each in used]
    return bool(texts) and all(any(text in each.text for each in new_wording(change)) for text in texts)


def _early(c: Comparison, change: Change) -> Finding | None:
    if not change.target:
        return None
    has_new_value = change.target in c.evidence.core and change.new_value and presence(change.new_value, c.claim)
    if not (has_new_value or set(change.sentences) & set(c.evidence.core)):
        return None
    old = [change.old_value] if change.old_value else change.target.parsed.values or change.target.parsed.content
    if share_present(old, [c.claim, *c.siblings]) >= RESTS_ON:
        return None
    message = _NOT_YET if (c.corpus.day or today()) < change.effective else _FOR_A_TIME
    return c.finding("amended", c.whole, message, change.by, effective=change.effective, expires=change.expires)
