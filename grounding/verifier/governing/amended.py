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
    pending: Sequence[Change] = ()  # those that take effect after the day asked about


def as_amended(contract: Source, amendments: Sequence[Source], doubtful: Collection[str], day: str) -> Amended:
    """As things stood on `day`, or as they stand if it is empty. Kept for as long as the contract's own source is."""
    if not amendments and (contract.profile.kind in ("law", "judgment") or not _may_amend_itself(contract)):
        return Amended([contract])
    known = contract.amended
    key = (*amendments, *doubtful)
    if (key, "") not in known:
        known[key, ""] = _amend(contract, amendments, doubtful, "")
    first_pending = min((each.effective for each in known[key, ""].changes if each.effective > day), default="")
    if day and first_pending and (key, first_pending) not in known:
        known[key, first_pending] = _amend(contract, amendments, doubtful, day)
    amended: Amended = known[key, first_pending if day else ""]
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
    every = [_doubted(each) if each.by.source.key in doubtful else each for each in consolidate(main, others)]
    pending = [each for each in every if day and each.effective > day]
    changes = [each for each in every if each not in pending]
    for target in {each.target for each in changes if each.target}:
        _edit(target, [each for each in changes if each.target is target])
    return Amended(sources, changes, pending)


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
    """A changed value reads as the new one, and other changed words are left out."""
    edits: list[Edit] = []
    for change in changes if not any(each.is_whole for each in changes) else ():
        if change.old and (change.kind != "unclear"):
            edits = [each for each in edits if not overlap((each.start, each.end), change.old)]
            edits.append(Edit(*change.old, change.wording if change.new_value else ""))
    amended_by = [each for change in changes for each in change.sentences]
    sentence.amend(edits, list(dict.fromkeys(amended_by)))
