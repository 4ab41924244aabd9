"""An option that was not chosen, a blank and an allegation prove nothing as the document's own statement."""

import re
from collections.abc import Iterator

from core.bilingual import Bilingual
from core.folding import fold
from grounding.verifier.checks.comparison import Comparison, excerpt
from grounding.verifier.checks.governed.reliance import own_words, quoted_only_from, tokens_in
from grounding.verifier.checks.word_presence import share_present
from grounding.verifier.governing.changes import overlap
from grounding.verifier.governing.phrasing import phrasing, says
from grounding.verifier.governing.sentences import Sentence
from grounding.verifier.governing.voice import Void
from grounding.verifier.language.parsed_text import ParsedText
from grounding.verifier.language.tokens import Token
from grounding.verifier.thresholds import COPIED_SHARE, LEAST_COPIED_WORDS, NEAR_CANDIDATES, RESTS_ON
from grounding.verifier.verdict import Finding

_MESSAGES = {
    "unselected": Bilingual(
        "“{words}”依据的选项“{void}”未被选定。原文是：“{passage}”",
        '"{words}" rests on the option "{void}", which was not chosen. The source says: "{passage}"',
    ),
    "blank": Bilingual(
        "“{words}”依据的“{void}”留有空白，未经填写。", '"{words}" rests on "{void}", which is left blank.'
    ),
    "allegation": Bilingual(
        "“{words}”依据的“{void}”只是文中转述的主张或观点，不是文件自身的认定。",
        '"{words}" rests on "{void}", which the document only reports as a claim or a view. It is not its finding.',
    ),
}


def check(c: Comparison) -> Iterator[Finding]:
    for void in _voids_near(c):
        stretch = tokens_in(void.sentence.sealed, void.span)
        words = _taken(c, void, stretch)
        words = _outside_ticked_quotations(c, words) if void.kind == "unselected" else words
        if words and not _is_said_so(c, void, words):
            yield c.finding(
                void.kind,
                c.whole,
                _MESSAGES[void.kind],
                void.instead or _ruling(c, void),
                final=_is_plain(c, void, stretch),
                void=excerpt(void.sentence.source.reading.text[slice(*void.span)]),
            )
            return


def _is_plain(c: Comparison, void: Void, stretch: list[Token]) -> bool:
    """Whether the claim follows the void too closely to have come from anywhere else."""
    if void.kind == "unselected" and says("may_rule_out", c.claim.text):
        return False
    is_long = len(c.claim.content) >= LEAST_COPIED_WORDS or bool(c.claim.values)
    is_within = is_long and share_present(c.claim.content, [void.sentence.sealed]) >= COPIED_SHARE
    return is_within or share_present(stretch, [c.claim]) >= RESTS_ON


def _voids_near(c: Comparison) -> list[Void]:
    """Those of the evidence, and the options beside it: a claim may add one to the option that was chosen."""
    near = [*c.evidence.core, *c.evidence.candidates[:NEAR_CANDIDATES]]
    return [
        void
        for source in dict.fromkeys(each.source for each in near)
        for sentence, voids in source.voids.items()
        for void in voids
        if sentence in near or (void.kind != "allegation" and any(map(sentence.shares_provision, c.evidence.core)))
    ]


def _taken(c: Comparison, void: Void, stretch: list[Token]) -> list[Token]:
    """The words that the claim can have only from the void."""
    words = own_words(c.claim, stretch, _sound(c, void))
    if void.kind != "blank" and (
        quoted_only_from(c, void.sentence, void.span) or (void.is_whole and void.sentence is c.main)
    ):
        return words or c.claim.content
    if void.kind == "unselected" and (named := _named_option(c, void)):
        return named
    if void.kind == "unselected":
        distinct = [token for token in stretch if not any(token.key in each.keys for each in _sound(c, void))]
        return words if share_present(distinct, [c.claim]) >= RESTS_ON or any(t.value for t in words) else []
    if void.kind == "blank":
        return words if share_present(_beside_blank(void, stretch), [c.claim]) >= RESTS_ON else []
    is_all_there = sum(token.key in {each.key for each in stretch} for token in c.claim.content) >= RESTS_ON * len(
        c.claim.content
    )
    return words if any(token.value for token in words) or is_all_there else []


