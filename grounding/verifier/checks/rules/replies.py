"""An opening yes or no must agree with what the evidence says of the thing asked."""

from collections.abc import Iterator

from core.bilingual import Bilingual
from grounding.verifier.checks.comparison import Comparison
from grounding.verifier.checks.rules.negation import is_negated
from grounding.verifier.checks.word_presence import share_present
from grounding.verifier.thresholds import ASKED_WORDS, NEAR_COPY_SHARE
from grounding.verifier.verdict import Finding

_OPPOSITE = Bilingual(
    "回答“{words}”与原文相反：“{passage}”", 'The reply "{words}" is the opposite of the source: "{passage}"'
)


def check(c: Comparison) -> Iterator[Finding]:
    if c.written.reply is None or not c.question.tokens or c.question.tokens[-1].negator:
        return
    asked = [token for token in c.question.of_kind("word") if token.bulk == 1][-ASKED_WORDS:]
    matches = (spot for token in asked for spot in c.matches(token, c.evidence.core))
    spots = [spot for spot in matches if spot.token.force or spot.token.negator]
    if not spots or not (
        all(spot.token.negator for spot in spots) if c.written.reply else not any(map(is_negated, spots))
    ):
        return
    c.signal("reply_opposed", 1)
    # The asker may have another case, party or figure in mind, and the reply be right for that.
    source = c.main.parsed
    is_hedged = (
        any(each.of_kind("condition", "limiting", "value") for each in (c.claim, source)) or len(source.clauses) > 1
    )
    is_literal = share_present(c.question.content, [source]) >= NEAR_COPY_SHARE and not c.question.keys & {
        "must",
        "not",
    }
    yield c.finding("negation", c.written.reply_span, _OPPOSITE, spots[0], sure=is_literal and not is_hedged)
