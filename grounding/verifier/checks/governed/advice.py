"""Advice needs no proof, but must not be to do what the documents forbid."""

from collections.abc import Iterator, Sequence

from core.bilingual import Bilingual
from core.folding import fold
from grounding.verifier.answer.claims import Claim
from grounding.verifier.checks.comparison import Comparison
from grounding.verifier.checks.word_presence import presence
from grounding.verifier.governing.corpus import MemoryCorpus
from grounding.verifier.governing.phrasing import labels, phrasing, says
from grounding.verifier.governing.sentences import Sentence
from grounding.verifier.governing.source import search_terms
from grounding.verifier.language.parsed_text import ParsedText
from grounding.verifier.language.tokens import Token
from grounding.verifier.language.wordlists import patterns
from grounding.verifier.thresholds import FORBIDDEN_WORDS, PROHIBITION_CANDIDATES
from grounding.verifier.verdict import Finding

_FORBIDDEN = Bilingual(
    "建议“{words}”涉及文件禁止或限制的行为：“{passage}”",
    'The advice "{words}" is to do something that the documents forbid or restrict: "{passage}"',
)
_OPENING, _FREE_ACT = patterns("assertions", "advice_opening", "free_act")


def check(comparisons: Sequence[Comparison]) -> Iterator[Finding]:
    for c in comparisons:
        # An LLM may yet take a claim that opens with 建议 for mere advice.
        for advice in [c.written] * bool(_OPENING.match(c.claim.text)) + c.written.advice:
            if bar := _prohibition(c, advice):
                yield c.finding("exception", (advice.start, advice.end), _FORBIDDEN, bar, final=True)


def _prohibition(c: Comparison, advice: Claim) -> Sentence | None:
    """What the advice only prepares for or asks leave for is not what it advises."""
    said = ParsedText(phrasing("only_preparing").sub("", fold(advice.text).text))
    if not said.content or says("asks_leave", said.text):
        return None
    sources = [each for each in c.corpus.sources if each.profile.kind not in ("law", "judgment")]
    acts = labels("acts", said.text)
    alike = MemoryCorpus(sources).search(dict.fromkeys(search_terms(said.text), 1.0), PROHIBITION_CANDIDATES)
    known = [each for source in sources for act in sorted(acts) for each in source.prohibitions.get(act, ())]
    worded = (each for each in alike if _is_forbidden_in(c, said, each))
    return next((each for each in (*known, *worded) if not c.corpus.flaw(each) and not each.is_heading), None)


def _is_forbidden_in(c: Comparison, said: ParsedText, sentence: Sentence) -> bool:
    """Whether the advice has an act that the sentence forbids, and something that it forbids it of."""
    is_item = any(token.key == "must_not" for each in sentence.lead_ins for token in each.parsed.clauses[-1])
    barred = [
        token
        for token in sentence.parsed.of_kind("word")
        if (is_item or (token.force and token.force.key == "must_not")) and not says("idle_word", token.text)
    ]
    shared = {token.key: token for token in barred if presence(token, said) == 1}
    has_act = any(_is_act(token, barred) for token in shared.values())
    if has_act and sum(token.bulk for token in shared.values()) >= min(FORBIDDEN_WORDS, len(barred)):
        return True
    # To do anything much to a thing that the document mentions only to protect it may be the same act in other words.
    things = (each for each in shared.values() if each.bulk == 1 and not _is_act(each, barred))
    handled = (each for each in things if says("before_object", said.text[: max(said.text.find(each.text), 0)]))
    is_protected = any(sentence.source.rarity(each.text) == 1 and presence(each, c.question) < 1 for each in handled)
    return is_protected and not any(_FREE_ACT.match(said.text, each.start) for each in said.tokens)


def _is_act(token: Token, barred: Sequence[Token]) -> bool:
    return (
        token.tag.startswith("v")
        if not token.text.isascii()
        else token is barred[0] or token.segment > barred[0].segment
    )
