"""A claim may reword its source, but may not bring in things that the source never mentions."""

from collections.abc import Iterator
from itertools import groupby

from grounding.verifier.comparison import Comparison
from grounding.verifier.language.lexicon import meaning
from grounding.verifier.language.statement import Token
from grounding.verifier.matching import Spot, best_presence, bulk, presence, share_present
from grounding.verifier.verdict import Finding
from ingestion.reading.bilingual import Bilingual

_ADDED = Bilingual(
    "原文没有提到“{words}”。最接近的是：“{passage}”",
    'The source does not mention "{words}". The closest it has is: "{passage}"',
)
_REPLACED = Bilingual(
    "原文从未使用“{words}”，此处写的是“{stated}”：“{passage}”",
    'The source never says "{words}". Here it says "{stated}": "{passage}"',
)


def check(c: Comparison) -> Iterator[Finding]:
    content = c.claim.content
    if not content:
        return
    nearby = [sentence.statement for sentence in c.nearby]
    known = {
        token: found if found == 1 else max(found, presence(token, c.question), 0.8 * best_presence(token, nearby))
        for token, found in c.found.items()
    }
    total = sum(map(bulk, content))
    strange = [token for token in content if known[token] < 0.5]
    runs = [list(run) for is_new, run in groupby(content, lambda token: known[token] < 0.7) if is_new]
    c.signal("uncovered", sum(bulk(token) * (1 - c.found[token]) for token in content) / total)
    c.signal("unknown", sum(bulk(token) * (1 - known[token]) for token in content) / total)
    c.signal("unknown_words", sum(map(bulk, strange)) / 6)
    c.signal("unknown_nouns", sum(token.tag.startswith("n") and len(token.text) > 1 for token in strange) / 3)
    c.signal("unknown_run", max((sum(bulk(t) * (1 - known[t]) for t in run) for run in runs), default=0) / 4)
    for piece in _pieces(c):
        size = sum(map(bulk, piece))
        missing = sum(bulk(token) * (1 - known[token]) for token in piece)
        c.signal("unknown_clause", missing / (size + 1))
        if missing >= 2 and missing / size > 0.55:
            # Beside words that follow the source closely, a strange clause is an addition, not a paraphrase.
            rest = [token for token in content if token not in piece]
            follows = len(rest) >= 4 and sum(c.found[token] for token in rest) / len(rest) >= 0.8
            sure = follows and missing >= 3 and missing / size > 0.7
            yield c.finding("wording", piece, _ADDED, risk="medium", sure=sure)
    for run in runs:
        if replaced := _replaced(c, run):
            c.signal("word_replaced", 1)
            if all(known[token] < 0.4 for token in run):
                is_lone = len(runs) == 1 and share_present(replaced.clause, c.told) >= 0.5
                sure = _are_things(run, replaced.token) and (is_lone or run[-1].tag == replaced.token.tag == "ns")
                is_name = replaced.token.tag in ("nr", "ns", "nt")
                yield c.finding(
                    "name" if is_name else "wording",
                    run,
                    _REPLACED,
                    replaced,
                    risk="high" if is_name else "medium",
                    sure=sure,
                )


def _pieces(c: Comparison) -> Iterator[list[Token]]:
    """The claim's clauses, cut again at each 并 or "and"."""
    for clause in c.claim.clauses:
        for is_joint, tokens in groupby(
            clause, lambda token: token.key == "and" and token.text not in ("和", "及", "以及")
        ):
            if not is_joint and (piece := [token for token in tokens if token.kind in ("word", "value", "rate")]):
                yield piece


def _replaced(c: Comparison, run: list[Token]) -> Spot | None:
    """The source's word in the very place where the claim has `run`."""
    content = c.claim.content
    before = content[run[0].place - 1] if run[0].place else None
    after = content[run[-1].place + 1] if run[-1].place + 1 < len(content) else None
    left, right = (c.aligned[token].spot if token in c.aligned else None for token in (before, after))
    anchor = left or right
    if anchor is None or len(run) > 3 or (before and not left) or (after and not right):
        return None
    theirs = anchor.sentence.statement.content
    start = left.token.place + 1 if left else max(anchor.token.place - 1, 0)
    end = right.token.place if right else start + 1
    between = theirs[start:end]
    if (left and right and left.sentence is not right.sentence) or not 0 < len(between) <= 3:
        return None
    is_unsaid = all(token.kind == "word" and presence(token, c.claim) < 0.5 for token in between)
    return Spot(anchor.sentence, between[-1]) if is_unsaid else None


def _are_things(run: list[Token], replaced: Token) -> bool:
    """Whether both are nouns with a meaning of their own. General words have too many synonyms to hold on."""
    is_general = any(meaning(token.text) for token in (*run, replaced))
    is_noun = [token.tag.startswith("n") for token in (replaced, *run)]
    return not is_general and is_noun[0] and any(is_noun[1:])
