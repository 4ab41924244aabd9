import re
import tomllib
from importlib.resources import files

from core.folding import fold
from grounding.verifier.language.wordlists import any_of

_WORDS = tomllib.loads((files(__package__) / "words.toml").read_text(encoding="utf-8"))
_HAN = re.compile(r"[\u3400-\u9fff]")

SUPPOSITION = re.compile(_WORDS["supposition"], re.VERBOSE)
DENIAL = re.compile(_WORDS["denial"], re.VERBOSE)
CLAUSE_BREAK = re.compile(_WORDS["clause_break"], re.VERBOSE)
SCHEDULE = re.compile(_WORDS["schedule"], re.VERBOSE)
EACH = {per: re.compile(words, re.VERBOSE) for per, words in _WORDS["each"].items()}
UNIT_NAMES: dict[str, dict[str, list[str]]] = _WORDS["units"]
SIDES: list[list[str]] = _WORDS["sides"]
PURPOSES: dict[str, list[str]] = _WORDS["purposes"]


def any_word(words: tuple[str, ...]) -> str:
    """A pattern for any of `words` in folded text. It matches nothing if there are none."""
    folded = [text for word in words if (text := fold(word).text)]
    return rf"(?:(?<![a-z])|(?![a-z])){any_of(folded)}" if folded else "(?!)"


def absence_of(cues: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile(_WORDS["absence"].replace("{cue}", any_word(cues)), re.VERBOSE)


def language_of(text: str) -> str:
    sample = text[:5000]
    return "zh" if len(_HAN.findall(sample)) * 8 > len(sample) else "en"
