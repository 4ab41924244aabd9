"""Turns an opening yes into a no, and a no into a yes."""

import re

from grounding.verifier.answer.claims import Claim
from grounding.verifier.language.wordlists import load

_OPPOSITES = [(re.compile(reply), opposite) for reply, opposite in load("proving")["opposites"]]


def with_opposite_reply(claim: Claim) -> str | None:
    """The claim's text with its reply turned round and its reasons left as they are."""
    if claim.reply is None or claim.reply_span[0] not in claim.positions:
        return None
    start = claim.positions.index(claim.reply_span[0])
    end = start + claim.reply_span[1] - claim.reply_span[0]
    for reply, opposite in _OPPOSITES:
        if reply.match(word := claim.text[start:end]):
            return claim.text[:start] + reply.sub(opposite, word, count=1) + claim.text[end:]
    return None
