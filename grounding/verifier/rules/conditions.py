"""A claim that states an outcome must keep the conditions and exceptions that the source puts on it."""

from collections.abc import Iterator
from dataclasses import dataclass

from grounding.verifier.comparison import Comparison
from grounding.verifier.language.statement import Token
from grounding.verifier.language.wordlists import pattern
from grounding.verifier.matching import Spot, share_present
from grounding.verifier.sentences import Sentence
from grounding.verifier.verdict import Finding
from ingestion.reading.bilingual import Bilingual

_DROPPED = Bilingual(
    "“{words}”遗漏了原文的条件或例外：“{stated}”",
    '"{words}" leaves out a condition or exception in the source: "{stated}"',
)
_YIELDS = pattern("yields_to_others")
_ENDINGS = ("的", "后", "时", "前提", "之后", "除外", "情况下")


@dataclass(frozen=True, slots=True)
class Qualifier:
    sentence: Sentence
    tokens: list[Token]
    is_exception: bool
    is_alternative: bool

    @property
    def written(self) -> str:
        return self.sentence.statement.written(self.tokens[0], self.tokens[-1])

    @property
    def excepts(self) -> bool:
        return any(token.key == "unless" for token in self.sentence.statement.clauses[self.tokens[0].clause])

    @property
    def is_formal(self) -> bool:
        """Whether it only yields to other rules or agreements, as 法律另有规定的除外 does."""
        return bool(_YIELDS.search(self.sentence.statement.text, self.tokens[0].start, self.tokens[-1].end + 2))


def qualifiers(sentence: Sentence) -> list[Qualifier]:
    statement = sentence.statement
    clauses = statement.clauses
    is_item = sentence.lead_in is not None and sentence.lead_in.statement.is_chinese
    closing = [
        index
        for index, clause in enumerate(clauses)
        if clause[-1].text == "的" and (index < len(clauses) - 1 or is_item)
    ]
    found = []
    is_proviso = False
    for index, clause in enumerate(clauses):
        # 但可以… adds a right, and takes nothing from what came before.
        is_proviso = is_proviso or (clause[0].key == "but" and not any(token.key == "may" for token in clause[:3]))
        is_exception = is_proviso or any(token.key == "unless" for token in clause)
        if (
            is_exception
            or (
                closing
                and index <= closing[-1]
                and not _is_outcome(clause)
                and not _is_before_but(clauses, index, closing[-1])
            )
            or _is_condition(clause, index < len(clauses) - 1)
        ):
            following = clauses[index + 1][0] if index + 1 < len(clauses) else clause[0]
            is_alternative = "or" in (clause[0].key, following.key)
            found += [Qualifier(sentence, part, is_exception, is_alternative) for part in _parts(clause)]
        elif part := _embedded(clause):
            found.append(Qualifier(sentence, part, is_exception=False, is_alternative=False))
    return [each for each in found if any(token.kind in ("word", "value") for token in each.tokens)]


def _is_before_but(clauses: list[list[Token]], index: int, last: int) -> bool:
    return clauses[index][-1].text != "的" and any(clause[0].key == "but" for clause in clauses[index + 1 : last + 1])


def _is_outcome(clause: list[Token]) -> bool:
    return clause[-1].text != "的" and any(token.kind == "force" and token.text != "不能" for token in clause)


def _is_condition(clause: list[Token], is_followed: bool) -> bool:
    if clause[0].text.isascii():
        return clause[0].key == "if"
    has_marker = any(token.key == "if" for token in clause[:3]) or clause[-1].text in _ENDINGS
    return is_followed and has_marker and not _is_outcome(clause)


def _embedded(clause: list[Token]) -> list[Token]:
    """A condition inside the outcome's own clause: 未经同意不得转租, "without consent"."""
    for index, token in enumerate(clause):
        if token.text in ("without", "with") and any(each.key == "consent" for each in clause[index:]):
            return clause[index:]
        if token.text in ("due", "caused", "没有") and index and len(clause) > index + 2:
            return clause[index : index + (3 if token.text == "没有" else 6)]
        if token.text in ("经", "经过", "如", "若"):
            ends = [at for at in range(index + 1, len(clause)) if clause[at].kind == "force" or clause[at].text == "后"]
            if ends:
                return clause[index : ends[0]]
    return []


def _parts(clause: list[Token]) -> Iterator[list[Token]]:
    """Each of several conditions that must all be met."""
    start = 0
    for index, token in enumerate(clause):
        if token.text in ("且", "并且", "并", "and") and index > start + 1:
            yield clause[start:index]
            start = index
    yield clause[start:]


