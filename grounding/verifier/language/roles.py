"""Works out, for each word of a statement, which party does it, which receives it and whose it is."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal

from grounding.verifier.language.wordlists import load, phrases

if TYPE_CHECKING:
    from grounding.verifier.language.statement import Statement, Token

Role = Literal["doer", "receiver", "owner"]
Parts = dict["Token", dict[Role, list["Token"]]]

_LISTS = load("parties")
_JOINTS, _CAUSATIVES, _BE, _OWNED = (
    frozenset(phrases(_LISTS[name])) for name in ("joints", "causatives", "be", "owned")
)
_CONSULTED = ("经", "经过", "须经", "取得", "征得", "得到")
_ARTICLES = ("the", "a", "an", "its", "such", "each", "any")


def parts(statement: Statement) -> Parts:
    found: Parts = {token: {} for token in statement.content if token.kind != "party"}
    subject: list[Token] = []
    for clause in statement.clauses:
        words = [token for token in clause if token in found]
        doers = subject
        given: dict[Token, list[Token]] = {}
        for group in _groups(statement, clause):
            before = [token for token in statement.before(group[0]) if token.text not in _ARTICLES]
            after = statement.after(group[-1])
            role = _role(before, after, group[0])
            for word in _reach(role, before, after, words):
                if role == "doer":
                    given[word] = group
                elif role:
                    found[word][role] = group
            if role == "doer" and not (before and before[0].text in (*_CONSULTED, "by")):
                subject = group
        is_passive = any(_is_passive(clause[index:]) for index in range(len(clause)))
        for word in words:
            if players := given.get(word) or (doers if not (given or is_passive) else None):
                found[word]["doer"] = players
    return found


def _groups(statement: Statement, clause: list[Token]) -> Iterator[list[Token]]:
    """Parties that are named together, as in 被保险人或者受益人 or 甲方（某公司）."""
    group: list[Token] = []
    for token in clause:
        if token.kind != "party":
            continue
        between = statement.text[group[-1].end : token.start].strip(" ").removesuffix(" the") if group else ""
        if group and not (between in _JOINTS or (between in ("", "(") and token.key == group[-1].key)):
            yield group
            group = []
        group.append(token)
    if group:
        yield group


def _role(before: list[Token], after: list[Token], party: Token) -> Role | None:
    is_english = party.text.isascii()
    previous, following = next(iter(before), None), next(iter(after), None)
    if following and following.text in ("的", "'s", "之"):
        return "owner"
    if following and following.text in _OWNED:
        return "owner"
    if previous and (previous.key == "by" or previous.text in _CONSULTED):
        return "doer"
    if previous and previous.kind == "marker":
        return "receiver" if previous.key == "to" else "owner" if previous.text == "of" else None
    if _is_passive(after):
        return "receiver"
    if not following:
        return "receiver" if previous and previous.kind == "word" else None
    opens = (
        previous is None
        or previous.kind in ("condition", "connective", "order")
        or previous.text in ("that", "时", "则")
    )
    if (
        opens
        or following.kind in ("force", "negation")
        or not any(token.kind == "party" or token.force for token in before)
    ):
        return "doer" if opens or not is_english or following.kind != "word" or following.text.endswith("s") else None
    if previous and previous.text in _CAUSATIVES:
        return "doer"
    return "receiver" if previous and previous.kind == "word" else None


def _is_passive(after: list[Token]) -> bool:
    words = [token.text for token in after[:4] if token.kind not in ("force", "negation")]
    is_participle = len(words) > 1 and words[1].endswith(("ed", "paid", "given", "sent", "borne"))
    return words[:1] == ["被"] or (is_participle and words[0] in _BE)


def _reach(role: Role | None, before: list[Token], after: list[Token], words: list[Token]) -> list[Token]:
    """The words of the clause in which the party has its role."""
    earlier, later = [token for token in before if token in words], [token for token in after if token in words]
    if role == "owner":
        return earlier[:1] if before and before[0].text == "of" else later[:1]
    if role == "receiver":
        is_ahead = (
            not before or _is_passive(after) or (before[0].kind == "marker" and not before[0].text.isascii() and later)
        )
        return later[:3] if is_ahead else [*earlier[: 3 if before[0].kind == "marker" else 1], *later[:1]]
    if before and before[0].text == "by":
        return earlier[:4]
    if before and before[0].text in _CONSULTED:
        return later[:2]
    return later
