"""A cited provision must exist, and must be the one that says it."""

from collections.abc import Iterator, Sequence

from core.bilingual import Bilingual
from core.characters import is_wide
from grounding.memos.checking import thresholds
from grounding.memos.checking.comments import Comment
from grounding.memos.checking.counterparts import Counterparts
from grounding.memos.checking.statements import Span
from grounding.memos.checking.subject import Subject, paragraph_of, passage_of
from grounding.memos.checking.titles import bearers, check_title, is_of_absent_document, named_before, own_title
from grounding.memos.checking.words import says
from grounding.verifier import MemoryCorpus
from grounding.verifier.checks.evidence import parsed_texts_of
from grounding.verifier.checks.word_presence import best_presence, presence
from grounding.verifier.governing.addresses import sentences_at
from grounding.verifier.governing.sentences import Sentence
from grounding.verifier.governing.source import search_terms
from grounding.verifier.language.parsed_text import ParsedText
from grounding.verifier.language.references import Reference

_UNKNOWN_DOCUMENT = Bilingual("“{words}”所属的文件不在核验范围内。", 'The document that has "{words}" is not in scope.')
_NO_PROVISION = Bilingual("所引文件中没有“{words}”。", 'The document cited has no "{words}".')
_IS_ELSEWHERE = Bilingual(
    "所引文件中没有“{words}”，这一内容见于{place}。", 'There is no "{words}". This is in {place}.'
)
_OTHER_PROVISION = Bilingual("这不是“{words}”的内容，而是出自{place}。", 'This is not in "{words}", but in {place}.')
_UNRELATED = Bilingual("“{words}”似与此处所述无关。", '"{words}" seems to be about something else.')


def check(subject: Subject) -> Iterator[Comment]:
    titled: tuple[Span, str] | None = None
    previous: Span | None = None
    for token in subject.parsed.tokens:
        span = subject.parsed.span(token)
        if token.reference is None or subject.is_quoted(span):
            continue
        if token.reference.title and says("same_law", token.reference.title):
            continue  # 符合同法 is no title
        if token.reference.title:
            titled = own_title(subject.text, span, token.reference.title)
            previous = titled[0]
            yield from check_title(subject, *titled)
        elif not _is_of_the_memo(subject.text, span):
            is_titled = previous is not None and says("title_joint", subject.text[previous[1] : span[0]])
            titled, previous = (titled, span) if is_titled else (None, None)
            yield from _check_provision(subject, span, token.reference, titled)


def _is_of_the_memo(text: str, span: Span) -> bool:
    is_part = text[span[1] - 1] in "分节点" and says("own_provision", text[: span[0]])
    return is_part or says("own_provision_after", text[span[1] :])


def _check_provision(
    subject: Subject, span: Span, reference: Reference, titled: tuple[Span, str] | None
) -> Iterator[Comment]:
    named = bearers(subject, titled[1], subject.sources) if titled else named_before(subject, span)
    provisions = [there for source in named or subject.sources if (there := sentences_at(reference, [source]))]
    there = max(provisions, key=lambda each: _fit(subject, each), default=[])
    # After a law that is not there, a bare number may still be of a document that is: its words tell.
    is_repeated = _fit(subject, there) >= max(thresholds.LEAST_SHARED_WORDS, thresholds.CLOSE * subject.words)
    if not named and (titled or (is_of_absent_document(subject, span) and not is_repeated)):
        subject.is_out_of_scope = True
        if not titled:  # a title has had its own comment
            yield subject.comment(span, "unchecked", "reference", _UNKNOWN_DOCUMENT)
        return
    is_history = subject.knows_change and any(each.amended_by for each in there)
    better = [] if is_history else _better_than(subject, span, there, reference)
    if better:
        subject.cited += better
        is_other_document = bool(named) and better[0].source not in named
        blamed = (titled[0][0], span[1]) if titled and is_other_document else span
        message = _OTHER_PROVISION if there else _IS_ELSEWHERE
        yield subject.comment(blamed, "error", "reference", message, better, place=_place(better, is_other_document))
    elif not there and (adding := _added_by_amendment(subject, reference)):
        subject.cited += adding
        subject.borne_out.append((span, adding[0]))
    elif not there:
        yield subject.comment(span, "error" if named else "warning", "reference", _NO_PROVISION)
    elif not is_history and (
        home := _home_of_figures(subject, there, reference) or _fuller_than(subject, there, reference)
    ):
        subject.cited.append(home)
        place = _place([home], home.source is not there[0].source)
        yield subject.comment(span, "warning", "reference", _OTHER_PROVISION, [home], place=place)
    elif not is_history and _is_unrelated(subject, span, there):
        yield subject.comment(span, "warning", "reference", _UNRELATED, there)
    else:
        subject.cited += there
        subject.borne_out.append((span, max(there, key=lambda each: subject.shared([each]))))


def _added_by_amendment(subject: Subject, reference: Reference) -> list[Sentence]:
    changes = (change for change in subject.governing.changes if _refers_to(change.by, reference))
    return [sentence for change in changes if not change.old for sentence in change.sentences]


