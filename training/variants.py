"""Makes further examples by code: edits of right claims, light rewordings of the evidence, and joined claims."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from random import Random

from grounding.verifier.language.quantities import find_quantities
from grounding.verifier.provers.builtin.scoring import ScoreRequest
from inference.overlap import overlap
from training import variant_words as words
from training.examples import Example

Edit = tuple[int, int, str]  # start, end and replacement in a claim

_SENTENCE_GAP = re.compile(r"(?<=[。.；;]) ")
_LABEL = re.compile(r"^(?:[^:]{1,40}: )?(?:第\S+条|[\d.]*\(\w+\)|[\d.]+ |（\S+）)?\s*")
_SWAPPED_VALUES = {"money", "ratio", "date", "period", "measure"}
_ANOTHER_SENTENCE = 0.7  # a sentence with more of its wording in the evidence is that evidence, under other names
_TOO_EASY = 0.15
_SHORTEST_CLAIM = 16
_LONGEST_EXTRACT = 260


def variants(examples: Sequence[Example], random: Random) -> list[list[Example]]:
    """Groups of near twins, which teach most when they share a step."""
    by_document = defaultdict(list)
    for example in examples:
        by_document[example.document].append(example)
    return [group for related in by_document.values() for group in _of_document(related, random) if group]


def _of_document(examples: list[Example], random: Random) -> Iterator[list[Example]]:
    right = [example for example in examples if example.supported]
    for example in right:
        yield [example, *edits] if (edits := edited(example, random)) else []
        if bare := bared(example):
            yield [bare, *edited(bare, random)]
    for extract in {each.request.evidence: each for each in right}.values():
        if reworded := extracted(extract, random):
            yield [reworded, *edited(reworded, random)]
    alone = [each for each in examples if not each.request.question and len(each.request.claim) >= _SHORTEST_CLAIM]
    for first in (example for example in alone if example.supported):
        yield joined(first, random.choice(alone), random)
        yield misplaced(first, examples)


def edited(example: Example, random: Random) -> list[Example]:
    """A wrong twin of a right example, if any edit applies to it."""
    editors: dict[str, Callable[[ScoreRequest], Iterator[list[Edit]]]] = {
        "party_swap": _swap_parties,
        "value_swap": _swap_value,
        "contradicted": _oppose,
        "dropped_condition": _drop_condition,
    }
    options = {kind: found for kind, editor in editors.items() if (found := list(editor(example.request)))}
    if not options:
        return []
    kind = random.choice(list(options))
    claim, wrong = _apply(example.request.claim, random.choice(options[kind]))
    return [Example(replace(example.request, claim=claim), False, kind, example.document, wrong)]


def extracted(example: Example, random: Random) -> Example | None:
    """The evidence's longest sentence as a claim, with a few words exchanged for their synonyms."""
    evidence = example.request.evidence
    claim = _LABEL.sub("", max(_SENTENCE_GAP.split(evidence), key=len))
    if not _SHORTEST_CLAIM <= len(claim) <= _LONGEST_EXTRACT or not claim.endswith(("。", ".")):
        return None
    for word, synonyms in words.SYNONYMS.items():
        if random.random() < 0.5:
            claim = _word(word).sub(random.choice(synonyms), claim)
    for pattern, recastings in words.RECASTINGS.items():
        if random.random() < 0.5:
            claim = re.sub(pattern, random.choice(recastings), claim, count=1)
    return Example(ScoreRequest(claim, evidence), True, "verbatim", example.document)


def bared(example: Example) -> Example | None:
    """The one value of an answer to "how much" or "how long", with no words around it."""
    request = example.request
    values = find_quantities(request.claim.lower())
    if len(values) != 1 or not re.search(words.ASKS_FOR_VALUE, request.question):
        return None
    value = request.claim[values[0].start : values[0].end]
    if values[0].quantity.dimension not in _SWAPPED_VALUES or value not in request.evidence:
        return None
    return replace(example, request=replace(request, claim=value + ("." if request.claim.isascii() else "。")))


def joined(right: Example, other: Example, random: Random) -> list[Example]:
    """Two claims as one sentence over the evidence of both: real answers are longer than written ones."""
    if (right.request.evidence == other.request.evidence and not other.supported) or right is other:
        return []
    first, second = random.sample([right, other], 2)
    opening = first.request.claim.rstrip("。.") + ("; " if first.request.claim.isascii() else random.choice("，；"))
    sentences = [
        part for each in random.sample([first, second], 2) for part in _SENTENCE_GAP.split(each.request.evidence)
    ]
    request = ScoreRequest(opening + second.request.claim, " ".join(dict.fromkeys(sentences)))
    shift = len(opening) if other is second else 0
    wrong = tuple((start + shift, end + shift) for start, end in other.wrong)
    return [] if other.kind == "no_evidence" else [Example(request, other.supported, other.kind, other.document, wrong)]


def misplaced(right: Example, related: Sequence[Example]) -> list[Example]:
    """A right claim beside the two sentences of its document that look most like its evidence and are not."""
    claim, evidence = right.request.claim, right.request.evidence
    sentences = dict.fromkeys(part for each in related for part in _SENTENCE_GAP.split(each.request.evidence))
    others = [part for part in sentences if overlap(_LABEL.sub("", part), evidence) < _ANOTHER_SENTENCE]
    closest = " ".join(sorted(others, key=lambda part: overlap(claim, part))[-2:])
    if not _TOO_EASY < overlap(claim, closest) <= overlap(claim, evidence):
        return []
    return [Example(ScoreRequest(claim, closest), False, "no_evidence", right.document)]


def _swap_parties(request: ScoreRequest) -> Iterator[list[Edit]]:
    if re.search(words.MUTUAL, request.claim + request.evidence):
        return
    for one, other in words.COUNTERPARTS:
        found = list(re.finditer(f"{one}|{other}", request.claim))
        if found and one in request.evidence and other in request.evidence:
            yield [(*match.span(), other if match[0] == one else one) for match in found]


def _swap_value(request: ScoreRequest) -> Iterator[list[Edit]]:
    offered = find_quantities(request.evidence.lower())
    for stated in find_quantities(request.claim.lower()):
        mine = stated.quantity
        for other in offered:
            is_like = (other.quantity.dimension, other.quantity.unit) == (mine.dimension, mine.unit)
            if is_like and mine.dimension in _SWAPPED_VALUES and not mine.follows_from(other.quantity):
                yield [(stated.start, stated.end, request.evidence[other.start : other.end])]


def _oppose(request: ScoreRequest) -> Iterator[list[Edit]]:
    for word, opposites in words.OPPOSITES.items():
        if (match := _word(word).search(request.claim)) and word in request.evidence:
            yield from ([(*match.span(), opposite)] for opposite in opposites if opposite not in request.evidence)


def _drop_condition(request: ScoreRequest) -> Iterator[list[Edit]]:
    for match in re.finditer(words.CONDITION, request.claim):
        if not request.question and match[0] in request.evidence:
            yield [(*match.span(), "")]


def _word(word: str) -> re.Pattern[str]:
    """The word where it stands alone and is not negated."""
    return re.compile(rf"(?<![a-zA-Z不-]){word}(?![a-z]| not)")


def _apply(claim: str, edits: list[Edit]) -> tuple[str, tuple[tuple[int, int], ...]]:
    text, position, spans = "", 0, []
    for start, end, replacement in edits:
        text += claim[position:start]
        spans += [(len(text), len(text) + len(replacement))] if replacement else []
        text, position = text + replacement, end
    return text + claim[position:], tuple(spans)
