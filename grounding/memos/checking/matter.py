"""Which contract a statement is about. A memo may go through several, and name each only where it turns to it."""

from grounding.memos.checking.statements import Memo, Statement
from grounding.memos.checking.words import says
from grounding.verifier.governing.library import Library
from grounding.verifier.governing.selection import Selection, select

_SECTION = 1500  # characters through which a contract that has been named is still the subject


def naming_words(memo: Memo, statement: Statement, library: Library) -> str:
    """The words from which the verifier is to tell it, as it does from a conversation's earlier turns."""
    text = memo.reading.text
    *earlier, own = text[text.rfind("\n", 0, max(0, statement.start - _SECTION)) + 1 : statement.start].split("\n")
    for paragraph in (own[-_SECTION:] + statement.text, *reversed(earlier)) if len(library.particular) > 1 else ():
        named = _named(memo, paragraph, library)
        if (groups := named.groups) and (named.is_by_name or says("contract_title", paragraph)):
            # "The lease" may fit many, and the parties at the memo's head say which.
            opening = _named(memo, memo.opening, library).groups
            is_narrowed = any(set() < group & other < group for group in groups for other in opening)
            return f"{memo.opening}\n{paragraph}" if is_narrowed else paragraph
    return "\n".join([memo.opening, statement.before, statement.text])


def _named(memo: Memo, paragraph: str, library: Library) -> Selection:
    if paragraph not in memo.selections:
        memo.selections[paragraph] = select(library, paragraph)
    return memo.selections[paragraph]
