"""One claim rests on one document, on text that has been confirmed, and on a point that no other disputes."""

from collections.abc import Iterator

from core.bilingual import Bilingual
from core.folding import fold
from grounding.verifier.checks.comparison import Comparison
from grounding.verifier.checks.evidence import parsed_texts_of, support
from grounding.verifier.checks.governed.reliance import name_of
from grounding.verifier.checks.rules.terms import LOOK_ALIKES
from grounding.verifier.checks.word_presence import Spot, best_presence, presence
from grounding.verifier.governing.addresses import has_title
from grounding.verifier.governing.sentences import Sentence
from grounding.verifier.governing.source import Source, search_terms
from grounding.verifier.language.tokens import Token
from grounding.verifier.thresholds import SAME_POINT_AFFINITY, SAME_POINT_ONE_IN, SAME_POINT_SHARE, WORD_IS_PRESENT
from grounding.verifier.verdict import Finding

_STITCHED = Bilingual(
    "“{words}”由《{first}》和《{second}》拼接而成，没有一份文件这样说。",
    '"{words}" is put together from {first} and {second}. No one document says it.',
)
_DISAGREE = Bilingual(
    "《{first}》写的是“{words}”，《{second}》写的是“{stated}”，问题和回答都没有说明指哪一份。",
    '{first} says "{words}" and {second} says "{stated}". Neither the question nor the answer says which is meant.',
)
_DOUBTFUL = Bilingual(
    "“{words}”的依据识别存疑或带有修订，须先由管理员核实：“{passage}”",
    '"{words}" rests on doubtful or revised text, which an admin must first confirm: "{passage}"',
)


def check(c: Comparison) -> Iterator[Finding]:
    for sentence in dict.fromkeys(other for each in c.evidence.core for other in (each, *each.lead_ins)):
        marks = (mark for mark in sentence.source.reading.marks if mark.kind != "ocr")
        if any(mark.start <= sentence.end and sentence.start <= mark.end for mark in marks):
            yield c.finding("doubtful_source", c.whole, _DOUBTFUL, sentence)
    if len(c.corpus.sources) > 1:
        yield from _check_stitching(c)
        yield from _check_agreement(c)


def _check_stitching(c: Comparison) -> Iterator[Finding]:
    main = c.main.source
    own = [sentence for sentence in c.nearby if sentence.source is main]
    for sentence in c.evidence.core[1:]:
        other = sentence.source
        if (
            _is_one_matter(c, main, other)
            or _are_related(main, other)
            or (_is_named(c, main, other) and _is_named(c, other, main))
        ):
            continue
        if c.corpus.selection.groups and (main.profile.kind == "law") != (other.profile.kind == "law"):
            continue
        c.signal("stitched", 1)
        if support(c.claim, [*own, sentence]) - support(c.claim, own) >= 1:
            yield c.finding("stitching", c.whole, _STITCHED, sentence, first=name_of(main), second=name_of(other))
            return


def _is_one_matter(c: Comparison, first: Source, second: Source) -> bool:
    return c.corpus.matter_of(first) is c.corpus.matter_of(second)


def _has_too(source: Source, sentence: Sentence) -> bool:
    """Two copies of one law agree, whatever else each says nearby."""
    return fold(sentence.written, tight=True).text in source.tight.text


def _are_related(first: Source, second: Source) -> bool:
    """Parts of one law, or a document and one that it names, such as a contract and its rider."""
    if first.reading.title and first.reading.title == second.reading.title:
        return _parties(first) == _parties(second)
    return any(
        (f"《{title}》" in one.tight.text or (title.endswith(("法", "法典")) and title in one.tight.text))
        or any(title in own for own in one.titles)
        for one, two in ((first, second), (second, first))
        for title in two.titles
        if len(title) > 2
    )


def _parties(source: Source) -> set[str]:
    return {name for party in source.parties.by_key.values() for name in party.names}


def _is_named(c: Comparison, source: Source, other: Source) -> bool:
    """Whether the question or the answer has a word of the source's title or parties that the other's lack."""
    text = fold(f"{c.question.raw}|{c.answer}").text
    if any(
        each.reference.title and has_title(source, each.reference.title) and not has_title(other, each.reference.title)
        for each in c.written.cited
    ):
        return True
    own, others = (
        search_terms(fold("|".join([each.reading.title, each.name, *_parties(each)])).text) for each in (source, other)
    )
    return bool({term for term in own - others if len(term) > 1} & search_terms(text))


def _check_agreement(c: Comparison) -> Iterator[Finding]:
    main = c.main.source
    elsewhere = [each for each in c.evidence.candidates if _may_dispute(c, each)]
    for token, same, spot in _disputes(c, elsewhere):
        other = spot.sentence.source
        cites_only = same.sentence.chunk.article != spot.sentence.chunk.article and any(
            each.reference.steps for each in c.written.cited
        )
        if _is_same_point(c, token, same, spot) and not cites_only and not _is_named(c, main, other):
            yield c.finding("disagreement", [token], _DISAGREE, spot, first=name_of(main), second=name_of(other))
            return


def _may_dispute(c: Comparison, other: Sentence) -> bool:
    """A law does not dispute a contract's own term, nor a contract the law, nor anything a court's finding."""
    governing, main = c.corpus, c.main.source
    is_law = [each.profile.kind == "law" for each in (main, other.source)]
    is_open = is_law[0] == is_law[1] or not (governing.selection.groups or governing.asked.laws or is_law[0])
    is_apart = not _is_one_matter(c, main, other.source) and not _has_too(other.source, c.main)
    is_report = "judgment" in (main.profile.kind, other.source.profile.kind)
    return is_open and is_apart and not (is_report or governing.flaw(other))


def _disputes(c: Comparison, elsewhere: list[Sentence]) -> Iterator[tuple[Token, Spot, Spot]]:
    """Each value or look-alike term of the claim, with its own place and a place where another document differs."""
    for token in c.claim.content:
        if not (token.value or token.key in LOOK_ALIKES) or not (same := c.stated(token) or c.aligned(token)):
            continue
        for sentence in elsewhere:
            if presence(token, sentence.parsed) < 1:
                others = LOOK_ALIKES.get(token.key, set()) - c.claim.keys
                rivals = (
                    each
                    for each in sentence.parsed.content
                    if each.key in others or (token.value and token.value.rivals(each.value))
                )
                yield from ((token, same, Spot(sentence, each)) for each in rivals)


def _is_same_point(c: Comparison, token: Token, same: Spot, other: Spot) -> bool:
    """A word of the claim or question that only its own evidence has tells two provisions apart."""
    words = [each for each in c.around(token).words if each.kind == "word"]
    mine, theirs = parsed_texts_of([same.sentence]), parsed_texts_of([other.sentence])
    differs = sum(best_presence(each, mine) == 1 and best_presence(each, theirs) < WORD_IS_PRESENT for each in words)
    # What a question asks about, such as 退租, tells them apart however much else they share.
    asked = [each for each in c.question.of_kind("word") if each.bulk == 1 and each.key in same.parsed.keys]
    if any(best_presence(each, theirs) < WORD_IS_PRESENT for each in asked):
        return False
    return differs <= (len(words) // SAME_POINT_ONE_IN if token.value else 0) and c.affinity(token, other) >= max(
        SAME_POINT_AFFINITY, SAME_POINT_SHARE * c.affinity(token, same)
    )
