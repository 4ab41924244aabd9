"""Which document a citation is to, and whether a cited law is there and in force."""

from collections.abc import Iterator, Sequence

from core.bilingual import Bilingual
from core.folding import fold
from grounding.memos.checking.comments import Comment
from grounding.memos.checking.statements import Span, last_title
from grounding.memos.checking.subject import Subject
from grounding.memos.checking.words import phrasing, says
from grounding.verifier import Source
from grounding.verifier.governing.addresses import has_title
from grounding.verifier.governing.sentences import Sentence
from grounding.verifier.governing.source import short_title

MISSING_LAW = "missing_law"
_ENDING = 3000  # characters of a law

_REPEALED = Bilingual("{words}已被废止。", "{words} has been repealed.")
_NO_LAW = Bilingual(
    "所查文件中没有{words}，其条文和效力均未能核验。",
    "{words} is not among the documents, so neither its text nor its force was checked.",
)
_NO_DOCUMENT = Bilingual("所查文件中没有{words}。", "{words} is not among the documents.")


def bearers(subject: Subject, title: str, sources: Sequence[Source]) -> list[Source]:
    titles = [title, *(whole for alias, whole in subject.memo.aliases.items() if fold(alias).text == title)]
    return [source for source in sources if any(has_title(source, each) for each in titles)]


def own_title(text: str, span: Span, title: str) -> tuple[Span, str]:
    """With no marks around it, a title takes in the words before it: 法院应当依照民法典."""
    lead = phrasing("before_title").match(text, *span)
    return ((lead.end(), span[1]), title[len(lead[0]) :]) if lead else (span, title)


def _is_in_corpus(subject: Subject, title: str) -> bool:
    """A contract may be there without governing this statement."""
    profiles = subject.corpus.library.profiles.values()
    return bool(bearers(subject, title, subject.sources)) or any(
        short_title(title) == short_title(profile.title) for profile in profiles
    )


def check_title(subject: Subject, span: Span, title: str) -> Iterator[Comment]:
    is_law = says("law_title", title)
    is_there = _is_in_corpus(subject, title)
    subject.is_out_of_scope = not is_there and (is_law or says("attributes", subject.text[span[1] :]))
    repeal = _repeal_of(title, subject.sources) if is_law else None
    if repeal and not subject.knows_change:
        subject.is_out_of_scope = True
        yield subject.comment(span, "error", "repealed", _REPEALED, [repeal])
    elif not is_there and is_law and not repeal:
        yield subject.comment(span, "warning", MISSING_LAW, _NO_LAW)
    elif not is_there and not any(fold(title, tight=True).text in each.tight.text for each in subject.sources):
        yield subject.comment(span, "unchecked", "reference", _NO_DOCUMENT)


def _repeal_of(title: str, sources: Sequence[Source]) -> Sentence | None:
    """A law's last articles list those that it repeals. A new version repeals its own name, and is no such case."""
    wanted = short_title(title)
    for source in (each for each in sources if not has_title(each, title)):
        for match in phrasing("repeal").finditer(source.reading.text, max(0, len(source.reading.text) - _ENDING)):
            for sentence in source.overlapping(*match.span()):
                named = (token.reference.title for token in sentence.parsed.tokens if token.reference)
                if wanted in map(short_title, named):
                    return sentence
    return None


def named_before(subject: Subject, span: Span) -> list[Source]:
    """The document whose name, with no marks around it, runs straight into the reference: 民法典, 该法, 补充协议."""
    before = subject.text[: span[0]]
    if says("same_law", before):
        return bearers(subject, _title_in_force(subject, span), subject.sources)
    matters = {each: subject.governing.matter_of(each) for each in subject.sources}
    if named := phrasing("the_amendment").search(before):
        amendments = [each for each, matter in matters.items() if each.key != matter.key]
        numbered = [each for each in amendments if named["number"] and named["number"] in each.reading.title[-4:]]
        return numbered or amendments
    if says("the_contract", before):
        return [each for each, matter in matters.items() if not matter.is_general]
    folded = fold(before).text.rstrip(" 的")
    laws = [(title, each) for each in subject.sources for title in each.titles if says("law_title", title)]
    return [source for title, source in laws if folded.endswith(title)]


def _title_in_force(subject: Subject, span: Span) -> str:
    parsed = subject.parsed
    titles = [each.reference.title for each in parsed.tokens if each.reference and parsed.span(each)[1] <= span[0]]
    return last_title(titles) or subject.statement.title


def is_of_absent_document(subject: Subject, span: Span) -> bool:
    before = subject.text[: span[0]]
    if kind := phrasing("other_document").search(before):
        return not any(fold(kind[0]).text.strip() in title for each in subject.sources for title in each.titles)
    title = _title_in_force(subject, span)
    is_near = says("same_law", before) or short_title(title) in fold(subject.statement.before + before).text
    is_law = says("law_title", title) and not says("the_contract", before)
    return is_near and is_law and not _is_in_corpus(subject, title)
