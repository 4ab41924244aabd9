"""Takes a model's reasoning off the front of its answer."""

import re

_REASONING = re.compile(r"(?:\s*+<(think|thinking)>.*?</\1>\s*+)*+", re.DOTALL)


def releasable_text(answer: str) -> str:
    """The answer without the `<think>` blocks that open it. Only this is checked, so only this may be released.

    It is always a tail of the answer: an offset into it is an offset into the answer less the difference in length.
    """
    reasoning = _REASONING.match(answer)
    return answer[reasoning.end() :] if reasoning else answer
