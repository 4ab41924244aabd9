"""Documents' profiles in the database, so that one contract can be found among thousands without loading them."""

from collections.abc import Collection

import msgspec
from django.db import transaction

from grounding.amendments.models import StoredProfile
from grounding.verifier.governing.names import core_name
from grounding.verifier.governing.profile import VERSION, Profile, profile_of
from ingestion.documents.readings import load_reading
from ingestion.models import Document, DocumentStatus, StoredReading
from ingestion.reading import Reading

_decode = msgspec.json.Decoder(Profile).decode


def profiles_of(reading_ids: Collection[int]) -> dict[int, Profile]:
    """Nothing is cached here. A profile that is missing or out of date is made now, and stored."""
    stored = StoredProfile.objects.filter(pk__in=reading_ids, version=VERSION)
    profiles = {pk: _decode(content) for pk, content in stored.values_list("pk", "content")}
    missing = StoredReading.objects.filter(pk__in=set(reading_ids) - set(profiles))
    for pk, document_id, name in missing.values_list("pk", "document", "document__name"):
        profiles[pk] = profile_of(load_reading(pk), name)
        with transaction.atomic():
            # The row's lock keeps a purge from slipping in between the question and the write.
            document = Document.objects.select_for_update(no_key=True).filter(pk=document_id)
            if document.exclude(status=DocumentStatus.PURGED).values("pk").first():
                _store(pk, profiles[pk], is_linked=False)
    return profiles


def store_profile(document: Document, reading: Reading) -> Profile:
    """For a document's newest reading, when its links are about to be looked for."""
    profile = profile_of(reading, document.name)
    _store(document.reading_id, profile, is_linked=True)
    return profile


def party_cores(profile: Profile) -> list[str]:
    return sorted(set(map(core_name, profile.parties)))


def erase_profiles(document: Document) -> None:
    StoredProfile.objects.filter(reading__document=document).delete()


def _store(reading_id: int | None, profile: Profile, *, is_linked: bool) -> None:
    columns = {
        "content": msgspec.json.encode(profile),
        "version": VERSION,
        "kind": profile.kind,
        "number": profile.number,
        "parties": party_cores(profile),
        "is_linked": is_linked,
    }
    row = StoredProfile(reading_id=reading_id, **columns)
    StoredProfile.objects.bulk_create([row], update_conflicts=True, unique_fields=["pk"], update_fields=list(columns))
