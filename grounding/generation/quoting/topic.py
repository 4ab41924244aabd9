"""What a question asks about, apart from the words that say which document is meant."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files

from core.folding import fold
from grounding.retrieval.query import weigh_terms
from grounding.verifier.governing.source import Source
from grounding.verifier.governing.text import GoverningText
from grounding.verifier.language.lexicon import stem, synonyms
from grounding.verifier.language.parsed_text import ParsedText
from grounding.verifier.language.tokens import Token
from grounding.verifier.language.wordlists import any_of, groups, pattern, phrases

WORDS = tomllib.loads((files(__package__) / "subjects.toml").read_text(encoding="utf-8"))
_ENGLISH_WORD = re.compile("[a-z]+")
_NAME = re.compile(r"(?<=[a-z,] )[A-Z][A-Za-z]+|(?<=[\u3400-\u9fff])[A-Z][A-Za-z]+|[A-Z][A-Za-z]+(?= ?[\u3400-\u9fff])")

SPECIFIC_WEIGHT = 2.0
NOUN_WEIGHT = 1.0
# A verb says less of a question's subject than a noun does.
VERB_WEIGHT = 0.6
CIRCUMSTANCE_WEIGHT = 0.3
# The kinds of value that can answer each kind of question.
_ANSWERS = {
    "money": {"money", "ratio"},
    "amount": {"money", "ratio", "number", "count", "measure"},
    "period": {"period", "date"},
    "date": {"date", "period"},
}


@dataclass(frozen=True)
class Term:
    words: re.Pattern[str]  # over `searchable` text
    weight: float
    is_specific: bool = False


@dataclass(frozen=True)
class Topic:
    text: str  # the question, without its names
    terms: tuple[Term, ...]
    wanted: tuple[set[str], ...]  # for each value that is asked for, the kinds that would do
    names: tuple[str, ...] = ()  # such as a street or a product, which the right contract must have
    asks_the_law: bool = False
    point: tuple[Term, ...] = ()  # the terms of its last clause, where the asking is done
    question: str = ""  # with its names


def searchable(text: str) -> str:
    return _ENGLISH_WORD.sub(lambda word: stem(word[0]), fold(text).text)


def topic_of(question: str, governing: GoverningText) -> Topic:
    text = governing.question
    for mention in governing.library.mentions(text):
        text = text.replace(mention.text, " ") if mention.keys else text
    names = tuple(name for each in _NAME.findall(question) if (name := each.lower()) in text)
    names = tuple(name for name in names if searchable(name) not in _subjects()[1].keys() | _idle())
    text = re.sub(rf"(?<![a-z]){any_of(names)}", " ", text) if names else text
    if asks_overview(text):
        return Topic(text, (), ())
    named = [*governing.asked.laws, *map(governing.matter_of, governing.matter_sources)]
    titles = searchable(" | ".join(f"{each.profile.title} | {each.profile.name}" for each in named))
    asked = [name for name in _ANSWERS if pattern(f"asks_{name}").search(text)]
    terms = list(dict.fromkeys(_terms(text, titles)))
    # "Within 45 days" answers 付款期限是多久, though it has no word for 期限.
    if "period" in asked or "date" in asked:
        terms = [term for term in terms if term != _subjects()[1][WORDS["period"]]] or terms
    # One unlisted word, such as "ping", asks nothing, even if a document happens to have it.
    if len(ParsedText(governing.question).tokens) == 1:
        terms = [term for term in terms if term.is_specific]
    terms = _with_compounds(terms, searchable(text), governing.matter_sources)
    if governing.asked.is_by_name or len(governing.library.particular) == 1:
        terms = _discounted(terms, governing.matter_sources)
    periods = {"period"} if re.search(WORDS["about_time"], text) else set()
    wanted = tuple(_ANSWERS[name] | periods if name == "amount" else _ANSWERS[name] for name in asked)
    last = searchable(pattern("asked_part", "proving").findall(text)[0])
    point = tuple(term for term in terms if term.words.search(last))
    return Topic(text, tuple(terms), wanted, names, _asks_the_law(governing), point, governing.question)


def asks_overview(folded: str) -> bool:
    return bool(re.search(WORDS["asks_overview"], folded))


def _asks_the_law(governing: GoverningText) -> bool:
    """Someone who tells their own story, and names no party, does not mean one of a library's many contracts."""
    is_personal = len(governing.library.particular) > 1 and re.search(WORDS["personal"], governing.question)
    return bool(is_personal or re.search(WORDS["asks_the_law"], governing.question)) and not governing.asked.is_by_name


