"""The name of a company, a body or a person must be one that the source has."""

from collections.abc import Iterator
from itertools import groupby, pairwise, takewhile

from core.bilingual import Bilingual
from core.folding import fold
from grounding.verifier.checks.comparison import DIFFERS, Comparison
from grounding.verifier.checks.word_presence import presence
from grounding.verifier.governing.addresses import abbreviates
from grounding.verifier.governing.parties import ORGANISATION
from grounding.verifier.governing.source import Source, search_terms
from grounding.verifier.language.lexicon import meaning
from grounding.verifier.language.parsed_text import ParsedText
from grounding.verifier.language.tokens import Token
from grounding.verifier.thresholds import (
    CLOSE_FOR_PLAIN_SWAP,
    CLOSE_FOR_SAME_ACT,
    COMPANY_SUFFIX_CHARACTERS,
    MOST_EXTRA_NAME_WORDS,
    NAME_OPENING_CHARACTERS,
)
from grounding.verifier.verdict import Finding

_UNKNOWN = Bilingual("原文没有“{words}”这一名称：“{passage}”", 'The source has no name "{words}": "{passage}"')
_NAME_TAGS = ("nr", "ns", "nt", "nz", "name")


def check(c: Comparison) -> Iterator[Finding]:
    sources = {sentence.source for sentence in c.evidence.core}
    for run in _organisations(c.claim):
        text = _text(c.claim, run)
        if len(run) > 1 and text not in c.question.text and not _is_in(text, sources):
            yield from _check_organisation(c, run, sources)
    for run in _capitalised(c.claim) if c.claim.raw != c.claim.raw.lower() else ():
        yield from _check_capitalised(c, run, sources)


def _text(parsed: ParsedText, run: list[Token]) -> str:
    return parsed.text[run[0].start : run[-1].end]


def _is_in(text: str, sources: set[Source]) -> bool:
    return any(fold(text, tight=True).text in source.tight.text for source in sources)


def _organisations(parsed: ParsedText) -> Iterator[list[Token]]:
    """Each run of words that ends as an organisation's name does."""
    ends = {match.end() for match in ORGANISATION.finditer(parsed.text)}
    starts = {match.start() for match in ORGANISATION.finditer(parsed.text)}
    run: list[Token] = []
    for token in parsed.content if ends else ():
        is_role = token.kind == "party" and token.tag != "name" and token.end not in ends
        if is_role or token.kind not in ("word", "party") or token.text.isascii():
            run = []
            continue
        run = [*run, token] if run and run[-1].end == token.start else [token]
        if token.end in ends and token.end not in starts:
            yield run
            run = []


def _check_organisation(c: Comparison, run: list[Token], sources: set[Source]) -> Iterator[Finding]:
    written = [name for source in sources for party in source.parties.by_key.values() for name in party.names]
    written += [each.parsed.written(name[0], name[-1]) for each in c.nearby for name in _organisations(each.parsed)]
    known = {fold(name).text: name for name in written}
    endings = [_text(c.claim, run[at:]) for at in range(len(run))]
    start = next(
        (at for at, ending in enumerate(endings) if any(abbreviates(ending, name) for name in known)), len(run) - 1
    )
    # The words before the longest known ending are either part of another name, or only the sentence's verb.
    is_company = "有限" in endings[0][-COMPANY_SUFFIX_CHARACTERS:]
    earlier = takewhile(lambda token: is_company or token.tag != "v" or len(token.text) == 1, reversed(run[:start]))
    extra = list(earlier)[:MOST_EXTRA_NAME_WORDS]
    openings = {name[:NAME_OPENING_CHARACTERS] for name in known}
    is_complete = run[start].tag == "name" or (is_company and endings[start][:NAME_OPENING_CHARACTERS] in openings)
    if not extra or (is_complete and extra[0].tag != "ns"):
        return
    is_described = endings[start] in known and all(_is_in(token.text, sources) for token in extra)
    is_other_body = not _is_in(extra[0].text, sources) and extra[0].bulk == 1 and run[-1].text in ("部门", "委员会")
    sure = (
        is_company
        or (is_other_body and c.closeness(run[-1]) >= CLOSE_FOR_SAME_ACT)
        or (any(token.tag in _NAME_TAGS for token in extra) and not is_described)
    )
    closest = known.get(max(known, key=lambda name: len(set(name) & set(endings[0])), default=""), "")
    yield c.finding("name", run[start - len(extra) :], DIFFERS if closest else _UNKNOWN, stated=closest, sure=sure)


def _capitalised(parsed: ParsedText) -> Iterator[list[Token]]:
    """Each run of capitalised words, other than one that only opens a sentence."""
    for clause in parsed.clauses:
        for is_name, tokens in groupby(clause, lambda token: _is_capitalised(parsed, token)):
            run = list(tokens)
            opens = parsed.text[: run[0].start].rstrip()[-1:] in ':."'
            is_ordinary = run[0].tag != "name" and not parsed.written(run[0]).isupper()
            if opens and is_ordinary and len(parsed.content) > 1 and (len(run) == 1 or meaning(run[0].text)):
                run = run[1:]
            if is_name and run:
                yield run


def _is_capitalised(parsed: ParsedText, token: Token) -> bool:
    return token.kind in ("word", "party") and token.text.isascii() and parsed.written(token)[0].isupper()


def _check_capitalised(c: Comparison, run: list[Token], sources: set[Source]) -> Iterator[Finding]:
    words = [
        token for token in run if token.kind == "word" and not meaning(token.text) and not presence(token, c.question)
    ]
    unknown = [
        token
        for token in words
        if c.found[token] < 1 and not any(search_terms(token.text) <= each.postings.keys() for each in sources)
    ]
    # "Alder Holdings" is not Alder Components, though the source may have both words.
    is_recombined = any(one.tag == "name" and other.start == one.end + 1 for one, other in pairwise(run))
    if unknown or (is_recombined and not _is_in(_text(c.claim, run).removesuffix("s"), sources)):
        is_gloss = c.claim.text[: run[0].start].endswith("(")
        is_word = len(c.claim.content) == 1 and not c.asks("name")
        sure = not (is_gloss or is_word) and (c.is_bare or len(run) > 1 or c.closeness(run[0]) >= CLOSE_FOR_PLAIN_SWAP)
        yield c.finding("name", run, _UNKNOWN, sure=sure)
