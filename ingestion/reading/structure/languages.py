"""Tells the two languages of a bilingual document apart."""

import re

from ingestion.reading.structure.labels import Label
from ingestion.reading.structure.vocabulary import HAN

_HAN = re.compile(f"[{HAN}]")
_WORD = re.compile("[A-Za-z]+")


def is_chinese(text: str) -> bool:
    """By the greater part: each language quotes names in the other."""
    return len(_HAN.findall(text)) > len(_WORD.findall(text))


def translated_style(labels: list[Label]) -> str | None:
    """In a bilingual contract, the English label that numbers the same articles as 第X条 does."""
    articles = {label.number for label in labels if label.style == "条"}
    for style in ("article", "section"):
        if len(articles & {label.number for label in labels if label.style == style}) > len(articles) / 2:
            return style
    return None
