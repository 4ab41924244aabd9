"""Works out what one instruction does to the text that came before it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from grounding.verifier.governing.changes import Change, ChangeKind
from grounding.verifier.governing.instructions import Clause, Instruction
from grounding.verifier.governing.likeness import in_context, share_in, weigh
from grounding.verifier.governing.phrasing import labels, phrasing, phrasings, says
from grounding.verifier.governing.sentences import Sentence, Span
from grounding.verifier.governing.value_changes import value_changes
from grounding.verifier.language.tokens import Token
from grounding.verifier.thresholds import SAME_CASE, SAME_SUBJECT, UNNAMED_DELETION


@dataclass
class Effects:
    instruction: Instruction
    named: Sequence[Sentence]  # the provisions that it names
    earlier: Sequence[Sentence]  # all that it could change
    follows_change: bool  # an earlier sentence of its paragraph has changed something

    def changes(self) -> list[Change]:
        instruction = self.instruction
        if instruction.restatement and self.named:
            return list(self._restated(instruction.parsed.locate(instruction.restatement, len(instruction.text))))
        if says("overrides", instruction.text) and not says("replaces", instruction.text):
            return self._single_terms() or self._values(None)
        if instruction.sentence.introduces and len(instruction.text) <= len(instruction.sentence.written):
            return []
        if self.is_special_case():
            return []
        found = [*self._swapped_words(), *self._struck_items(), *self._single_terms()]
        for clause in instruction.clauses if not found else ():
            found += self._of_clause(clause, is_first=not found)
        return found or self._implied()

    def _implied(self) -> list[Change]:
        """To name a provision and give a value of a sort that it has is to replace that value, in whatever words."""
        clauses = self.instruction.clauses
        if not self.named or any(each.act in ("add", "delete") for each in clauses):
            return []
        return [
            change
            for clause in clauses
            if clause.act == "state" and not says("besides", self.instruction.text)
            for change in value_changes(
                self.instruction, clause, self.named, self.earlier, is_announced=True, is_told=True
            )
        ]

    @cached_property
    def _scope(self) -> Sequence[Sentence]:
        return self.named or self.earlier

    def _change(self, kind: ChangeKind, target: Sentence, old: Span | None = None, new: Span | None = None) -> Change:
        new = None if kind == "deleted" else new or self.instruction.span
        return Change(kind, self.instruction.sentence, new, target, old or target.span)

    def _restated(self, new: Span) -> Iterator[Change]:
        wording = self.instruction.text[self.instruction.restatement :]
        for sentence in self._nth_sentence() or self.named:
            is_repeated = sentence.parsed.text.rstrip("。.;") in wording and len(self.named) > 1
            yield from () if is_repeated else [self._change("replaced", sentence, new=new)]

    def _nth_sentence(self) -> Sequence[Sentence]:
        found = phrasing("nth_sentence").search(self.instruction.text)
        places = {"first": slice(1), "second": slice(1, 2), "last": slice(-1, None)}
        return self.named[places[found.lastgroup or ""]] if found else []

    def is_special_case(self) -> bool:
        """加急的，15日内交货 adds a case and replaces nothing, unless the old text is about that very case."""
        clauses, text = self.instruction.clauses, self.instruction.text
        if says("records_fact", text) and not says("replaces", text):
            return True
        if says("in_place_of", text):
            return False
        seasons = (found["name"] for found in phrasing("season_name").finditer(clauses[0].text if clauses[1:] else ""))
        if any(all(name not in each.parsed.text for each in self._scope) for name in seasons) and not self.named:
            return True
        cases = [each for each in clauses[:-1] if each.text.endswith("的") or each.tokens[0].key == "if"]
        words = weigh(self.instruction.subject([token for each in cases for token in each.tokens]), self.earlier)
        known = max((share_in(words, in_context(each)) for each in self._scope), default=0)
        return bool(words) and known < SAME_CASE

    def _swapped_words(self) -> Iterator[Change]:
        """“甲方仓库”修改为“乙方仓库”, or the deletion of quoted words. Quoted values are left to `_values`."""
        instruction = self.instruction
        acts = {clause.act for clause in instruction.clauses}
        if acts.isdisjoint(("replace", "delete")) or self._values(None):
            return
        quoted = [(start + 1, end - 1) for start, end in instruction.quotations]
        for old in quoted:
            words = instruction.text[slice(*old)].rstrip("。.;")
            others = [instruction.parsed.locate(*each) for each in quoted if each != old]
            places = [(each, each.parsed.text.find(words)) for each in self._scope if words in each.parsed.text]
            if places and words and (others or "replace" not in acts):
                for sentence, at in places:
                    span = sentence.parsed.locate(at, at + len(words))
                    kind: ChangeKind = "replaced" if "replace" in acts else "deleted"
                    yield self._change(kind, sentence, _or_whole(sentence, span), others[-1] if others else None)
                return

    def _struck_items(self) -> Iterator[Change]:
        """One item may be taken out of a list with no quotation marks: "In clause 1, Spain is deleted" does so."""
        found = phrasing("struck_item").search(self.instruction.text) if not self.instruction.quotations else None
        words = found[found.lastgroup or 0] if found else ""
        for sentence in self.named if words else ():
            text, at = sentence.parsed.text, sentence.parsed.text.find(words)
            if at >= 0 and (says("list_ends", text[:at]) or phrasing("list_goes_on").match(text, at + len(words))):
                yield self._change("deleted", sentence, sentence.parsed.locate(at, at + len(words)))

    def _single_terms(self) -> list[Change]:
        stated = "|".join(each.text for each in self.instruction.clauses if each.act != "keep")
        return [
            self._change("replaced", sentence, None if term in ("forum", "governing_law") else _span(sentence, tokens))
            for term in sorted(labels("single_terms", stated))
            for sentence in self.earlier
            if (found := phrasings("single_terms")[term].search(sentence.parsed.text))
            if sentence.parsed.text not in self.instruction.text
            if (tokens := _clauses_at(sentence, found.span()))
        ] + (self._values(None) if labels("single_terms", stated) else [])

    def _values(self, only: Clause | None) -> list[Change]:
        clauses = [only] if only else self.instruction.clauses
        if says("besides", self.instruction.text):
            clauses = [each for each in clauses if each.act == "replace"]
        is_announced = self.follows_change or bool(self.named)
        return [
            change
            for clause in clauses
            if clause.act in ("replace", "state")
            for change in value_changes(self.instruction, clause, self._scope, self.earlier, is_announced=is_announced)
        ]

    def _of_clause(self, clause: Clause, *, is_first: bool) -> list[Change]:
        if clause.act == "delete":
            return self._deleted(clause) if is_first or self._has_reference(clause) else []
        found = self._values(clause)
        if found or clause.act != "replace":
            return found or list(self._contradicted(clause) if clause.act == "state" else ())
        if not self.named and self.instruction.figures(clause) and says("from_old", clause.text):
            return []
        if not self.named and says("shifts", clause.text):
            return []
        if place := self._likest(self.instruction.subject(clause.tokens)):
            # In 由按季预付变更为按月预付 the old words are no part of the new.
            old = phrasing("from_old").search(self.instruction.text, clause.tokens[0].start, clause.tokens[-1].end - 1)
            new = self.instruction.parsed.locate(old.end(), len(self.instruction.text)) if old else None
            return [self._change("replaced", *place, new)]
        return [self._change("unclear", each) for each in self.named] if is_first else []

    def _contradicted(self, clause: Clause) -> Iterator[Change]:
        """An old clause that has the same words, but another party or the opposite force."""
        words = [token for token in self.instruction.subject(clause.tokens) if token.kind == "word"]
        is_new = clause.text.endswith("的") or says("besides", self.instruction.text)
        for sentence in self._scope if words and not is_new else ():
            for old in sentence.parsed.clauses:
                own = [token for token in self.instruction.subject(old) if token.kind == "word"]
                shares = share_in(dict.fromkeys(words, 1), old), share_in(dict.fromkeys(own, 1), clause.tokens)
                if min(shares) >= SAME_CASE and old[-1].text != "的" and _is_opposed(old, clause.tokens):
                    yield self._change("replaced", sentence, _span(sentence, old))

    def _has_reference(self, clause: Clause) -> bool:
        return any(token in self.instruction.references for token in clause.tokens)

    def _deleted(self, clause: Clause) -> list[Change]:
        words = self.instruction.subject(clause.tokens)
        if not self.named:
            place = self._likest(words, UNNAMED_DELETION)
            verb = phrasing("deletes").search(self.instruction.text, clause.tokens[0].start)
            objects = [word for word in words if verb and word.start >= verb.end()]
            return (list(self._parts_about(objects, place[:1])) or [self._change("deleted", place[0])]) if place else []
        if nth := self._nth_sentence():
            return [self._change("deleted", each) for each in nth]
        parts = list(self._parts_about(words, self.named)) if says("part_of_provision", clause.text) else []
        return parts or [self._change("deleted", each) for each in self.named]

    def _parts_about(self, words: Sequence[Token], sentences: Sequence[Sentence]) -> Iterator[Change]:
        """第五条关于补偿金的约定 is the clause on 补偿金, unless the whole provision is headed so."""
        said = [word for word in words if word.kind == "word"]
        weights = weigh(said, self.earlier)
        # 关于押金及违约金的约定 names two subjects, and a clause need have only one.
        subjects = [weights, *(weigh(list(run), self.earlier) for _, run in groupby(said, lambda word: word.segment))]
        keeps_some = any(each.act == "keep" for each in self.instruction.clauses)
        for sentence in sentences if weights else ():
            clauses = [
                each
                for each in sentence.parsed.clauses
                if any(subject and share_in(subject, each) >= SAME_SUBJECT for subject in subjects)
            ]
            is_headed = sentence.heading and share_in(weights, sentence.heading.parsed.content) >= SAME_CASE
            if is_headed and not keeps_some:
                yield self._change("deleted", sentence)
            elif clauses:
                last = clauses[-1][-1] if keeps_some else sentence.parsed.tokens[-1]
                yield self._change("deleted", sentence, _span(sentence, [clauses[0][0], last]))

    def _likest(self, words: Sequence[Token], least: float = SAME_SUBJECT) -> tuple[Sentence, Span] | None:
        """The clause that has most of the words before the verb, if its sentence has enough of them."""
        verb = phrasing("replaces").search(self.instruction.text, words[0].start) if words else None
        said = [word for word in words if word.kind == "word"]
        weights = weigh([word for word in said if verb and word.end <= verb.start()] or said, self.earlier)
        is_borne = says("bears", self.instruction.text)
        fits = {
            each: (share_in(weights, each.parsed.content), is_borne and says("bears", each.parsed.text))
            for each in self._scope
        }
        best = max(fits, key=fits.__getitem__, default=None)
        if not best or not best.parsed.tokens or share_in(weights, best.parsed.content) < least:
            return None
        return best, _span(best, max(best.parsed.clauses, key=lambda clause: share_in(weights, clause)))


def _is_opposed(old: Sequence[Token], new: Sequence[Token]) -> bool:
    actors = [next((token.key for token in each if token.kind == "party"), None) for each in (old, new)]
    is_negative = [any(token.negates for token in each) for each in (old, new)]
    is_borne = any(says("bears", token.text) for token in old)
    return is_negative[0] != is_negative[1] if None in actors or actors[0] == actors[1] else is_borne


def _clauses_at(sentence: Sentence, span: Span) -> list[Token]:
    numbers = {token.clause for token in sentence.parsed.tokens if span[0] < token.end and token.start < span[1]}
    return [token for token in sentence.parsed.tokens if token.clause in numbers]


def _span(sentence: Sentence, tokens: Sequence[Token]) -> Span:
    return _or_whole(sentence, sentence.parsed.span(tokens[0], tokens[-1]))


def _or_whole(sentence: Sentence, span: Span) -> Span:
    text = sentence.source.reading.text
    return (
        span if any(map(str.isalnum, text[sentence.start : span[0]] + text[span[1] : sentence.end])) else sentence.span
    )
