"""Word's equations, written on one line: 2/3, 10⁶, (a+b)/c."""

import re

from core.characters import raised
from ingestion.reading.prose_builder import ProseBuilder
from ingestion.reading.word.package import Element, W, is_on, name_of

M = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
_SINGLE_TERM = re.compile(r"[\w.,%‰]+|\([^()]*\)")
# What only holds other parts, in their order.
_WRAPPERS = frozenset({"oMathPara", "oMath", "e", "num", "den", "sup", "sub", "deg", "r", "box", "func", "fName"})


def add_equation(element: Element, prose: ProseBuilder, revised: bool) -> None:
    equation = _Equation(element)
    if equation.is_exact:
        prose.add_figure(equation.text, revised or equation.is_revised)
    else:
        prose.add_unreadable(equation.text or "\ufffd")


class _Equation:
    def __init__(self, element: Element) -> None:
        self.is_exact = True  # false where one line cannot say what the page shows, as for a matrix or a sum
        self.is_revised = any(
            inner.tag in (W + "ins", W + "del") or is_on(inner, "strike") or is_on(inner, "dstrike")
            for inner in element.iter()
        )
        self.text = self._written(element)

    def _written(self, element: Element | None) -> str:
        if element is None:
            return ""
        name = name_of(element)
        match name:
            case "t":
                return element.text or ""
            case "f" if _setting(element, "type", "bar") != "noBar":
                return f"{self._term(element, 'num')}/{self._term(element, 'den')}"
            case "sSup":
                return self._term(element, "e") + self._power(element)
            case "sSub" | "sSubSup":
                return f"{self._term(element, 'e')}_{self._term(element, 'sub')}{self._power(element)}"
            case "rad":
                return f"{raised(self._term(element, 'deg'))}√{self._term(element, 'e')}"
            case "d":
                inside = _setting(element, "sepChr", "|").join(map(self._written, element.findall(M + "e")))
                return _setting(element, "begChr", "(") + inside + _setting(element, "endChr", ")")
            case _ if name.endswith("Pr") or name == "del":
                return ""
        if element.tag.startswith(M) and name not in _WRAPPERS:
            self.is_exact = False
            return " ".join(filter(None, map(self._written, element)))
        return self._sequence(element)

    def _sequence(self, element: Element) -> str:
        text, after_fraction = "", False
        for child in element:
            part, is_fraction = self._written(child), child.tag == M + "f"
            if (is_fraction or after_fraction) and text[-1:].isalnum() and part[:1].isalnum():
                text += " "  # one and a half is 1 1/2, not 11/2
            text, after_fraction = text + part, is_fraction if part else after_fraction
        return text

    def _term(self, element: Element, part: str) -> str:
        text = self._written(element.find(M + part)).strip()
        return text if not text or _SINGLE_TERM.fullmatch(text) else f"({text})"

    def _power(self, element: Element) -> str:
        power = self._written(element.find(M + "sup"))
        return raised(power) if not power or raised(power) != power else f"^{self._term(element, 'sup')}"


def _setting(element: Element, name: str, default: str) -> str:
    found = element.find(f"{element.tag}Pr/{M}{name}")
    return default if found is None else found.get(M + "val", default)
