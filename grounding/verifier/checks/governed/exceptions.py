"""An answer must not leave out a provision that takes the asker's own case out of the rule that it cites."""

from collections.abc import Iterator, Sequence

from core.bilingual import Bilingual
from grounding.verifier import thresholds
from grounding.verifier.checks.comparison import Comparison
from grounding.verifier.checks.governed.facts import Facts
from grounding.verifier.checks.word_presence import presence, share_present
from grounding.verifier.governing.addresses import is_at
from grounding.verifier.governing.phrasing import labels, says
from grounding.verifier.governing.qualifying import qualifiers_of
from grounding.verifier.governing.sentences import Sentence
from grounding.verifier.verdict import Finding

_LEFT_OUT = Bilingual(
    "“{words}”没有考虑{label}对所问情形的另行规定：“{passage}”",
    '"{words}" leaves out {label}, which provides otherwise for the case asked about: "{passage}"',
)


def check(comparisons: Sequence[Comparison]) -> Iterator[Finding]:
    for c, exception, is_sure in left_out(comparisons):
        text = " ".join(each.written for each in exception.with_lead_in)
        label = exception.chunk.article or exception.source.profile.title
        yield c.finding("exception", c.whole, _LEFT_OUT, exception, final=is_sure, label=label, passage=text[:300])
        return


def left_out(comparisons: Sequence[Comparison]) -> Iterator[tuple[Comparison, Sentence, bool]]:
    """Each claim with an exception that fits the question, and whether no reading could dismiss it."""
    if not comparisons[0].question.content:
        return
    facts = Facts(comparisons)
    for c in comparisons:
        for rule in c.evidence.core[:2]:
            sources = c.corpus.amended(c.corpus.matter_of(rule.source)).sources
            stated = [each.sentence for each in qualifiers_of(rule, sources) if each.role == "exception" or says("excepts", each.sentence.parsed.text)]
            for exception in stated:
                if facts.fit(exception, rule, is_stated=True) and _is_left_out(comparisons, exception):
                    yield c, exception, facts.is_known_case(exception, rule) and c.written.reply is not None
            for exception in facts.spoken_of(sources):
                if _is_special_rule(c, exception, rule) and facts.fit(exception, rule, is_stated=False):
                    yield from [(c, exception, False)] if _is_left_out(comparisons, exception) else []


def _is_left_out(comparisons: Sequence[Comparison], exception: Sentence) -> bool:
    governing = comparisons[0].corpus
    is_instruction = any(each.by is exception and each.target for each in governing.changes)
    if governing.flaw(exception) or exception.only_names or is_instruction:
        return False
    parts = set(exception.with_lead_in)
    for c in comparisons:
        references = [*(each.reference for each in c.written.cited), *(t.reference for t in c.claim.tokens if t.reference)]
        is_cited = any(each.steps and is_at(exception, each) and not is_at(c.main, each) for each in references if c.evidence.core)
        if is_cited or parts & {*c.evidence.core}:
            return False
    told = [c.claim for c in comparisons]
    used = [sentence.parsed for c in comparisons for sentence in c.evidence.core]
    own = [token for token in exception.parsed.content if not any(token.key in each.keys for each in used)]
    return share_present([token for token in own if token.kind != "party"], told) < thresholds.TELLS_EXCEPTION


def _is_special_rule(c: Comparison, special: Sentence, rule: Sentence) -> bool:
    """Whether a sentence that does not name the rule still provides otherwise on its subject."""
    if special is rule or special in rule.lead_ins or (special.lead_in and special.lead_in is rule.lead_in):
        return False
    parts = [each.parsed for each in special.with_lead_in]
    text = "|".join(each.text for each in parts)
    heading = special.heading.parsed.text if special.heading else ""
    values = [token.value for token in c.claim.values if token.value and presence(token, rule.parsed)]
    has_rival = any(value.rivals(token.value) for value in values for token in special.parsed.values)
    is_law = special.source.profile.kind == "law"
    is_regime = is_law and bool(labels("regimes", text) - labels("regimes", rule.parsed.text))
    if not (says("excepts", text) or is_regime or (not is_law and (has_rival or says("special_heading", heading)))):
        return False
    topic = [token for each in (rule, *rule.context[:1]) for token in each.parsed.of_kind("word") if token.bulk == 1]
    shared = {token.key: token for token in topic if any(presence(token, each) == 1 for each in parts)}
    worth = sum(rule.source.rarity(token.text) for token in shared.values() if not says("idle_word", token.text))
    is_on_topic = bool(labels("topics", text) & labels("topics", rule.parsed.text)) and not is_law
    return is_on_topic or worth >= (thresholds.SAME_SUBJECT_OF_LAW if is_law and not is_regime else thresholds.SAME_SUBJECT_OF_RULE)