def _with_amendments(sentences: Sequence[Sentence]) -> list[Sentence]:
    return [*sentences, *(other for each in sentences for other in each.amended_by)]


def _fit(subject: Subject, provision: Sequence[Sentence]) -> float:
    """By its best sentences, since a long provision has many words by chance."""
    best = sorted(_with_amendments(provision), key=lambda each: -subject.shared([each]))[:3]
    return subject.shared(best) if best else 0


def _better_than(subject: Subject, span: Span, there: list[Sentence], reference: Reference) -> list[Sentence]:
    """The sentences of another provision, if the statement clearly repeats those instead."""
    own = _with_amendments(there)
    rivals = [each for each in subject.candidates[: thresholds.RIVAL_SENTENCES] if not each.is_heading]
    best = max(rivals, key=lambda each: subject.shared([each]), default=None)
    if best is None or best in own or _refers_to(best, reference):
        return []
    others = [best, *(each for each in rivals if each is not best and each.chunk is best.chunk and each not in own)]
    shared, fit = subject.shared(others), _fit(subject, there)
    is_clear = shared >= max(thresholds.LEAST_SHARED_WORDS, thresholds.OTHER_PROVISION_SHARE * subject.words)
    leads = shared >= max(fit + thresholds.OTHER_PROVISION_LEAD, fit * thresholds.OTHER_PROVISION_RATIO)
    # In 第五条列举的违约事件 a provision is cited for the next few words, and not for the whole statement.
    near, share = subject.closeness(span, own)
    is_for_phrase = says("cited_for_phrase", subject.text[span[1] :]) and near >= thresholds.LEAST_SHARED_IF_CITED
    is_for_clause = near >= thresholds.LEAST_SHARED_WORDS and share > subject.closeness(span, others)[1]
    return others if is_clear and leads and not (is_for_phrase or is_for_clause) else []


def _home_of_figures(subject: Subject, there: list[Sentence], reference: Reference) -> Sentence | None:
    """Another provision's sentence, if a terse statement's figure belongs there and none belongs in the one cited."""
    own = _with_amendments(there)
    if any(presence(figure, each.parsed) for figure in subject.parsed.values for each in own):
        return None
    ranked = [Counterparts(subject, each, each.value).ranked for each in subject.parsed.values if each.value]
    best = max((each[0] for each in ranked if each), key=lambda each: each.weight, default=None)
    if best is None or best.weight < thresholds.COUNTERPART or _refers_to(home := best.spot.sentence, reference):
        return None
    cited = (each for found in ranked for each in found if each.spot.sentence in own)
    is_open = any(each.weight >= thresholds.AGREEING_SHARE * best.weight for each in cited)
    is_closer = subject.shared([home]) > _fit(subject, there)
    return home if is_closer and not is_open and home.source in subject.sources else None


def _fuller_than(subject: Subject, there: list[Sentence], reference: Reference) -> Sentence | None:
    """A sentence of the same document, if its paragraph has telling words of the statement that the cited one lacks.

    Neighbouring provisions share most of their words, and one that is rare in the document may be all that differs.
    """
    if any(_refers_to(each, reference) for each in subject.candidates[:1]):
        return None
    source = there[0].source
    parsed = ParsedText(subject.text, names=source.parties)
    words = {each.key: each for each in parsed.content if not says("attributes", each.text)}.values()
    # A law has every usual period somewhere, so there a figure that is out of place is more likely the error.
    weights = {
        each: source in subject.contracts if each.value else each.bulk * source.rarity(each.text) for each in words
    }

    def weight(sentences: Sequence[Sentence]) -> float:
        texts = parsed_texts_of(sentences)
        return sum(weights[each] for each in weights if best_presence(each, texts) == 1)

    found = MemoryCorpus([source]).search(dict.fromkeys(search_terms(parsed.text), 1.0), thresholds.RIVAL_SENTENCES)
    rivals = {each: weight(paragraph_of(each)) for each in found if each not in there and not each.is_heading}
    best = max(rivals, key=rivals.__getitem__, default=None)
    is_fuller = best and rivals[best] >= weight(_with_amendments(there)) + thresholds.RARE_WORDS_LEAD
    return best if best and is_fuller and not _refers_to(best, reference) else None


def _refers_to(sentence: Sentence, reference: Reference) -> bool:
    """The source may itself refer to the provision, and the memo repeat that."""
    cited = (token.reference for each in (*paragraph_of(sentence), *sentence.context) for token in each.parsed.tokens)
    return any(each and each.steps and each.steps[0].number == reference.steps[0].number for each in cited)


def _is_unrelated(subject: Subject, span: Span, there: list[Sentence]) -> bool:
    is_doubted = bool(subject.findings(["reference"], span))
    is_long = subject.words > thresholds.LEAST_SHARED_WORDS and is_wide(subject.text) == is_wide(there[0].written)
    return is_doubted and is_long and _fit(subject, there) < thresholds.UNRELATED_SHARE * subject.words


def _place(sentences: list[Sentence], with_title: bool) -> str:
    passage = passage_of(sentences)
    return f"{passage.title} {passage.place}".strip() if with_title or not passage.place else passage.place
