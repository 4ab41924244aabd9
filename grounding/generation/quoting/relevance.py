"""Sentences that have a question's words and still do not answer it."""

import re

from grounding.generation.quoting.topic import WORDS, Term, Topic, one_sided_terms, searchable
from grounding.verifier.governing.sentences import Sentence
from grounding.verifier.language.parsed_text import ParsedText
from grounding.verifier.language.tokens import Token
from grounding.verifier.language.wordlists import pattern


def is_beside_the_point(topic: Topic, sentence: Sentence) -> bool:
    return _is_about_another_party(topic, sentence) or _has_only_in(topic, sentence, "aside")


def only_supposes(topic: Topic, sentence: Sentence) -> bool:
    """ "If availability falls, …" says less about availability than the sentence that promises it."""
    lead_in = sentence.lead_in
    if lead_in and pattern("lists_cases").search(lead_in.parsed.text):
        return not any(term.words.search(searchable(lead_in.reads)) for term in topic.terms)
    return _has_only_in(topic, sentence, "supposition")


def _has_only_in(topic: Topic, sentence: Sentence, setting: str) -> bool:
    """Whether each of the question's terms stands in such a setting, though the question puts none there."""

    def settings(text: str) -> list[bool]:
        before, after = WORDS[setting]["before"], WORDS[setting]["after"]
        return [
            bool(re.search(before, text[: match.start()]) or re.match(after, text[match.end() :]))
            for term in topic.terms
            for match in term.words.finditer(text)
        ]

    if re.search(WORDS["asks_what_follows"], topic.text) or any(settings(searchable(topic.text))):
        return False
    own = [each for part in (*sentence.with_lead_in, *sentence.items) for each in settings(searchable(part.reads))]
    return bool(own) and all(own)


def _is_about_another_party(topic: Topic, sentence: Sentence) -> bool:
    """The tenant's right to terminate says nothing of the landlord's."""
    parties = sentence.source.parties
    for term in one_sided_terms().intersection(topic.terms):
        question = ParsedText(topic.question, None, parties)
        near = (each for each in (sentence, *sentence.lead_ins, sentence.previous) if each)
        with_term = next((each for each in near if term.words.search(searchable(each.reads))), sentence)
        asked, stated = _party_of(term, question), _party_of(term, with_term.parsed)
        if asked and stated and asked.key != stated.key and {asked.key, stated.key} <= parties.by_key.keys():
            return asked.tag != "name" or _acts(question, asked)
    return False


def _party_of(term: Term, parsed: ParsedText) -> Token | None:
    """The subject of the term's clause, or else of the nearest clause before it."""
    subject = None
    for clause in parsed.clauses:
        named = (each for each in clause if each.kind == "party")
        subjects = (each for each in named if not any(word.kind == "marker" for word in parsed.before(each)[:1]))
        subject = next(subjects, subject)
        if term.words.search(searchable(parsed.text[clause[0].start : clause[-1].end])):
            return subject
    return None


def _acts(question: ParsedText, name: Token) -> bool:
    """A name may only say which contract is meant: "the Acme termination clause", but "can Acme terminate"."""
    before = [each for each in question.before(name) if each.kind != "stop"][:1]
    after = question.after(name)[:1]
    is_subject = any(each.kind == "force" for each in (*before, *after)) or any(each.tag == "v" for each in after)
    return is_subject or question.text.startswith("'s", name.end)