def is_unasked_breach(topic: Topic, text: str) -> bool:
    return bool(re.search(WORDS["breach"], fold(text).text)) and not re.search(WORDS["asks_breach"], topic.text)


def specific_terms(text: str) -> set[Term]:
    known, subjects = _subjects()
    return {subjects[words] for words in known.findall(searchable(text)) if subjects[words].is_specific}


@cache
def one_sided_terms() -> set[Term]:
    return specific_terms(WORDS["one_sided"])


def _with_compounds(terms: list[Term], question: str, sources: Sequence[Source]) -> list[Term]:
    """病假工资 is not 工资. A noun that narrows a subject is needed, if the contract never uses it."""
    subjects = {match.start() for term in terms if term.is_specific for match in term.words.finditer(question)}

    def narrows(term: Term) -> bool:
        ends = (match.end() + question.startswith(" ", match.end()) for match in term.words.finditer(question))
        is_attached = term.weight == NOUN_WEIGHT and not subjects.isdisjoint(ends)
        return is_attached and not any(term.words.search(searchable(each.reading.text)) for each in sources)

    return [replace(term, is_specific=True) if sources and narrows(term) else term for term in terms]


def _discounted(terms: list[Term], sources: Sequence[Source]) -> list[Term]:
    """Beside a specific subject, a word that the contract never uses is one of the asker's own circumstances."""
    if not sources or not any(term.is_specific for term in terms):
        return terms
    text = searchable(" ".join(each.reading.text for each in sources))
    return [
        term if term.is_specific or term.words.search(text) else replace(term, weight=CIRCUMSTANCE_WEIGHT)
        for term in terms
    ]


def _terms(folded: str, titles: str) -> Iterator[Term]:
    """The listed subjects, and then the other words. A word of the title only says which document is meant."""
    known, subjects = _subjects()
    tokens = ParsedText(folded).tokens
    stemmed = searchable(folded)
    edges = {len(searchable(folded[:at])) for token in tokens for at in (token.start, token.end)}
    taken: set[int] = set()
    for match in known.finditer(stemmed):
        # One character is a subject only as a word of its own: not the 交 of 交通.
        if len(match[0]) > 1 or set(match.span()) <= edges:
            taken.update(range(*match.span()))
            if match[0] not in titles:
                yield subjects[match[0]]
    for token in tokens:
        word, end = searchable(token.text), len(searchable(folded[: token.end]))
        is_new = taken.isdisjoint(range(end - len(word), end)) and word not in titles
        if token.kind == "word" and is_new and len(word) > 1 and word not in _idle():
            weight = VERB_WEIGHT if token.tag[:1] in tuple("vadcr") else NOUN_WEIGHT
            yield Term(_any([token.text, *_alike(token)]), weight)


def _alike(token: Token) -> list[str]:
    legal = (term for term, weight in weigh_terms(token.text).items() if weight < 1)
    return [word for word in (*synonyms().get(token.key, ()), *legal) if len(word) > 1]


def _any(words: list[str]) -> re.Pattern[str]:
    return re.compile(rf"(?:(?<![a-z])|(?![a-z])){any_of({searchable(word) for word in words})}")


@cache
def _idle() -> set[str]:
    return set(map(searchable, phrases(WORDS["idle"])))


@cache
def _subjects() -> tuple[re.Pattern[str], dict[str, Term]]:
    terms = {
        searchable(word): term
        for name, weight in (("general", NOUN_WEIGHT), ("specific", SPECIFIC_WEIGHT))
        for group in groups(WORDS[name])
        for term in [Term(_any([*group, *phrases(WORDS["met_by"].get(group[0], ""))]), weight, name == "specific")]
        for word in group
    }
    return re.compile(rf"(?:(?<![a-z])|(?![a-z])){any_of(terms)}"), terms
