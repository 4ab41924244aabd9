"""Where several contracts fit a question and they differ on the point, none of them answers it."""

from collections.abc import Iterator, Set
from itertools import islice

from core.bilingual import Bilingual
from grounding.verifier.checks.comparison import Comparison
from grounding.verifier.checks.governed.matters import label
from grounding.verifier.checks.word_presence import presence, share_present
from grounding.verifier.governing.corpus import MemoryCorpus
from grounding.verifier.governing.library import Matter
from grounding.verifier.governing.phrasing import labels
from grounding.verifier.governing.profile import checksums
from grounding.verifier.governing.sentences import Sentence
from grounding.verifier.governing.source import search_terms
from grounding.verifier.thresholds import COUNTERPART_CANDIDATES, LOOK_ALIKES_READ, SAME_CLAUSE_OF_FORM
from grounding.verifier.verdict import Finding

_DIFFER = Bilingual(
    "有 {count} 份文件与问题相符，且约定不同：《{first}》写的是“{words}”，《{second}》写的是“{passage}”。"
    "请说明指哪一份。",
    '{count} documents fit the question, and they differ: {first} says "{words}" and {second} says "{passage}". '
    "Say which is meant.",
)


def check(c: Comparison) -> Iterator[Finding]:
    matter = c.corpus.matter_of(c.main.source)
    if matter.is_general or len(fitting := _fitting(c, matter)) < 2:
        return
    own = [each for each in c.evidence.core if c.corpus.matter_of(each.source) is matter and not each.only_names]
    for other in _likeliest_to_differ(c, matter, fitting):
        for sentence in own:
            counterpart = _counterpart(c, sentence, other)
            if counterpart and _differs(c, sentence, counterpart):
                first, second, count = label(c, sentence), label(c, counterpart), str(len(fitting))
                yield c.finding(
                    "disagreement", c.whole, _DIFFER, counterpart, final=True, first=first, second=second, count=count
                )
                return


def _fitting(c: Comparison, matter: Matter) -> Set[str]:
    """The contracts of its sort that the question, the answer and the claim all leave open."""
    governing = c.corpus
    fitting: Set[str] = governing.library.by_family[matter.profile.family]
    for selection in (governing.asked, *map(governing.named_in, (c.answer, c.answer[c.written.start : c.written.end]))):
        fitting = next((group & fitting for group in selection.groups if matter.key in group), fitting)
    return fitting


def _likeliest_to_differ(c: Comparison, matter: Matter, fitting: Set[str]) -> list[Matter]:
    """Among thousands, those that are amended or that lack a clause with one of the claim's figures."""
    library = c.corpus.library
    clauses = [
        checksum
        for spot in filter(None, map(c.stated, c.claim.values))
        for checksum in checksums(spot.sentence.written, around=spot.written)
    ]
    others = (library.matters[key] for key in sorted(fitting) if key != matter.key)
    if len(fitting) > LOOK_ALIKES_READ and clauses and not matter.amendments:
        others = (
            each for each in others if each.amendments or any(part not in each.profile.figures for part in clauses)
        )
    return list(islice(others, LOOK_ALIKES_READ))


def _counterpart(c: Comparison, sentence: Sentence, other: Matter) -> Sentence | None:
    """The other contract's sentence on the same point, if it has one."""
    words = [token for token in sentence.parsed.content if token.kind == "word"]
    said = [token for token in words if presence(token, c.claim) or presence(token, c.question)] or words
    corpus = MemoryCorpus(c.corpus.amended(other).sources)
    found = corpus.search(dict.fromkeys(search_terms(sentence.parsed.text), 1.0), COUNTERPART_CANDIDATES)
    likeness = {
        each: (share_present(words, [each.parsed]) + share_present(said, [each.parsed])) / 2
        for each in found
        if not c.corpus.flaw(each) and not each.only_names
    }
    best = max(likeness, key=lambda each: (likeness[each], each.parsed.text == sentence.parsed.text), default=None)
    return best if best and likeness[best] >= SAME_CLAUSE_OF_FORM else None


def _differs(c: Comparison, sentence: Sentence, other: Sentence) -> bool:
    if any(c.corpus.matter_of(each.source) is c.corpus.matter_of(other.source) for each in c.evidence.core):
        return False
    used = [token for token in c.claim.content if presence(token, sentence.parsed) == 1 > presence(token, other.parsed)]
    has_rival = any(token.value and token.value.rivals(each.value) for token in used for each in other.parsed.values)
    is_single = bool(labels("single_terms", sentence.parsed.text) & labels("single_terms", other.parsed.text))
    is_swapped = _roles(sentence) != _roles(other) and _wording(sentence) == _wording(other)
    return has_rival or is_swapped or (is_single and any(token.tag.startswith("n") for token in used))


def _roles(sentence: Sentence) -> list[str]:
    return [token.key for token in sentence.parsed.tokens if token.kind in ("party", "force", "negation")]


def _wording(sentence: Sentence) -> list[str]:
    return [token.key for token in sentence.parsed.of_kind("word")]
