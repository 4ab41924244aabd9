"""The name of a company, a body or a person must be one that the source has."""

import re
from collections.abc import Iterator
from itertools import takewhile

from grounding.verifier.cast import ORGANISATION
from grounding.verifier.comparison import Comparison
from grounding.verifier.language.lexicon import meaning
from grounding.verifier.language.statement import Statement, Token
from grounding.verifier.matching import presence
from grounding.verifier.source import Source
from grounding.verifier.verdict import Finding
from ingestion.reading.bilingual import Bilingual
from ingestion.reading.folding import fold

_UNKNOWN = Bilingual("原文没有“{words}”这一名称：“{passage}”", 'The source has no name "{words}": "{passage}"')
_OTHER = Bilingual("回答写的是“{words}”，原文是“{stated}”。", 'The answer says "{words}"; the source says "{stated}".')
_NAME_TAGS = ("nr", "ns", "nt", "nz", "name")


def check(c: Comparison) -> Iterator[Finding]:
    for tokens in _organisations(c.claim):
        yield from _check_organisation(c, tokens)
    for tokens in _capitalised(c):
        yield from _check_capitalised(c, tokens)


def _organisations(statement: Statement) -> Iterator[list[Token]]:
    """Each run of nouns that ends as an organisation's name does."""
    for clause in statement.clauses:
        run: list[Token] = []
        for index, token in enumerate(clause):
            is_part = token.kind in ("word", "party") and not token.text.isascii()
            is_part = is_part and not (
                token.kind == "party" and token.tag != "name" and not ORGANISATION.search(token.text)
            )
            run = [*run, token] if run and is_part and run[-1].end == token.start else [token] * is_part
            following = clause[index + 1] if index + 1 < len(clause) else None
            goes_on = following and following.start == token.end and ORGANISATION.fullmatch(following.text)
            if run and not goes_on and ORGANISATION.search(statement.text[run[0].start : token.end]):
                yield run
                run = []


def _check_organisation(c: Comparison, run: list[Token]) -> Iterator[Finding]:
    text = c.claim.text[run[0].start : run[-1].end]
    sources = {sentence.source for sentence in c.evidence.core}
    if len(run) == 1 or text in c.question.text or any(text in source.tight.text for source in sources):
        return
    known = [name for source in sources for party in source.cast.parties.values() for name in party.names]
    known += [
        each.statement.written(names[0], names[-1]) for each in c.nearby for names in _organisations(each.statement)
    ]
    folded = [fold(name).text for name in known]
    tails = (c.claim.text[token.start : run[-1].end] for token in run)
    start = next(
        (at for at, tail in enumerate(tails) if any(_abbreviates(tail, name) for name in folded)), len(run) - 1
    )
    # What stands before the longest ending that the source has: part of another name, or just the sentence's verb?
    is_company = "有限" in text[-6:]
    left = list(takewhile(lambda token: is_company or token.tag != "v" or len(token.text) == 1, reversed(run[:start])))[
        :3
    ]
    is_complete = run[start].tag == "name" or any(
        name.startswith(c.claim.text[run[start].start :][:3]) for name in folded
    )
    if not left or (is_complete and left[0].tag != "ns" and (is_company or run[start].tag == "name")):
        return
    c.signal("name_unmatched", 1)
    is_whole_name = any(c.claim.text[run[start].start : run[-1].end] == name for name in folded)
    is_named = any(token.tag in _NAME_TAGS for token in left) and not (is_whole_name and _are_in(left, sources))
    closest = max(known, key=lambda name: len(set(fold(name).text) & set(text)), default="")
    sure = is_named or is_company
    words = run[start - len(left) :]
    yield c.finding("name", words, _OTHER if closest else _UNKNOWN, stated=closest, sure=sure)


def _are_in(tokens: list[Token], sources: set[Source]) -> bool:
    return all(any(token.text in source.tight.text for source in sources) for token in tokens)


def _abbreviates(short: str, name: str) -> bool:
    remaining = iter(name)
    return all(character in remaining for character in short)


def _capitalised(c: Comparison) -> Iterator[list[Token]]:
    run: list[Token] = []
    for token in c.claim.tokens:
        written = c.claim.written(token)
        opens = token is c.claim.tokens[0] or c.claim.text[: token.start].rstrip()[-1:] in ':."'
        is_name = token.kind in ("word", "party") and written.isascii() and written[0].isupper()
        if is_name and opens and not written.isupper() and token.tag != "name":
            following = c.claim.after(token)[:1]
            is_name = bool(following) and c.claim.written(following[0])[0].isupper() and not meaning(token.text)
        if run and not (is_name and token.start <= run[-1].end + 1):
            yield run
            run = []
        run += [token] * is_name
    if run:
        yield run


def _check_capitalised(c: Comparison, run: list[Token]) -> Iterator[Finding]:
    texts = [source.tight.text for source in {sentence.source for sentence in c.evidence.core}]
    unknown = [
        token
        for token in run
        if token.kind == "word"
        and len(token.text) > 1
        and not meaning(token.text)
        and not presence(token, c.question)
        and not any(
            form in text
            for text in texts
            for form in (token.text[:-1], token.key.removesuffix("i"))
            if len(form) > 2 or form == token.text
        )
    ]
    whole = re.sub(r"[ -]", "", c.claim.text[run[0].start : run[-1].end])
    is_recombined = len(run) > 1 and any(token.tag == "name" for token in run[:-1])
    if unknown or (is_recombined and not any(whole.removesuffix("s") in text for text in texts)):
        c.signal("name_unmatched", 1)
        is_gloss = c.claim.text[run[0].start - 1 : run[0].start] == "("
        yield c.finding(
            "name", run, _UNKNOWN, sure=not is_gloss and (c.is_bare or len(run) > 1 or c.closeness(run[0]) >= 0.5)
        )
