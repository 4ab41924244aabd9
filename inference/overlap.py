"""How much of a claim's wording is found in a text: character pairs in Chinese, words elsewhere."""

import re

from core.folding import fold

_RUN = re.compile(r"([\u3400-\u9fff]+)|[^\W_\u3400-\u9fff]+")


def grams(text: str) -> list[str]:
    found = []
    for match in _RUN.finditer(fold(text).text):
        run = match[0]
        found += [run[at : at + 2] for at in range(max(len(run) - 1, 1))] if match[1] else [run]
    return found


def overlap(claim: str, text: str) -> float:
    wanted, present = grams(claim), set(grams(text))
    return sum(gram in present for gram in wanted) / len(wanted) if wanted else 0.0
