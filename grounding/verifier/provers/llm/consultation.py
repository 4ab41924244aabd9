"""Asks the model about one answer."""

from collections.abc import Sequence

from grounding.verifier.governing.sentences import Sentence
from grounding.verifier.governing.text import GoverningText
from grounding.verifier.provers.llm.prover import LlmProver
from grounding.verifier.provers.llm.reply import MalformedReplyError, Opinion, read_opinion
from grounding.verifier.provers.llm.request import build_request
from grounding.verifier.submission import Submission
from grounding.verifier.turns import giving_way
from inference.llm import LlmError


def consult(
    prover: LlmProver, submission: Submission, governing: GoverningText, pointed: Sequence[Sentence] = ()
) -> Opinion:
    """One request, and a second with half the text only if the server finds the first too long.

    Call it inside `taking_turns`. Raises LlmError.
    """
    request = build_request(submission, governing, pointed, prover.room)
    if not request.lines:
        raise LlmError("llm_nothing_shown")
    with giving_way():
        reply = prover.ask(request.prompt)
    if reply.fault == "overflow":
        request = build_request(submission, governing, pointed, request.tokens // 2)
        with giving_way():
            reply = prover.ask(request.prompt)
    if reply.fault:
        raise LlmError("llm_unusable")
    if not reply.content.strip():
        raise LlmError("llm_silent")
    try:
        return read_opinion(reply.content, request)
    except MalformedReplyError:
        raise LlmError("llm_unusable") from None
