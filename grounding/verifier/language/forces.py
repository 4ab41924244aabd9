"""Reads which force governs a word, and how strong it is."""

from grounding.verifier.language.parsed_text import ParsedText
from grounding.verifier.language.tokens import Token


def strength(parsed: ParsedText, force: Token) -> str:
    """The force with its negation and its limits: "no party may" is must_not, and 只可 is only."""
    if force.negates:
        return force.key
    before, after = parsed.before(force), parsed.after(force)
    # "Should the buyer default", and the 应 of 可以应申请.
    if (force.text == "should" and not before) or (force.text == "应" and before and before[0].kind == "force"):
        return "none"
    subject = before if force.text.isascii() and not any(token.kind == "force" for token in before) else before[:1]
    if any(token.negates and token.text not in ("non", "without") for token in subject):
        return "must_not" if force.key == "may" or force.text in ("shall", "应", "应当") else "need_not"
    if any(token.text in ("不", "no") for token in after[:2]):
        return "need_not" if force.key == "may" else "must_not"
    is_limited = force.key == "may" and any(token.key == "only" for token in (*before[:1], *after[:1]))
    return "only" if is_limited else force.key


def governor(parsed: ParsedText, token: Token) -> Token | None:
    """The force over a word: in its own clause, or carried on from a clause that it continues or interrupts."""
    while not token.force and token.clause and parsed.clauses[token.clause][0].kind == "connective":
        token = parsed.clauses[token.clause - 1][-1]
    if token.force or not token.clause:
        return token.force
    endings = [clause[-1] for clause in parsed.clauses[max(token.clause - 3, 0) : token.clause]]
    # 应当在订立合同前，书面告知
    if endings[-1].force and (endings[-1].kind in ("order", "limit") or endings[-1].text == "时"):
        return endings[-1].force
    # "shall, on written request, deliver"
    is_aside = parsed.clauses[token.clause][0].kind == "condition"
    return next((ending for ending in endings if ending.kind == "force" and not is_aside), None)
