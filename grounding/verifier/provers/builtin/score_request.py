"""Words a claim and its evidence for the scorer."""

from collections.abc import Iterator

from core.bilingual import Bilingual
from grounding.verifier.checks.comparison import Comparison
from grounding.verifier.checks.word_presence import best_presence, presence, share_present
from grounding.verifier.governing.sentences import Sentence
from grounding.verifier.language.parsed_text import ParsedText
from grounding.verifier.language.tokens import Token
from grounding.verifier.language.wordlists import pattern
from grounding.verifier.provers.builtin.opposites import with_opposite_reply
from grounding.verifier.provers.builtin.scoring.types import ScoreRequest
from grounding.verifier.thresholds import CLOSE_WORDING_SLOPE, FULL_SIGNAL_LENGTH, FULL_SIGNAL_SENTENCES

_ORDERS = {
    -1: Bilingual("{}不到{}。", "{} is less than {}."),
    0: Bilingual("{}正好是{}。", "{} is exactly {}."),
    1: Bilingual("{}已超过{}。", "{} is more than {}."),
}


def score_request(c: Comparison, *, is_held: bool, is_suspect: bool) -> ScoreRequest:
    copied = c.evidence.is_copy and not (is_held or is_suspect) and c.written.reply is None
    features = {
        **c.signals,
        "length": min(1.0, len(c.claim.content) / FULL_SIGNAL_LENGTH),
        "sentences": (len(c.evidence.core) - 1) / FULL_SIGNAL_SENTENCES,
        "english": float(not c.main.parsed.is_chinese),
        "reply": float(c.written.reply is not None),
        "calculated": float(bool(c.calculated)),
        "among_others": float(bool(c.siblings)),
        "dependent": float(c.goes_on),
        **({"translated": 1.0} if c.is_translated else _from_wording(c, is_suspect=is_held or is_suspect)),
    }
    claim = c.written.text or c.answer[c.written.start : c.written.end]
    # A held claim is only ranked, and its wording is enough for that.
    entail = not (copied or is_held)
    return ScoreRequest(claim, _evidence(c), _setting(c), entail, copied, features, with_opposite_reply(c.written))


def _setting(c: Comparison) -> str:
    """What the reader has in mind on reaching the claim."""
    # The dots tell the model that this is not the reply itself, which must be to the point.
    before = c.previous.written.text if c.previous and c.goes_on else "…" if c.previous and c.question.raw else ""
    return " ".join(filter(None, (c.question.raw, c.written.context, before)))


def _from_wording(c: Comparison, *, is_suspect: bool) -> dict[str, float]:
    """Most of the signals in the claim's favour count only where no rule has a doubt."""
    stated = {pair for parsed in c.evidence.parsed_texts for pair in parsed.pairs}
    in_order = len(stated & c.claim.pairs.keys()) / len(c.claim.pairs) if c.claim.pairs else 0.0
    always = {"in_order": in_order, "evidence_unsaid": 1 - share_present(c.main.parsed.content, c.told)}
    if is_suspect:
        return always
    is_settled = c.is_bare and "value_matched" in c.signals and "value_elsewhere" not in c.signals
    return {
        **always,
        "unsuspected": 1.0,
        "close_wording": max(0.0, 1 - CLOSE_WORDING_SLOPE * c.signals.get("uncovered", 0)) * (not c.is_bare),
        "value_settled": is_settled * (1 - c.signals.get("value_rival", 0)) * (1 - c.signals.get("question_unmet", 0)),
    }


def _evidence(c: Comparison) -> str:
    wording = {
        token.key: parsed.written(token)
        for parsed in (c.question, c.claim)
        for token in reversed(parsed.content)
        if (token.kind in ("party", "value") and not _is_english_pronoun(token, c))
        or (token.kind == "word" and parsed is c.claim and _is_chinese_word(token))
    }
    parts = dict.fromkeys(_reworded(each, wording) for each in c.evidence.whole if _is_needed(each, c))
    return " ".join(" ".join([*_glosses(c), *_amendment_title(c), *parts, *_workings(c)]).split())


def _glosses(c: Comparison) -> Iterator[str]:
    """Says who a party is, where the claim gives the name of one that the evidence only implies."""
    parties = c.main.source.parties.by_key
    named = {
        token.key: token
        for token in c.claim.of_kind("party")
        if (token.tag == "name" and c.found[token] < 1) or _is_english_pronoun(token, c)
    }
    for key, token in named.items():
        if key in parties and (role := min(parties[key].names, key=len)) != (name := c.claim.written(token)):
            yield f"{role}: {name}." if name.isascii() else f"{role}：{name}。"


def _amendment_title(c: Comparison) -> Iterator[str]:
    """An amendment's clause seldom says which amendment it is in, though the claim may."""
    profile = c.main.source.profile
    is_shown = any(each.written.strip() == profile.title for each in c.evidence.whole if _is_needed(each, c))
    if profile.kind == "amendment" and not is_shown and pattern("names_amendment", "proving").search(c.claim.text):
        yield f"{profile.title}:"


def _workings(c: Comparison) -> Iterator[str]:
    """What code has worked out, in words, since the model can do no arithmetic."""
    is_chinese = c.main.parsed.is_chinese
    for token, steps in c.calculated.items():
        yield f"{steps[-1].expression} = {c.claim.written(token)}{'。' if is_chinese else '.'}"
    for each in c.measured:
        order = _ORDERS[each.order].in_language("zh" if is_chinese else "en")
        yield order.format(each.fact.written, each.limit.written)


def _is_english_pronoun(token: Token, c: Comparison) -> bool:
    """Put for a party's name, it would make nonsense: "our shall pay"."""
    return token.tag == "pronoun" and (c.is_translated or token.text.isascii())


def _is_chinese_word(token: Token) -> bool:
    """English is left alone, since a synonym would need inflecting."""
    return len(token.text) > 1 and not token.text.isascii()


def _is_needed(sentence: Sentence, c: Comparison) -> bool:
    """A heading costs the model time, so it is sent only where it has a word that the text lacks."""
    if not sentence.is_heading or sentence in c.evidence.core:
        return True
    text = [each.parsed for each in c.evidence.whole if not each.is_heading]
    asked = [token for token in (*c.claim.content, *c.question.content) if token.bulk == 1]
    return any(presence(token, sentence.parsed) == 1 > best_presence(token, text) for token in asked)


def _is_repeated(parsed: ParsedText, token: Token) -> bool:
    """甲方（某公司） says who is who only while the two names differ."""
    beside = parsed.content[max(token.place - 1, 0) : token.place + 2]
    return any(each.key == token.key for each in beside if each is not token)


def _reworded(sentence: Sentence, wording: dict[str, str]) -> str:
    """The sentence in the claim's own names, numerals and synonyms, which the rules have already compared."""
    parsed = sentence.parsed
    text, position = "", 0
    for token in parsed.content:
        if token.key in wording and not _is_repeated(parsed, token):
            start, end = parsed.folded.span(token.start, token.end)
            text += parsed.raw[position:start] + wording[token.key]
            position = end
    text += parsed.raw[position:]
    return f"{text.rstrip(':：.。')}:" if sentence.is_heading else text
