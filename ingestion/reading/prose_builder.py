"""Builds paragraphs from text that may carry tracked changes."""

from dataclasses import replace

from ingestion.reading.blocks import Prose, Run, sliced


class ProseBuilder:
    """Reads changes as accepted. A deletion leaves nothing to mark, so its neighbours are marked."""

    def __init__(self) -> None:
        self.lines: list[list[Run]] = [[]]
        self.after_deletion = False

    def add(self, text: str, revised: bool = False) -> None:
        if self.after_deletion and text and not revised:
            first = len(text) - len(text.lstrip()) + 1
            self.lines[-1].append(Run(text[:first], ("revised",)))
            self.after_deletion, text = first > len(text), text[first:]
        if text:
            self.lines[-1].append(Run(text, ("revised",) if revised else ()))
            self.after_deletion = False

    def delete(self) -> None:
        runs = self.lines[-1]
        if runs and not runs[-1].marks:
            last = runs.pop()
            cut = max(0, len(last.text.rstrip()) - 1)
            runs += [sliced(last, 0, cut), replace(sliced(last, cut, len(last.text)), marks=("revised",))]
        self.after_deletion = True

    def break_line(self) -> None:
        self.lines.append([])

    def ends_in_space(self) -> bool:
        return not self.lines[-1] or self.lines[-1][-1].text.endswith(" ")

    def take(self, label: str = "") -> list[Prose]:
        """The lines so far, the first under its automatic number."""
        lines = [Prose(runs) for runs in self.lines if any(run.text.strip() for run in runs)]
        self.lines, self.after_deletion = [[]], False
        if label.strip() and lines:
            lines[0].runs.insert(0, Run(label))
        return lines
