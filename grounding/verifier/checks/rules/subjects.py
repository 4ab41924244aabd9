"""Of two like provisions, an answer must use the one that is asked about: a tenant's notice is not a landlord's."""

from collections.abc import Iterator

from core.bilingual import Bilingual
from grounding.verifier.checks.comparison import Comparison
from grounding.verifier.checks.evidence import parsed_texts_of
from grounding.verifier.checks.rules.conditions import is_ruled_out
from grounding.verifier.checks.word_presence import best_presence, share_present
from grounding.verifier.governing.sentences import Sentence
from grounding.verifier.language.parsed_text import ParsedText
from grounding.verifier.language.tokens import Token
from grounding.verifier.language.wordlists import pattern
from grounding.verifier.thresholds import (
    ACTING_FIT_SHARE,
    CLEAR_FIT_SHARE_UNOPPOSED,
    LEAST_LEAD,
    LIKE_PROVISION_SHARE,
    PRESENCE_POWER,
    SHORTEST_CASE,
    WORD_IS_PRESENT,
)
from grounding.verifier.verdict import Finding

_OTHER_PARTY = Bilingual(
    "问的是{party}，而“{words}”说的是另一方。关于{party}的原文是：“{passage}”",
    'The question is about {party}, and "{words}" is about the other party. Of {party} the source says: "{passage}"',
)
_OTHER_DOER = Bilingual(
    "问的是{party}，而“{words}”说的是另一方：“{passage}”",
    'The question is about {party}, and "{words}" is about the other party: "{passage}"',
)
_OTHER_CASE = Bilingual(
    "问题涉及“{case}”，而“{words}”的依据没有提到它。原文对此另有规定：“{passage}”",
    'The question involves "{case}", which the evidence for "{words}" does not. The source has a rule for it: '
    '"{passage}"',
)
_DOCUMENT, _INTENDS = pattern("names_document", "proving"), pattern("intends", "proving")


def check(c: Comparison) -> Iterator[Finding]:
    """Runs on the answer's first claim only, with the evidence of them all."""
    if (used := c.answered_from) and (words := c.question.of_kind("word")):
        others = [c.main.next, c.main.previous, *c.evidence.candidates]
        rivals = [each for each in dict.fromkeys(others) if each and _is_rival(c, each, used)]
        yield from [
            *_check_party(c, words, rivals, used),
            *_check_doer(c, used),
            *_check_turn(c),
            *_check_tier(c, rivals),
            *_check_case(c, words, rivals, used),
        ][:1]


def _is_rival(c: Comparison, sentence: Sentence, used: list[Sentence]) -> bool:
    if sentence in used or sentence.only_names or sentence.source is not c.main.source or c.corpus.flaw(sentence):
        return False
    return bool(sentence.parsed.values) >= bool(c.claim.values) and not any(sentence in each.lead_ins for each in used)


def _is_like(c: Comparison, rival: Sentence) -> bool:
    pairs = (c.main, rival), (rival, c.main)
    return any(
        share_present(one.parsed.of_kind("word"), parsed_texts_of([two])) >= LIKE_PROVISION_SHARE for one, two in pairs
    )


def _check_party(c: Comparison, words: list[Token], rivals: list[Sentence], used: list[Sentence]) -> Iterator[Finding]:
    asked, keys = _subject(c.question), list(map(_subject_key, used))
    # A law's roles are too many and too loosely named to tell whose case a sentence is.
    if (
        asked is None
        or c.main.source.profile.kind == "judgment"
        or asked.key not in c.main.source.parties.by_key
        or asked.key in keys
        or not all(keys)
        or any(party.key in keys and _acts_first(c.question, party) for party in c.question.of_kind("party"))
    ):
        return
    needed = _share(c, words, used) - LEAST_LEAD
    for rival in (each for each in rivals if _subject_key(each) == asked.key):
        share = _share(c, words, [rival])
        is_better = share >= (ACTING_FIT_SHARE if _acts(c.question, asked) else max(needed, CLEAR_FIT_SHARE_UNOPPOSED))
        if is_better or (_is_like(c, rival) and (share >= needed or _acts(c.question, asked))):
            yield c.finding("fit", c.whole, _OTHER_PARTY, rival, risk="medium", party=c.question.written(asked))


def _check_doer(c: Comparison, used: list[Sentence]) -> Iterator[Finding]:
    """The source gives the asked party no such right or rule, and the answer gives it the other party's."""
    asked, own = _subject(c.question), _subject(c.main.parsed)
    if not (asked and own and {asked.key, own.key} <= c.main.source.parties.by_key.keys()):
        return
    is_denied = not c.written.reply and any(token.negates for token in c.claim.tokens)
    if is_denied or c.written.reply is False or c.siblings or asked.key in map(_subject_key, used):
        return
    act = _act(c.question, asked)
    if act and act == _act(c.main.parsed, own) and (c.written.reply or any(own in e.tokens for e in c.main.qualifiers)):
        yield c.finding("fit", c.whole, _OTHER_DOER, risk="medium", party=c.question.written(asked))


