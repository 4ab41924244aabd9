"""The name of a company, a body or a person must be one that the source has."""

import re
from collections.abc import Iterator

from grounding.verifier.cast import ORGANISATION
from grounding.verifier.comparison import Comparison
from grounding.verifier.language.lexicon import meaning
from grounding.verifier.language.statement import Statement, Token
from grounding.verifier.matching import presence
from grounding.verifier.verdict import Finding
from ingestion.reading.bilingual import Bilingual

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
    verbs = [index for index, token in enumerate(run[:-1]) if token.tag == "v" and len(run) - index > 1]
    text = c.claim.text[run[0].start : run[-1].end]
    sources = {sentence.source for sentence in c.evidence.core}
    if any(text in source.tight.text for source in sources) or text in c.question.text or len(run) == 1:
        return
    known = [
        (sentence, names)
        for sentence in c.nearby
        for names in _organisations(sentence.statement)
        if sentence.statement.text[names[-1].end - 1] == text[-1]
    ]
    spelled = [sentence.statement.text[names[0].start : names[-1].end] for sentence, names in known]
    spelled += [name for source in sources for party in source.cast.parties.values() for name in party.names]
    for start in range(len(run)):
        tail = c.claim.text[run[start].start : run[-1].end]
        if any(_abbreviates(tail, name) for name in spelled):
            break
    else:
        start = len(run) - 1
    left = run[:start]
    if not left or (verbs and verbs[-1] == start - 1 and run[start].tag in _NAME_TAGS):
        return
    c.signal("name_unmatched", 1)
    is_named = left[-1].tag in _NAME_TAGS or any(token.tag == "name" for token in left) or len(left[-1].text) == 1
    if run[start].tag == "name" and run[start].text in spelled and left[-1].tag != "ns":
        return
    if is_named and (left[-1].tag != "v"):
        closest = max(spelled, key=lambda name: len(set(name) & set(text)), default="")
        yield c.finding("name", run, _OTHER if closest else _UNKNOWN, stated=closest)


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
        and not any(re.sub("[ -]", "", token.key.removesuffix("i")) in text for text in texts)
    ]
    whole = re.sub(r"[ -]", "", c.claim.text[run[0].start : run[-1].end])
    is_recombined = len(run) > 1 and any(token.tag == "name" for token in run[:-1])
    if unknown or (is_recombined and not any(whole.removesuffix("s") in text for text in texts)):
        c.signal("name_unmatched", 1)
        yield c.finding("name", run, _UNKNOWN)
