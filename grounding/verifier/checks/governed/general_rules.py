"""A contract's own term comes before the law's default, and a special law before a general one."""

from collections.abc import Iterator, Sequence

from core.bilingual import Bilingual
from grounding.verifier.checks.comparison import Comparison
from grounding.verifier.checks.governed.reliance import name_of
from grounding.verifier.checks.word_presence import share_present
from grounding.verifier.governing.corpus import MemoryCorpus
from grounding.verifier.governing.library import Matter
from grounding.verifier.governing.phrasing import labels, says
from grounding.verifier.governing.sentences import Sentence
from grounding.verifier.governing.source import search_terms, short_title
from grounding.verifier.thresholds import LEAST_COPIED_WORDS, OWN_TERM_CANDIDATES, SAME_POINT_ELSEWHERE
from grounding.verifier.verdict import Finding

_OWN_TERM = Bilingual(
    "回答只依据了法律的一般规定，而《{title}》对此另有规定：“{passage}”",
    'The answer rests on the general law alone, and {title} has its own term on the point: "{passage}"',
)
_ONLY_LAW = Bilingual(
    "问题问的是《{title}》，但只在法律的一般规定中找到了与回答相近的内容。",
    "The question is about {title}, and only the general law has anything like this answer.",
)


def check(comparisons: Sequence[Comparison]) -> Iterator[Finding]:
    governing = comparisons[0].corpus
    core = [sentence for c in comparisons for sentence in c.evidence.core]
    used = {governing.matter_of(sentence.source) for sentence in core}
    if not used or any(matter.profile.kind != "law" for matter in used) or governing.asked.laws:
        return
    subjects = labels("special_laws", governing.question) - labels(
        "special_laws", "|".join(each.parsed.text for each in core)
    )
    subjects -= {short_title(matter.profile.title) for matter in used}
    for matter in governing.matters:
        is_special_law = matter.profile.kind == "law" and short_title(matter.profile.title) in subjects
        for c in comparisons if is_special_law or _is_asked_about(comparisons[0], matter) else ():
            if own := _own_term(c, matter, 0 if is_special_law else SAME_POINT_ELSEWHERE):
                yield c.finding("exception", c.whole, _OWN_TERM, own, title=name_of(own.source))
                return
    asked = [matter for matter in governing.matters if _is_asked_about(comparisons[0], matter)]
    if asked and not says("names_law", governing.answer):
        c, title = comparisons[0], asked[0].profile.title
        yield Finding("other_matter", _ONLY_LAW.format(title=title), *c.whole, "high")


def _is_asked_about(c: Comparison, matter: Matter) -> bool:
    governing = c.corpus
    is_named = governing.asked.is_by_name and governing.asked.fits(matter.key)
    return is_named and not says("asks_the_law", governing.question) and not says("says_silent", governing.answer)


def _own_term(c: Comparison, matter: Matter, least: float) -> Sentence | None:
    words = list({token.key: token for token in c.claim.of_kind("word") if token.bulk == 1}.values())
    terms = dict.fromkeys(search_terms(f"{c.claim.text}|{c.question.text}"), 1.0)
    found = MemoryCorpus(c.corpus.amended(matter).sources).search(terms, OWN_TERM_CANDIDATES)
    shares = {
        each: share_present(words, [each.parsed]) for each in found if not (each.only_names or c.corpus.flaw(each))
    }
    best = max(shares, key=shares.__getitem__, default=None)
    return best if best and len(words) >= LEAST_COPIED_WORDS and shares[best] >= least else None