def kept(c: Comparison, qualifier: Qualifier) -> float:
    """How much of a qualifier the answer or the question has, leaving aside words that its outcome also uses."""
    return max(share_present(part, c.told) for part in _alternatives(qualifier.tokens, _own_words(qualifier)))


def _own_words(qualifier: Qualifier) -> list[Token]:
    outside = {token.key for token in qualifier.sentence.statement.content if token not in qualifier.tokens}
    return [token for token in qualifier.tokens if token.kind in ("word", "value") and token.key not in outside]


def _alternatives(tokens: list[Token], own: list[Token]) -> list[list[Token]]:
    parts: list[list[Token]] = [[]]
    for token in tokens:
        if token.key == "or":
            parts.append([])
        elif token in own:
            parts[-1].append(token)
    return [part for part in parts if part] or [[]]


def dropped(c: Comparison, sentence: Sentence) -> list[Qualifier]:
    found = qualifiers(sentence)
    shares = {id(each): kept(c, each) for each in found}
    has_one = any(each.is_alternative and shares[id(each)] >= 0.34 for each in found)
    return [each for each in found if shares[id(each)] < 0.34 and not (each.is_alternative and has_one)]


def _outcome(sentence: Sentence) -> list[Token]:
    inside = {token for each in qualifiers(sentence) for token in each.tokens}
    return [token for token in sentence.statement.content if token not in inside]


def check(c: Comparison) -> Iterator[Finding]:
    insists = [token for token in c.claim.of_kind("widening") if token.key != "all" or token.text in ("一律", "always")]
    insists = [
        token
        for token in insists
        if not token.negator and not any(token.key in each.keys for each in c.evidence.statements)
    ]
    main = c.evidence.core[0]
    findings = list(_denied_exceptions(c))
    for sentence in dict.fromkeys([*c.evidence.core, *main.lead_ins, *c.evidence.provisos]):
        is_main = (
            sentence is main or sentence.lead_in is main or sentence in main.lead_ins or sentence in c.evidence.provisos
        )
        for qualifier in qualifiers(sentence) if is_main else ():
            c.signal("condition_thinned", 0 if qualifier.is_formal else 1 - kept(c, qualifier))
        for qualifier in dropped(c, sentence):
            name = "formal_exception" if qualifier.is_formal else "exception" if qualifier.is_exception else "condition"
            c.signal(f"{name}_dropped", 1 if is_main else 0.5)
            c.signal("dropped_and_insisted", bool(insists))
            if is_main and (insists or not (qualifier.is_formal or c.is_bare)):
                spot, sure = Spot(sentence, qualifier.tokens[0]), _is_certain(c, qualifier, bool(insists))
                findings.append(c.finding("condition", c.whole, _DROPPED, spot, stated=qualifier.written, sure=sure))
    yield from sorted(findings, key=lambda finding: finding.by_model)[:1]


def _denied_exceptions(c: Comparison) -> Iterator[Finding]:
    """The claim says "even if" or "including" of the very case that the source excepts."""
    exceptions = [
        each for sentence in (*c.evidence.core, *c.evidence.provisos) for each in qualifiers(sentence) if each.excepts
    ]
    for token in c.claim.tokens:
        if (
            token.key not in ("regardless", "包括", "includ")
            or token.negator
            or any(t.negates for t in c.claim.after(token))
        ):
            continue
        said = {each.key for each in c.claim.after(token) if each.kind == "word"}
        for exception in exceptions:
            own = {each.key for each in _own_words(exception)}
            if len(own & said) >= max(1, min(len(own), len(said)) / 2):
                spot = Spot(exception.sentence, exception.tokens[0])
                sure = not c.claim.keys & {"unless", "not", "must_not"}
                yield c.finding(
                    "condition", [token, *c.claim.after(token)], _DROPPED, spot, stated=exception.written, sure=sure
                )


def _is_certain(c: Comparison, qualifier: Qualifier, insists: bool) -> bool:
    """With few words of its own, a claim cannot have said the condition in another way."""
    if (
        qualifier.is_exception
        and not qualifier.excepts
        and not any(token.negates or token.key == "if" for token in qualifier.tokens)
    ):
        return False
    own_words = 1 - share_present(c.claim.content, c.evidence.statements)
    if insists:
        return own_words < 0.25 and kept(c, qualifier) < 0.2
    main = c.evidence.core[0]
    is_setting = bool(c.question.content) and not qualifier.is_exception and qualifier.tokens[0].clause == 0
    states_outcome = share_present(_outcome(main), [c.claim]) > 0.7 and not is_setting
    others = [each for each in qualifiers(qualifier.sentence) if not each.is_exception]
    return own_words < 0.05 and states_outcome and not (len(others) > 2 and qualifier.tokens[0].clause == 0)
