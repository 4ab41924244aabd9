"""A matter's documents as amended: copies whose sentences read as they now stand."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from grounding.verifier.governing.changes import Change, overlap
from grounding.verifier.governing.consolidation import consolidate
from grounding.verifier.governing.parties import Parties
from grounding.verifier.governing.phrasing import says
from grounding.verifier.governing.sentences import Edit, Sentence
from grounding.verifier.governing.source import Source


@dataclass(frozen=True)
class Amended:
    sources: Sequence[Source]
    changes: Sequence[Change] = ()  # those in effect
    pending: Sequence[Change] = ()  # those that are not in effect on the day asked about
    ended_by: Sentence | None = None  # where an amendment ends the whole contract


def as_amended(contract: Source, amendments: Sequence[Source], doubtful: Collection[str], day: str) -> Amended:
    """As things stood on `day`, or as they stand if it is empty. Kept for as long as the contract's own source is."""
    if not amendments and (contract.profile.kind in ("law", "judgment") or not _may_amend_itself(contract)):
        return Amended([contract])
    known = contract.amended
    key = (*amendments, *doubtful)
    if (key, "") not in known:
        known[key, ""] = _amend(contract, amendments, doubtful, "")
    # All the days between two on which something changes share one text.
    turns = {turn for each in known[key, ""].changes for turn in (each.effective, each.expires) if turn}
    is_present = all(each.effective <= day and not each.expires for each in known[key, ""].changes)
    era = "" if is_present or not day else tuple((day < turn, day > turn) for turn in sorted(turns))
    if (key, era) not in known:
        known[key, era] = _amend(contract, amendments, doubtful, day)
    amended: Amended = known[key, era]
    return amended


def _may_amend_itself(contract: Source) -> bool:
    return says("self_amending", contract.tight.text)


def _amend(contract: Source, amendments: Sequence[Source], doubtful: Collection[str], day: str) -> Amended:
    main, *others = sources = [Source(each.key, each.name, each.reading) for each in (contract, *amendments)]
    for source in others:
        source.contract, source.parties = main, _shared_parties(main, source)
        if source.profile.revises:
            # An answer cites new wording by the law's own title.
            source.titles = [*source.titles, *main.titles]
    unsure = {each for each in others if each.key in doubtful or each.is_draft}
    every = [
        _doubted(each) if each.by.source in unsure or (each.expires and not day and each.target) else each
        for each in consolidate(main, others)
    ]
    pending = [each for each in every if day and (each.effective > day or "" < each.expires < day)]
    changes = [each for each in every if each not in pending]
    for target in {each.target for each in changes if each.target}:
        _edit(target, [each for each in changes if each.target is target])
    return Amended(sources, changes, pending, _ending(others))


def _ending(amendments: Sequence[Source]) -> Sentence | None:
    sentences = (each for source in amendments if source.profile.kind == "amendment" for each in source.sentences)
    stated = (each for each in sentences if not (each.is_heading or says("supposes", each.parsed.text)))
    return next((each for each in stated if says("ends_contract", each.parsed.text)), None)


def _doubted(change: Change) -> Change:
    return replace(change, kind="unclear")


def _shared_parties(contract: Source, amendment: Source) -> Parties:
    """An amendment speaks of its contract's parties by any of their names, unless it gives 甲方 to another."""
    named = {name: party.key for party in contract.parties.by_key.values() for name in party.names}
    own = amendment.reading.definitions
    if any(len({named[name] for name in each.names if name in named}) > 1 for each in own if each.is_party):
        return amendment.parties
    text = contract.tight.text + amendment.tight.text
    return Parties([*contract.reading.definitions, *own], contract.reading.text, text)


def _edit(sentence: Sentence, changes: Sequence[Change]) -> None:
    """A changed value reads as the new one, and other changed words are left out. What is unclear reads as sealed."""
    edits: list[Edit] = []
    for change in changes if not any(each.is_whole for each in changes) else ():
        if change.old and not change.is_guess:
            edits = [each for each in edits if not overlap((each.start, each.end), change.old)]
        if change.old and change.kind != "unclear":
            edits.append(Edit(*change.old, change.wording if change.new_value else ""))
    amended_by = [each for change in changes for each in change.sentences]
    sentence.amend(edits, list(dict.fromkeys(amended_by)))
