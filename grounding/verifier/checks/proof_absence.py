""" "The contract has no such term" stands only if all of it was read, and search finds nothing against it."""

from collections.abc import Iterator, Sequence

from core.bilingual import Bilingual
from core.folding import fold
from grounding.verifier.checks.comparison import Comparison
from grounding.verifier.checks.proof_types import Proof
from grounding.verifier.checks.word_presence import share_present
from grounding.verifier.governing.source import Source
from grounding.verifier.language.tokens import Token
from grounding.verifier.language.wordlists import pattern
from grounding.verifier.thresholds import ABSENT_WORDS_FOUND
from grounding.verifier.verdict import Finding

_UNREAD = Bilingual(
    "不能确认“{words}”：大模型没有通读全部相关文件。",
    '"{words}" could not be confirmed: the LLM did not read the whole document.',
)
_UNSEARCHED = Bilingual(
    "“{words}”称文件没有某项内容，但证明没有说明查找了什么。",
    '"{words}" says that the documents lack something, but its proof does not say what was searched for.',
)
_THERE = Bilingual(
    "回答称“{words}”，但原文有“{term}”：“{passage}”",
    'The answer says "{words}", but the source has "{term}": "{passage}"',
)
_ABSENCE, _ABOUT_TERMS = pattern("absence", "proving"), pattern("about_terms", "proving")


def check(c: Comparison, proof: Proof, read_whole: Sequence[Source]) -> Iterator[Finding]:
    if proof.basis != "absent" and not proof.searched:
        if says_absent(c):
            yield c.finding("proof", c.whole, _UNSEARCHED)
        return
    needed = {*c.corpus.matter_sources, *(line.source for line in proof.lines)}
    if not read_whole or not needed <= set(read_whole):
        yield c.finding("proof", c.whole, _UNREAD)
        return
    terms = {fold(term, tight=True).text: term for term in proof.searched if term.strip()}
    if not terms:
        yield c.finding("proof", c.whole, _UNSEARCHED)
    # A line that the proof cites has been weighed.
    unweighed = (line for source in read_whole for line in source.sentences if line not in c.evidence.whole)
    subjects = list(_subjects(c))
    for line in unweighed:
        text = fold(line.written, tight=True).text
        found = [term for folded, term in terms.items() if folded in text]
        found += [
            c.claim.written(words[0], words[-1])
            for words in subjects
            if share_present(words, [line.parsed]) >= ABSENT_WORDS_FOUND
        ]
        if found and not c.corpus.flaw(line):
            yield c.finding("proof", c.whole, _THERE, line, term=found[0])
            return


def _subjects(c: Comparison) -> Iterator[list[Token]]:
    """The claim's own words for each thing that it says is lacking, so that the search does not rest on the proof's."""
    for match in _ABSENCE.finditer(c.claim.text):
        start, end = match.span(match.lastgroup or 0)
        words = [token for token in c.claim.of_kind("word") if start <= token.start < end]
        if telling := [token for token in words if not _ABOUT_TERMS.fullmatch(token.text)]:
            yield telling


def says_absent(c: Comparison) -> bool:
    """Unless it repeats the source's own 没有约定的 or the asker's, or speaks of an option that was not chosen."""
    if any(void.kind == "unselected" for line in c.evidence.core for void in line.source.voids.get(line, ())):
        return False
    others = [*(line.parsed.text for line in c.evidence.whole), c.question.text.replace("有没有", "")]
    return bool(_ABSENCE.search(c.claim.text)) and not any(map(_ABSENCE.search, others))
