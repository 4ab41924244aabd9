"""Finds the conditions and exceptions in a statement."""

from collections.abc import Iterator
from dataclasses import dataclass

from grounding.verifier.language.parsed_text import ParsedText
from grounding.verifier.language.tokens import Token
from grounding.verifier.language.wordlists import pattern

_YIELDS = pattern("yields_to_others")
_ENDINGS = ("的", "者", "后", "时", "前提", "之后", "情况下")


@dataclass(frozen=True, slots=True, eq=False)
class Qualifier:
    parsed: ParsedText
    tokens: list[Token]
    is_exception: bool = False
    is_alternative: bool = False  # one of several, of which any is enough

    @property
    def written(self) -> str:
        return self.parsed.written(self.tokens[0], self.tokens[-1])

    @property
    def excepts(self) -> bool:
        """Whether it says "unless" outright, and is not just a clause after "but"."""
        return any(token.key == "unless" for token in self.parsed.clauses[self.tokens[0].clause])

    @property
    def is_formal(self) -> bool:
        """Whether it only yields to other rules or agreements, as 法律另有规定的除外 does."""
        return bool(_YIELDS.search(self.parsed.text, self.tokens[0].start, self.tokens[-1].end + 2))

    @property
    def own_words(self) -> list[Token]:
        """Its words, leaving aside those that the rest of the statement also uses."""
        outside = {token.key for token in self.parsed.content if token not in self.tokens}
        return [token for token in self.tokens if token.kind in ("word", "value") and token.key not in outside]


def find_qualifiers(parsed: ParsedText, *, is_item: bool) -> list[Qualifier]:
    """`is_item` says that the statement is in a list, and so may be a condition from end to end."""
    clauses = parsed.clauses
    last_case = max(
        (at for at, each in enumerate(clauses[: None if is_item else -1]) if each[-1].text == "的"), default=-1
    )
    found = []
    is_proviso = False
    for index, clause in enumerate(clauses):
        # 但可以… adds a right, and takes nothing from what came before.
        is_proviso = is_proviso or (clause[0].key == "but" and not any(token.key == "may" for token in clause[:3]))
        is_exception = is_proviso or any(token.key == "unless" for token in clause)
        if is_exception or _leads_to_case(clauses[index : last_case + 1]) or is_case(parsed, clause):
            is_alternative = any(each[0].key == "or" for each in clauses[index : index + 2])
            found += [Qualifier(parsed, part, is_exception, is_alternative) for part in _parts(clause)]
        elif part := _embedded(clause):
            found.append(Qualifier(parsed, part))
    return [each for each in found if any(token.kind in ("word", "value") for token in each.tokens)]


def _leads_to_case(clauses: list[list[Token]]) -> bool:
    """Whether the first of the clauses is part of the case that the last one closes with 的."""
    if not clauses:
        return False
    return clauses[0][-1].text == "的" or not (
        _is_outcome(clauses[0]) or any(each[0].key == "but" for each in clauses[1:])
    )


def _is_outcome(clause: list[Token]) -> bool:
    return clause[-1].text != "的" and any(token.kind == "force" and token.text != "不能" for token in clause)


def is_case(parsed: ParsedText, clause: list[Token]) -> bool:
    """Whether the clause says when something applies, rather than what applies."""
    if clause[0].text.isascii():
        return clause[0].key == "if"
    is_marked = any(token.key == "if" or token.text == "只要" for token in clause[:3]) or clause[-1].text in _ENDINGS
    return is_marked and clause is not parsed.clauses[-1] and not _is_outcome(clause)


def _embedded(clause: list[Token]) -> list[Token]:
    """A condition inside the outcome's own clause: 未经同意不得转租, "without consent"."""
    for index, token in enumerate(clause):
        if token.text in ("without", "with") and any(each.key == "consent" for each in clause[index:]):
            return clause[index:]
        if token.text in ("due", "caused") and index and len(clause) > index + 2 and clause[index + 1].kind == "marker":
            return clause[index : index + 6]
        if token.text in ("经", "经过", "如", "若"):
            ends = (at for at in range(index + 1, len(clause)) if clause[at].kind == "force" or clause[at].text == "后")
            if end := next(ends, None):
                return clause[index:end]
    return []


def _parts(clause: list[Token]) -> Iterator[list[Token]]:
    """Each of several conditions that must all be met."""
    start = 0
    for index, token in enumerate(clause):
        if token.text in ("且", "并且", "并", "and") and index > start + 1:
            yield clause[start:index]
            start = index
    yield clause[start:]
