"""Builds paragraphs from text that may carry tracked changes, or things that cannot be read."""

from dataclasses import replace

from ingestion.reading.blocks import Prose, Run, sliced


class ProseBuilder:
    """Reads changes as accepted. A deletion leaves nothing to mark, so its neighbours are marked."""

    def __init__(self) -> None:
        self.lines: list[list[Run]] = [[]]
        self.after_deletion = False
        self.after_picture = False

    def add(self, text: str, revised: bool = False) -> None:
        if self.after_picture and text.strip():
            self.add_unreadable()
        if self.after_deletion and text and not revised:
            first = len(text) - len(text.lstrip()) + 1
            self.lines[-1].append(Run(text[:first], ("revised",)))
            self.after_deletion, text = first > len(text), text[first:]
        if text:
            self.lines[-1].append(Run(text, ("revised",) if revised else ()))
            self.after_deletion = False

    def add_figure(self, text: str, revised: bool = False) -> None:
        """A fraction or a formula, kept apart from a digit before it: one and a half is not 11/2."""
        touches = self._last_character().isdecimal() and text[:1].isdecimal()
        self.add(f" {text}" if touches else text, revised)

    def add_unreadable(self, text: str = "\ufffd") -> None:
        """Something that is shown but cannot be read with certainty, so that its sentence proves nothing."""
        self.lines[-1].append(Run(text, ("doubtful",)))
        self.after_picture = False

    def add_picture(self) -> None:
        """Between the words of a sentence, a picture stands for a formula, a figure or a rare character."""
        self.after_picture = any(run.text.strip() for run in self.lines[-1]) and self._last_character() not in "。."

    def _last_character(self) -> str:
        return self.lines[-1][-1].text[-1:] if self.lines[-1] else ""

    def delete(self) -> None:
        runs = self.lines[-1]
        if runs and not runs[-1].marks:
            last = runs.pop()
            cut = max(0, len(last.text.rstrip()) - 1)
            runs += [sliced(last, 0, cut), replace(sliced(last, cut, len(last.text)), marks=("revised",))]
        self.after_deletion = True

    def break_line(self) -> None:
        self.lines.append([])
        self.after_picture = False

    def ends_in_space(self) -> bool:
        return not self.lines[-1] or self.lines[-1][-1].text.endswith(" ")

    def take(self, label: str = "") -> list[Prose]:
        """The lines so far, the first under its automatic number."""
        lines = [Prose(runs) for runs in self.lines if any(run.text.strip() for run in runs)]
        self.lines, self.after_deletion, self.after_picture = [[]], False, False
        if label.strip() and lines:
            lines[0].runs.insert(0, Run(label))
        return lines
