"""A claim rests on the matter that it is about. Where several fit and they differ, none is chosen."""

from collections.abc import Iterator

from core.bilingual import Bilingual
from core.folding import fold
from grounding.verifier.checks.comparison import Comparison
from grounding.verifier.checks.evidence import support
from grounding.verifier.checks.governed.reliance import name_of
from grounding.verifier.checks.word_presence import share_present
from grounding.verifier.governing.corpus import MemoryCorpus
from grounding.verifier.governing.library import Matter, in_order
from grounding.verifier.governing.phrasing import phrasing
from grounding.verifier.governing.sentences import Sentence
from grounding.verifier.governing.source import search_terms
from grounding.verifier.language.segmentation import tagged
from grounding.verifier.thresholds import (
    BETTER_ELSEWHERE,
    COPIED_SHARE,
    FEW_MATTERS,
    LEAST_COPIED_WORDS,
    OTHER_MATTER_CANDIDATES,
)
from grounding.verifier.verdict import Finding

_OTHER_MATTER = Bilingual(
    "“{words}”是另一份文件《{other}》的内容，不能用于所问的事项。",
    '"{words}" comes from another document, {other}, and does not govern the matter asked about.',
)
_STRANGER = Bilingual(
    "所查文件中没有“{name}”的合同，其他当事人的文件不能作为依据。",
    'No document in scope concerns "{name}", and another party\'s document proves nothing about it.',
)
_NAME_END = 8  # characters


def check(c: Comparison) -> Iterator[Finding]:
    governing = c.corpus
    matter = governing.matter_of(c.main.source)
    if not matter.is_general and (stranger := _stranger(c, matter)):
        name, is_sure = stranger
        yield Finding("other_matter", _STRANGER.format(name=name), *c.whole, "high", final=is_sure)
    elif other := _used_out_of_place(c) or _copied_from_elsewhere(c):
        own = (each for each in c.evidence.candidates if _is_in_place(c, each) and not each.only_names)
        yield c.finding("other_matter", c.whole, _OTHER_MATTER, next(own, None), final=True, other=label(c, other))


def label(c: Comparison, sentence: Sentence) -> str:
    """A title, with what tells it from its look-alikes."""
    profile = c.corpus.matter_of(sentence.source).profile
    rarest = min(profile.parties, key=lambda name: len(c.corpus.library.holders(name)), default="")
    mark = "/".join(filter(None, (rarest, profile.number.upper())))
    return f"{name_of(sentence.source)} ({mark})" if mark else name_of(sentence.source)


def _stranger(c: Comparison, matter: Matter) -> tuple[str, bool] | None:
    """A company, a contract number or a person that the question is about, and that the matter does not know."""
    governing = c.corpus
    if governing.asked.is_by_name or not matter.profile.parties:
        return None
    texts = [source.tight.text for source in governing.amended(matter).sources]
    # The pattern cannot tell where a company's name begins, so only its end is compared.
    names = [
        *governing.asked.strangers,
        *(each[-_NAME_END:] for each in phrasing("company").findall(governing.question)),
    ]
    person = phrasing("opening_name").match(governing.question)
    has_person = any(phrasing("surname").match(name) and len(name) < 4 for name in matter.profile.parties)
    guessed = [person["name"]] if person and has_person and tagged(person["name"])[0][1].startswith("nr") else []
    # 沈老师 is the party whose surname is 沈.
    surnames = {name[0] for name in matter.profile.parties}
    guessed = [
        name for name in guessed if not (name[0] in surnames and phrasing("form_of_address").fullmatch(name[1:]))
    ]
    unknown = [name for name in (*names, *guessed) if not any(fold(name, tight=True).text in text for text in texts)]
    return (unknown[0], unknown[0] not in guessed) if unknown else None


def _is_in_place(c: Comparison, sentence: Sentence) -> bool:
    matter, named = c.corpus.matter_of(sentence.source), c.corpus.named_in(c.answer[c.written.start : c.written.end])
    is_named_apart = named.is_by_name and any(named.fits(each.key) for each in c.corpus.matters)
    return matter in c.corpus.matters and (matter.is_general or not is_named_apart or named.fits(matter.key))


def _used_out_of_place(c: Comparison) -> Sentence | None:
    return None if _is_in_place(c, c.main) else c.main


def _copied_from_elsewhere(c: Comparison) -> Sentence | None:
    """A sentence of a matter that was ruled out, which has the claim's words where its own evidence lacks them."""
    library = c.corpus.library
    if len(library.particular) > FEW_MATTERS or len(c.claim.content) < LEAST_COPIED_WORDS:
        return None
    others = [
        each for each in in_order(map(library.matters.__getitem__, library.particular)) if each not in c.corpus.matters
    ]
    own = support(c.claim, c.evidence.core)
    if not others or own > sum(token.bulk for token in c.claim.content) - BETTER_ELSEWHERE:
        return None
    found = MemoryCorpus(library.load(key) for each in others for key in each.keys).search(
        _terms(c), OTHER_MATTER_CANDIDATES
    )
    best = max(found, key=lambda each: support(c.claim, [each]), default=None)
    is_copy = best and share_present(c.claim.content, [best.parsed]) >= COPIED_SHARE
    return best if best and is_copy and support(c.claim, [best]) >= own + BETTER_ELSEWHERE else None


def _terms(c: Comparison) -> dict[str, float]:
    return dict.fromkeys(search_terms(c.claim.text), 1.0)
