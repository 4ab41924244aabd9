"""Finding what each amendment amends, whichever of the two arrives first."""

from functools import reduce
from itertools import combinations
from operator import or_

from django.db.models import F, Q, QuerySet, Value

from accounts.models import Actor
from core.changes import changing
from core.folding import fold
from grounding.amendments.profiles import party_cores, profiles_of, store_profile
from grounding.verifier.governing.links import amended_by
from grounding.verifier.governing.phrasing import says
from grounding.verifier.governing.profile import VERSION, Profile
from ingestion.documents.amendments import amended_through, forget_amends, set_amends
from ingestion.documents.readings import load_reading
from ingestion.documents.standing import latest_version
from ingestion.models import Document, DocumentStatus, LinkBasis
from ingestion.reading import Reading

# An amendment that fits more contracts than this by its parties or their title says too little to be linked.
MOST_CANDIDATES = 500
MOST_PARTIES = 8
SHORTEST_TITLE = 4


def link_document(document: Document, reading: Reading) -> None:
    """Store the profile of a document's newest reading, and act on it. Call inside `changing`."""
    profile = store_profile(document, reading)
    if profile.kind == "amendment":
        _find_contract(document, profile)
        return
    if profile.revises:
        _find_law(document, profile, _laws(document))
        return
    if profile.kind == "law":
        laws = _laws(document)
        for decision, its_profile in laws.items():
            if its_profile.revises and not decision.amends_id:
                _find_law(decision, its_profile, laws | {document: profile})
    if document.amends_id:
        set_amends(document, None, LinkBasis.FOUND, actor=None)
    amendments = _in_force(document).filter(reading__profile__kind="amendment", amends_basis=LinkBasis.FOUND)
    for amendment, its_profile in _with_profiles(amendments.filter(_shares_parties(profile))).items():
        if amended_by(its_profile, {"": profile}).amended:
            _find_contract(amendment, its_profile)


def unlinked_documents() -> QuerySet[Document]:
    """Those from before an upgrade that changed how profiles are made."""
    linked = Q(reading__profile__version=VERSION, reading__profile__is_linked=True)
    return Document.objects.filter(status=DocumentStatus.READY).exclude(linked).order_by("created_at")


def link_again(document: Document, *, forget_statement: bool = False, actor: Actor = None) -> None:
    """Look for a document's links afresh, and with `forget_statement` even if a person has stated them."""
    with changing(document.project_id):
        document.refresh_from_db()
        if forget_statement:
            forget_amends(document, actor=actor)
        if document.reading_id and document.status == DocumentStatus.READY:
            link_document(document, load_reading(document.reading_id))


def _find_contract(amendment: Document, profile: Profile) -> None:
    if amendment.amends_basis != LinkBasis.FOUND:
        return
    candidates = _with_profiles(_candidates(amendment, profile))
    link = amended_by(profile, {str(document.pk): each for document, each in candidates.items()})
    found = [document for document in candidates if link.is_sure and str(document.pk) in link.amended]
    found = [document for document in found if amendment not in amended_through(document)]
    # A link to an earlier version stands, since it holds for every version.
    if not amendment.amends or latest_version(amendment.amends) not in found:
        nearest = min(found, key=lambda copy: abs(copy.created_at - amendment.created_at), default=None)
        set_amends(amendment, nearest, LinkBasis.FOUND, actor=None)


def _find_law(decision: Document, profile: Profile, laws: dict[Document, Profile]) -> None:
    """The latest text that is older than the decision. A later one has its changes already."""
    named = amended_by(profile, {str(law.pk): each for law, each in laws.items()}).amended
    older = [law for law, each in laws.items() if str(law.pk) in named and not "" < profile.adopted <= each.adopted]
    if older and not says("draft", fold(profile.title).text):
        set_amends(decision, max(older, key=lambda law: laws[law].adopted), LinkBasis.FOUND, actor=None)


def _laws(document: Document) -> dict[Document, Profile]:
    return _with_profiles(_in_force(document).filter(reading__profile__kind="law"))


def _candidates(amendment: Document, profile: Profile) -> QuerySet[Document]:
    """The contracts whose number it gives, and those between its parties or, if it names none, whose title it gives."""
    said = Value(f"{fold(profile.title).text};{profile.number};{profile.recital}")
    others = _in_force(amendment).filter(reading__profile__kind__in=["contract", "other"]).alias(said=said)
    numbered = Q(said__contains=F("reading__profile__number")) & ~Q(reading__profile__number="")
    titled = Q(said__icontains=F("reading__title"), reading__title__regex=f".{{{SHORTEST_TITLE}}}")
    unnamed = Q(reading__profile__parties=[]) if profile.parties else Q(pk__isnull=False)
    akin = (_shares_parties(profile) & ~unnamed) | (unnamed & (titled | Q(batch=amendment.batch)))
    return others.filter(numbered | akin if others.filter(akin).count() <= MOST_CANDIDATES else numbered)


def _shares_parties(profile: Profile) -> Q:
    """Two parties in common, or as many as one of the documents names."""
    parties = party_cores(profile)
    groups = combinations(parties[:MOST_PARTIES], min(2, len(parties)))
    sharing = (Q(reading__profile__parties__contains=list(group)) for group in groups)
    return reduce(or_, sharing, Q(reading__profile__parties__contained_by=parties))


def _with_profiles(documents: QuerySet[Document]) -> dict[Document, Profile]:
    by_reading = {document.reading_id or 0: document for document in documents}
    return {by_reading[pk]: profile for pk, profile in profiles_of(by_reading).items()}


def _in_force(document: Document) -> QuerySet[Document]:
    return Document.objects.in_force().filter(project=document.project_id).exclude(pk=document.pk)