def _beside_blank(void: Void, stretch: list[Token]) -> list[Token]:
    """The words of its clause, without those of a placeholder."""
    blanks = [each.span() for each in phrasing("blank").finditer(void.sentence.source.reading.text, *void.span)]
    words = [token for token in stretch if token.kind == "word" and not phrasing("beside_filler").fullmatch(token.text)]
    return [t for t in words if not any(overlap(void.sentence.sealed.span(t), each) for each in blanks)] or words


def _outside_ticked_quotations(c: Comparison, words: list[Token]) -> list[Token]:
    """A true quotation that shows which box is ticked asserts none of the other options."""
    shown = [span for span, places in c.quotations.items() if places and says("ticked", c.answer[slice(*span)])]
    shown = [span for span in shown if says("unticked", c.answer[slice(*span)])]
    return [token for token in words if not any(overlap(c.claim.span(token), span) for span in shown)]


def _named_option(c: Comparison, void: Void) -> list[Token]:
    """The option's own name, where one character may be all that tells it from the chosen one: 无固定期限."""
    text = fold(void.sentence.source.reading.text[slice(*void.span)]).text
    name = phrasing("option_name").search(text)
    named = re.compile(f"(?<![不无非]){re.escape(name[0])}") if name else None
    if not named or any(named.search(each.text) for each in _sound(c, void)):
        return []
    places = [found.span() for found in named.finditer(c.claim.text)]
    return [token for token in c.claim.tokens if any(start <= token.start < end for start, end in places)]


def _sound(c: Comparison, void: Void) -> list[ParsedText]:
    """The evidence and what stands beside it, without their voids."""
    is_asked = c.corpus.selection.is_by_name
    # What the law says of a kind of term does not show that this contract has one.
    evidence = [
        each
        for each in c.evidence.whole
        if not (is_asked and each.source.profile.kind == "law" and not c.written.cited)
    ]
    sentences = dict.fromkeys([*evidence, *filter(None, [void.instead])])
    return [_without_voids(each) for each in sentences if not c.corpus.flaw(each)]


def _without_voids(sentence: Sentence) -> ParsedText:
    voids = [each.span for each in sentence.source.voids.get(sentence, ()) if each.kind != "unselected"]
    parsed = sentence.parsed
    if not voids:
        return parsed
    pairs = zip(parsed.raw, parsed.positions, strict=True)
    kept = "".join(character for character, at in pairs if not any(start <= at < end for start, end in voids))
    return ParsedText(kept, None, sentence.source.parties)


def _is_said_so(c: Comparison, void: Void, words: list[Token]) -> bool:
    text = c.claim.text
    clause = c.claim.clauses[words[0].clause]
    # 没有竞业限制 denies the option, but 不得任职 repeats it.
    denials = [text[each.start : each.end + 1] for each in clause if each.negates]
    is_denied = any(each not in void.sentence.sealed.text for each in denials) and not _is_negative(void)
    if void.kind == "allegation":
        frame = c.answer[c.written.start : c.written.end].lower()
        is_asked = says("says_alleged", c.question.text) and not says("asks_ruling", c.question.text)
        is_ruled = says("says_ruled", frame) and not says("says_rejected", frame)
        return is_asked or says("says_rejected", text) or (says("says_alleged", frame) and not is_ruled)
    if void.kind == "blank":
        return says("says_blank", c.corpus.answer) or is_denied
    return says("says_unselected", text) or says("says_blank", text) or is_denied or says("lists_options", text)


def _is_negative(void: Void) -> bool:
    """Whether it forbids or excuses, so that a negative claim may just be rewording it."""
    sealed = void.sentence.sealed
    return any(each.negates and overlap(sealed.span(each), void.span) for each in sealed.of_kind("force"))


def _ruling(c: Comparison, void: Void) -> Sentence:
    """What the document itself says on the point, where it says anything."""
    own = (each for each in c.evidence.candidates if each.source is void.sentence.source and not each.only_names)
    sound = (each for each in own if each not in each.source.voids)
    return next(sound, void.sentence) if void.kind == "allegation" else void.sentence
