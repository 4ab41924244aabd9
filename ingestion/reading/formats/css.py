"""How a web page's styles make its text look: shown, struck out or invisible."""

import re
from dataclasses import dataclass

import css_inline
from lxml.html import HtmlElement
from PIL import ImageColor

_LENGTH = re.compile(r"(-?[\d.]+)([a-z%]*)")
_TRANSPARENT = re.compile(r"transparent|(?:rgb|hsl)a?\((?:[^,/]+,[^,/]+,[^,/]+,|[^,/]+/) ?0?\.?0*%? ?\)|#\w{6}00")
_CLIPPED_AWAY = re.compile(r"rect\((?:[01](?:px)?[, ]*){4}\)|inset\((?:50|100)%\)|circle\(0\w*\)|scale[xy]?\(0[,)]")
_GENERATED_WORDS = re.compile(r"""(?<![\w-])content\s*:\s*(?:counter|attr|["'][^"'\\]{0,200}?[^\W_])""")
_GENERATED_LITERAL = re.compile(r"""(?<![\w-])content\s*:\s*["']([^"'\\;]{1,200})["']\s*(?:[;!]|$)""")
_PSEUDO_ELEMENT = re.compile(r"::?(before|after)$")
_MARKED = frozenset({"ins", "s", "strike"})  # an insertion waits for an admin, as struck words do
# Attributes that old pages use in place of a style.
_PRESENTATIONAL = {"color": "color", "text": "color", "bgcolor": "background-color", "background": "background-image"}
_RELATIVE = ("em", "%", "ex", "ch")
_SMALLEST = 2  # pixels or points
_FAR_OFF = -900  # pixels: a length that puts text outside any window
_FAINTEST = 0.05
_WHITE = (255, 255, 255)

Declarations = dict[str, str]
Colour = tuple[int, ...]


def inlined(markup: str, stylesheets: str) -> str:
    """The page with its stylesheets' rules in each element's `style`. Nothing that it links to is loaded."""
    return css_inline.inline(
        markup,
        link_tags="remove",
        extra_css=stylesheets or None,
        media_type="screen",
        resolve_css_variables=True,
        keep_uninlined_css="used",
    )


def adds_words(stylesheet: str) -> bool:
    return _GENERATED_WORDS.search(stylesheet) is not None


def generated_as_properties(stylesheet: str) -> str:
    """A rule for `::before` or `::after` cannot be inlined. These rules hand its words to the element itself."""
    rules = []
    for rule in stylesheet.split("}"):
        selectors, _, body = rule.rpartition("{")
        if (words := _GENERATED_LITERAL.search(body)) and any(map(str.isalnum, words[1])):
            parts = (_PSEUDO_ELEMENT.split(each.strip()) for each in selectors.rpartition("{")[2].split(","))
            rules += [f'{part[0] or "*"}{{words-{part[1]}:"{words[1]}"}}' for part in parts if len(part) > 1]
    return "".join(rules)


def generated_words(element: HtmlElement, side: str) -> str:
    return style_of(element).get(f"words-{side}", "").strip("\"'")


def style_of(element: HtmlElement) -> Declarations:
    style = {name: element.get(old, "").lower() for old, name in _PRESENTATIONAL.items() if element.get(old)}
    for declaration in element.get("style", "").lower().replace("!important", "").split(";"):
        name, _, value = declaration.partition(":")
        style |= {name.strip(): value.strip()} if value else {}
    return style | ({"text-decoration-line": "line-through"} if element.tag in _MARKED else {})


def list_style(element: HtmlElement) -> str:
    style = style_of(element)
    return (style.get("list-style-type") or style.get("list-style", "")).partition(" ")[0]


def hides_all(style: Declarations) -> bool:
    """Whether the element is out of sight with all that it holds."""
    if not style:
        return False
    is_cut_off = style.get("overflow", "") in ("hidden", "clip")
    offsets = ("left", "top", "right") if style.get("position", "static") != "static" else ()
    return (
        style.get("display") == "none"
        or style.get("content-visibility") == "hidden"
        or style.get("mso-hide") == "all"
        or _number(style, "opacity") < _FAINTEST
        or (is_cut_off and any(_number(style, side) <= 1 for side in ("height", "max-height", "width", "max-width")))
        or any(_CLIPPED_AWAY.match(style.get(name, "")) for name in ("clip", "clip-path", "transform"))
        or any(_number(style, name) < _FAR_OFF for name in (*offsets, "text-indent", "margin-left"))
    )


@dataclass(frozen=True, slots=True)
class Look:
    """What an element hands down to those inside it, which may undo all but the line through it."""

    struck: bool = False
    concealed: bool = False
    tiny: bool = False
    colour: Colour | None = (0, 0, 0)  # None if transparent
    background: Colour | None = _WHITE  # None if a picture, or unknown

    @property
    def is_invisible(self) -> bool:
        return self.concealed or self.tiny or (self.colour == self.background is not None) or self.colour is None

    def within(self, style: Declarations) -> "Look":
        if not style:
            return self
        lines = style.get("text-decoration", "") + style.get("text-decoration-line", "")
        colour, background = self.colour, self.background
        if written := style.get("color"):
            colour = None if _TRANSPARENT.fullmatch(written) else _colour(written) or colour
        for name in ("background", "background-color", "background-image"):
            if (written := style.get(name, "none")) != "none" and not _TRANSPARENT.fullmatch(written):
                background = _colour(written)
        visibility = style.get("visibility")
        concealed = self.concealed if visibility in (None, "inherit") else visibility != "visible"
        return Look(self.struck or "line-through" in lines, concealed, self._is_tiny(style), colour, background)

    def _is_tiny(self, style: Declarations) -> bool:
        """Pages set a size of 0 on a box to close gaps, and a real size on the text inside it."""
        written = style.get("font-size") or ("0" if re.match(r"0\w*[/ ]", style.get("font", "")) else None)
        if written is None:
            return self.tiny and "font" not in style
        if not (size := _LENGTH.fullmatch(written)):
            return False
        if size[2] in _RELATIVE:
            return self.tiny or _float(size[1]) == 0
        return _float(size[1]) < (_SMALLEST if size[2] in ("px", "pt") else 0.01)


def _number(style: Declarations, name: str) -> float:
    """In pixels, roughly. Not a number if it is not given, so that no comparison holds."""
    length = _LENGTH.fullmatch(style.get(name, ""))
    return _float(length[1]) * (16 if length[2].endswith("em") else 1) if length else float("nan")


def _float(written: str) -> float:
    return float(written) if re.fullmatch(r"-?\d*\.?\d+", written) else float("nan")


def _colour(written: str) -> Colour | None:
    try:
        return ImageColor.getrgb(written)[:3]
    except ValueError:
        return None
