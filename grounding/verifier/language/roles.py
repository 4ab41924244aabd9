"""Works out, for each word of a statement, which party does it, which receives it and whose it is."""

from collections.abc import Iterator
from typing import Literal

from grounding.verifier.language.parsed_text import ParsedText
from grounding.verifier.language.tokens import Token
from grounding.verifier.language.wordlists import load, phrases

Role = Literal["doer", "receiver", "owner"]
Parts = dict[Token, dict[Role, list[Token]]]

_JOINTS, _CAUSATIVES, _BE, _OWNED, _CONSULTED, _DETERMINERS, _OPENERS = (
    frozenset(phrases(load("parties")[name]))
    for name in ("joints", "causatives", "be", "owned", "consulted", "determiners", "openers")
)
_AFTER_THEIR_MATTER = frozenset(phrases(load("parties")["after_their_matter"]))
_PARTICIPLES = ("ed", "paid", "given", "sent", "borne")


def find_parts(parsed: ParsedText) -> Parts:
    found: Parts = {token: {} for token in parsed.content if token.kind != "party"}
    subject: list[Token] = []
    for clause in parsed.clauses:
        inherited, has_doer = subject, False
        for group in _groups(parsed, clause):
            before = [token for token in parsed.before(group[0]) if token.text not in _DETERMINERS]
            after = parsed.after(group[-1])
            if role := _role(before, after, is_english=group[0].text.isascii()):
                reached = _reach(role, before, after)
                if role == "doer":
                    has_doer = has_doer or bool(reached)
                    subject = group if _is_subject(before, after) else subject
                for word in reached:
                    found[word][role] = group
        # A clause that names no doer has the one before it.
        if (
            inherited
            and not has_doer
            and not any(_is_passive(clause[at:]) for at, token in enumerate(clause) if token.text in _BE)
        ):
            for word in filter(found.__contains__, clause):
                found[word]["doer"] = inherited
    return found


def _groups(parsed: ParsedText, clause: list[Token]) -> Iterator[list[Token]]:
    """Parties that are named together, as in 被保险人或者受益人 or 甲方（某公司）."""
    group: list[Token] = []
    for token in [token for token in clause if token.kind == "party"]:
        between = parsed.text[group[-1].end : token.start].strip(" ").removesuffix(" the") if group else ""
        if group and not (between in _JOINTS or (between in ("", "(") and token.key == group[-1].key)):
            yield group
            group = []
        group.append(token)
    if group:
        yield group


def _opens(before: list[Token]) -> bool:
    return not before or before[0].kind in ("condition", "connective", "order") or before[0].text in _OPENERS


def _is_subject(before: list[Token], after: list[Token]) -> bool:
    if before and (before[0].text in _CONSULTED or before[0].text in _AFTER_THEIR_MATTER):
        return False
    return _opens(before) or before[0].key == "by" or any(token.kind == "force" for token in after[:1])


def _role(before: list[Token], after: list[Token], *, is_english: bool) -> Role | None:
    previous, following = next(iter(before), None), next(iter(after), None)
    if following and following.text in _OWNED:
        return "owner"
    if previous and (previous.key == "by" or previous.text in _CONSULTED):
        return "doer"
    if previous and previous.kind == "marker":
        return "receiver" if previous.key == "to" else "owner" if previous.text == "of" else None
    if _is_passive(after):
        return "receiver"
    if following and (_opens(before) or following.kind in ("force", "negation")):
        return "doer"
    if following and not any(token.kind == "party" or token.force for token in before):
        is_attribute = is_english and following.kind == "word" and not following.text.endswith("s")
        return None if is_attribute else "doer"
    if following and previous and previous.text in _CAUSATIVES:
        return "doer"
    return "receiver" if previous and previous.kind == "word" else None


def _is_passive(after: list[Token]) -> bool:
    words = [token.text for token in after[:4] if token.kind not in ("force", "negation")]
    return words[:1] == ["被"] or (len(words) > 1 and words[0] in _BE and words[1].endswith(_PARTICIPLES))


def _reach(role: Role, before: list[Token], after: list[Token]) -> list[Token]:
    """The words of the clause in which the party has its role."""
    earlier, later = (
        [token for token in side if token.is_content and token.kind != "party"] for side in (before, after)
    )
    marker = before[0].text if before else ""
    if role == "owner":
        return earlier[:1] if marker == "of" else later[:1]
    if role == "doer":
        if marker in _AFTER_THEIR_MATTER:
            return earlier[:4] if marker.isascii() else [*earlier, *later]
        return later[:2] if marker in _CONSULTED else later
    is_marked = bool(before) and before[0].kind == "marker"
    if not before or _is_passive(after) or (is_marked and later and not marker.isascii()):
        return later[:3]
    return [*earlier[: 3 if is_marked else 1], *later[:1]]
