"""A period runs from the event that the source names, and from no other."""

from collections.abc import Iterator
from itertools import takewhile

from grounding.verifier.comparison import Comparison
from grounding.verifier.language.statement import Statement, Token
from grounding.verifier.matching import Spot
from grounding.verifier.verdict import Finding
from ingestion.reading.bilingual import Bilingual

_CHANGED = Bilingual(
    "回答从“{words}”起算，原文从“{stated}”起算：“{passage}”",
    'The answer counts from "{words}"; the source counts from "{stated}": "{passage}"',
)
_CHINESE = ("之日起", "日起", "之日", "起", "起算", "算起", "那天", "次日")
_ENGLISH = ("after", "from", "following", "of")
_VAGUE = ("date", "day", "日", "天", "开始", "计算", "合同", "agreement", "次日", "当日")


def check(c: Comparison) -> Iterator[Finding]:
    stated = [(sentence, event) for sentence in c.evidence.core for _, event in _events(sentence.statement)]
    for word, event in _events(c.claim) if stated else ():
        shares = [_shared(event, theirs) for _, theirs in stated]
        c.signal("start_changed", 1 - max(shares))
        if max(shares) < 0.3:
            spots = {Spot(sentence, theirs[-1]): theirs for sentence, theirs in stated}
            match = c.best(word, list(spots))
            assert match
            theirs = spots[match.spot]
            is_formal = word.text in _CHINESE or "date" in {token.key for token in c.claim.after(word)[:2]}
            is_unsaid = _shared(theirs, [token for each in c.told for token in each.content]) < 0.7
            written = match.spot.sentence.statement.written(theirs[0], theirs[-1])
            yield c.finding("starting_point", event, _CHANGED, match.spot, stated=written, sure=is_formal and is_unsaid)


def _events(statement: Statement) -> Iterator[tuple[Token, list[Token]]]:
    """Each word such as 之日起 or "after", with the words of the event that it counts from."""
    for token in statement.tokens:
        before, after = statement.before(token), statement.after(token)
        is_period = [
            bool(side) and side[0].value is not None and side[0].value.dimension == "period" for side in (before, after)
        ]
        if token.text in _ENGLISH and (
            is_period[0] or (token.text == "from" and "date" in {each.key for each in after[:2]})
        ):
            side = list(takewhile(lambda each: each.kind not in ("connective", "force"), after))[:7]
        elif token.text in _CHINESE or (token.key == "after" and is_period[1] and not token.text.isascii()):
            side = list(
                takewhile(
                    lambda each: each.key != "from" and each.text not in ("在", "于") and each.kind != "force", before
                )
            )[:6][::-1]
        else:
            continue
        if event := [each for each in side if each.kind in ("word", "value") and each.key not in _VAGUE]:
            yield token, event


def _shared(event: list[Token], other: list[Token]) -> float:
    """1 where the two have a word in common, and less where only characters are."""
    atoms = {atom for token in other for atom in token.atoms}
    return max(
        1.0 if token.key in atoms else 0.7 * len(atoms.intersection(token.atoms[1:])) / len(token.key)
        for token in event
    )
