"""A cited law and article must exist, and must be the one that says it."""

from collections.abc import Iterator

from core.bilingual import Bilingual
from core.folding import fold
from grounding.verifier.answer.claims import Cited
from grounding.verifier.checks.comparison import Comparison
from grounding.verifier.checks.evidence import support
from grounding.verifier.governing.addresses import bearing, has_title, is_at, sentences_at
from grounding.verifier.governing.sentences import Sentence
from grounding.verifier.governing.source import short_title
from grounding.verifier.language.references import Reference
from grounding.verifier.thresholds import CITED_SENTENCES, CITED_SUPPORT_GAP, OTHER_REFERENCE_LEAD
from grounding.verifier.verdict import Finding

_NO_LAW = Bilingual("所查文件中没有{words}。", "{words} is not among the documents in scope.")
_OTHER_LAW = Bilingual(
    "这不是{words}的内容，而是出自《{title}》：“{passage}”", 'This is not from {words}, but from {title}: "{passage}"'
)
_NO_ARTICLE = Bilingual("所查文件中没有“{words}”。", 'The documents in scope have no "{words}".')
_OTHER_ARTICLE = Bilingual(
    "这不是“{words}”的内容，而是出自{label}：“{passage}”", 'This is not in "{words}", but in {label}: "{passage}"'
)
_OTHER_REFERENCE = Bilingual(
    "回答写的是“{words}”，原文援引的是“{stated}”：“{passage}”",
    'The answer says "{words}"; the source refers to "{stated}": "{passage}"',
)


def check(c: Comparison) -> Iterator[Finding]:
    inside = [(Cited(token.reference, c.claim.span(token)), token) for token in c.claim.tokens if token.reference]
    cited = [*c.written.cited, *(each for each, _ in inside)]
    c.signal("cites", bool(cited))
    for each in c.written.cited:
        yield from _check_title(c, each) if each.reference.title else _check_article(c, each, cited)
    for each, token in inside:
        if each.reference.title:
            yield from _check_title(c, each)
            continue
        # 第一款 is also "the first model", in a text that has no paragraphs to cite.
        if each.reference.steps[0].level in ("paragraph", "item") and not any(
            source.numbered for source in c.corpus.sources
        ):
            continue
        # The source may itself refer to another provision, and the claim repeat that.
        spots = c.spots(lambda other: other.reference and other.reference.steps)
        same = c.best(token, [spot for spot in spots if _is_same(each.reference, spot.token.reference)])
        rival = c.best(token, [spot for spot in spots if spot.token.key not in c.claim.keys])
        is_own = any(is_at(sentence, each.reference) for sentence in c.evidence.whole)
        if rival and same and not is_own and c.lead(token, rival, same) > OTHER_REFERENCE_LEAD:
            yield c.finding("reference", each.span, _OTHER_REFERENCE, rival, replace=True)
        elif same is None:
            yield from _check_article(c, each, cited)


def _is_same(mine: Reference, theirs: Reference | None) -> bool:
    return theirs is not None and f"{theirs.key}.".startswith(f"{mine.key}.")


def _check_title(c: Comparison, cited: Cited) -> Iterator[Finding]:
    title = cited.reference.title
    if not c.evidence.core:
        if not any(has_title(source, title) for source in c.corpus.sources):
            yield c.finding("reference", cited.span, _NO_LAW)
        return
    sources = {sentence.source for sentence in c.evidence.whole}
    is_mentioned = any(_mentions(sentence, short_title(title)) for sentence in c.evidence.whole)
    if is_mentioned or any(has_title(source, title) for source in sources):
        return
    main = c.main.source
    if any(has_title(source, title) for source in c.corpus.sources):
        yield c.finding("reference", cited.span, _OTHER_LAW, title=main.reading.title or main.name)
    elif cited in c.written.cited or not any(
        fold(title, tight=True).text in each.tight.text for each in c.corpus.sources
    ):
        yield c.finding("reference", cited.span, _NO_LAW)


def _mentions(sentence: Sentence, title: str) -> bool:
    """A heading must be the very title, since 劳动合同法 contains 合同法."""
    return short_title(sentence.written) == title if sentence.is_heading else title in sentence.parsed.text


def _check_article(c: Comparison, cited: Cited, everything: list[Cited]) -> Iterator[Finding]:
    reference = cited.reference
    there = sentences_at(reference, bearing(c.corpus.sources, [each.reference for each in everything]))
    core = c.evidence.core
    if any(sentence in there for sentence in core) or (there and not core):
        return
    refers = c.spots(lambda token: _is_same(reference, token.reference))
    if refers:
        return
    if not there:
        yield c.finding("reference", cited.span, _NO_ARTICLE)
        return
    is_one_of_several = sum(bool(each.reference.steps) for each in everything) > 1
    if is_one_of_several and (set(there) & set(c.evidence.whole) or c.siblings):
        return
    if support(c.claim, there[:CITED_SENTENCES]) < support(c.claim, core) - CITED_SUPPORT_GAP or not set(there) & set(
        c.evidence.whole
    ):
        yield c.finding("reference", cited.span, _OTHER_ARTICLE, label=_label(core[0]))


def _label(sentence: Sentence) -> str:
    path, article = sentence.chunk.path, sentence.chunk.article
    return " ".join(path[path.index(article) :] if article in path else path[-1:]) or sentence.source.name
