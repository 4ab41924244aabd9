"""Which contract a statement is about. A memo may go through several, and name each only where it turns to it."""

from grounding.memos.checking.statements import Memo, Statement
from grounding.memos.checking.words import says
from grounding.verifier.governing.library import Library
from grounding.verifier.governing.selection import select

_SECTION = 1500  # characters through which a contract that has been named is still the subject


def naming_words(memo: Memo, statement: Statement, library: Library) -> str:
    """The words from which the verifier is to tell it, as it does from a conversation's earlier turns."""
    *earlier, own = memo.reading.text[max(0, statement.start - _SECTION) : statement.start].split("\n")
    for paragraph in (own + statement.text, *reversed(earlier)) if len(library.particular) > 1 else ():
        named = select(library, paragraph)
        if (groups := named.groups) and (named.is_by_name or says("contract_title", paragraph)):
            # "The lease" may fit many, and the parties at the memo's head say which.
            opening = select(library, memo.opening).groups
            is_narrowed = any(set() < group & other < group for group in groups for other in opening)
            return f"{memo.opening}\n{paragraph}" if is_narrowed else paragraph
    return "\n".join([memo.opening, statement.before, statement.text])
