"""What an app may show of a held answer while it waits."""

from grounding.verifier.verdict import Verdict

PLACEHOLDER = "〔待法务确认〕"


def provisional_text(answer: str, verdict: Verdict) -> str | None:
    """The answer with each unproven claim replaced. None if it passed, or if its conclusion is in doubt.

    A finding that no open claim bears is about the answer as a whole, and leaves no part of it safe to show.
    """
    held = [claim for claim in verdict.claims if claim.status in ("unproven", "refuted")]
    is_local = all(any(each.start <= f.start and f.end <= each.end for each in held) for f in verdict.findings)
    is_useful = any(claim.status == "proven" for claim in verdict.claims)
    if not (held and is_local and is_useful) or any(claim.is_conclusion for claim in held):
        return None
    for claim in reversed(held):
        answer = answer[: claim.start] + PLACEHOLDER + answer[claim.end :]
    return answer
