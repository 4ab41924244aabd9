"""Wording that is stored with a record, and so must exist in both languages from the start."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Bilingual:
    zh: str
    en: str

    def in_language(self, language: str | None) -> str:
        return self.en if language and not language.startswith("zh") else self.zh

    def format(self, **values: object) -> "Bilingual":
        return Bilingual(self.zh.format(**values), self.en.format(**values))