def _check_turn(c: Comparison) -> Iterator[Finding]:
    """One sentence gives each party a time to act, and the answer gives the other party's."""
    asked, own = _subject(c.question), _subject(c.claim)
    if not (asked and own) or c.siblings or asked.key in c.claim.keys or not c.asks("period"):
        return
    parsed = c.main.parsed
    if own.key not in parsed.keys:
        return
    said = c.claim.keys | c.question.keys
    for token in (each for each in parsed.values if each.key not in said):
        doers = [party.key for party in parsed.of_kind("party") if party.start < token.start]
        is_askers = doers[-1:] == [asked.key] and any(each.kind == "force" for each in parsed.before(token))
        if is_askers and any(mine.value and mine.value.rivals(token.value) for mine in c.claim.values):
            yield c.finding("fit", c.whole, _OTHER_PARTY, c.main, risk="medium", party=c.question.written(asked))


def _act(parsed: ParsedText, party: Token) -> str | None:
    """The first word of what the party does, or means to do."""
    words = (token for token in parsed.after(party) if token.kind in ("word", "order"))
    return next((token.key for token in words if not _INTENDS.fullmatch(token.text)), None)


def _check_tier(c: Comparison, rivals: list[Sentence]) -> Iterator[Finding]:
    """The question names the case that a like provision opens with: 一般故障, where the answer is for 重大故障."""
    if not (own := _opening(c.main)) or own in c.question.text:
        return
    for rival in rivals:
        case = _opening(rival)
        if len(case) >= SHORTEST_CASE and case in c.question.text and case not in c.answer and _is_like(c, rival):
            yield c.finding("fit", c.whole, _OTHER_CASE, rival, risk="medium", case=case)


def _opening(sentence: Sentence) -> str:
    """Its first clause, if that only names a case."""
    first, *rest = sentence.parsed.clauses or [[]]
    is_case = rest and all(token.kind not in ("party", "force", "value") for token in first)
    return sentence.parsed.text[first[0].start : first[-1].end].removesuffix("的") if is_case else ""


def _check_case(c: Comparison, words: list[Token], rivals: list[Sentence], used: list[Sentence]) -> Iterator[Finding]:
    """A like provision has a word of the question that the answer passes over, and lacks none that it has."""
    own = parsed_texts_of(used)
    telling = [token for token in words if len(token.text) > 1 and not is_ruled_out(token)]
    met = [token for token in telling if best_presence(token, own) == 1]
    passed_over = [token for token in telling if best_presence(token, [*own, c.claim, *c.siblings]) < WORD_IS_PRESENT]
    # A longer answer has more of its own words than of any one provision's.
    for rival in (each for each in rivals if passed_over and len(c.siblings) < 2 and _is_like(c, each)):
        if _subject_key(rival) != _subject_key(c.main) and c.main.source.parties.by_key:
            continue
        theirs = parsed_texts_of([rival])
        special = [token for token in passed_over if token.key in rival.parsed.keys]
        if special and all(best_presence(token, theirs) == 1 for token in met):
            yield c.finding("fit", c.whole, _OTHER_CASE, rival, risk="medium", case=c.question.written(special[0]))


def _acts(question: ParsedText, party: Token) -> bool:
    """我们晚付了 tells what the party did. 我们能要多少 only asks for its due."""
    following = question.after(party)[:1]
    return bool(following) and following[0].kind in ("word", "order") and not following[0].tag.startswith("n")


def _acts_first(question: ParsedText, party: Token) -> bool:
    """The party opens a clause of its own: the 承运人 of 我们有一票货，承运人晚到了."""
    following = question.after(party)[:1]
    return not question.before(party) and any(token.kind != "force" for token in following)


def is_of_other_party(c: Comparison, sentence: Sentence) -> bool:
    """Whether the sentence is about another party than the one whose act the question tells."""
    asked = _subject(c.question)
    return bool(asked and _acts(c.question, asked)) and _subject_key(sentence) not in (None, asked and asked.key)


def _subject(parsed: ParsedText) -> Token | None:
    """The first party that is named, unless something is done to or with it, or it only names the contract."""
    for party in parsed.of_kind("party"):
        is_object = any(word.kind == "marker" for word in parsed.before(party)[:1])
        if not (is_object or _DOCUMENT.match(parsed.text, party.end)):
            return party
    return None


def _subject_key(sentence: Sentence) -> str | None:
    """An item that names no party has the subject of its lead-in."""
    subjects = (_subject(each.parsed) for each in (sentence, *reversed(sentence.lead_ins)))
    return next((subject.key for subject in subjects if subject), None)


def _share(c: Comparison, words: list[Token], sentences: list[Sentence]) -> float:
    parsed_texts = parsed_texts_of(sentences)
    weights = [c.evidence.weights[token.key] for token in words]
    found = (best_presence(token, parsed_texts) ** PRESENCE_POWER for token in words)
    return sum(weight * each for weight, each in zip(weights, found, strict=True)) / sum(weights)
