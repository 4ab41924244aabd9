"""The links that people have stated, which the verifier obeys, and the documents that a link ties together."""

from collections.abc import Collection, Hashable
from uuid import UUID

from django.db.models import Count, Max

from ingestion.documents.amendments import amended_through
from ingestion.documents.standing import all_versions, latest_version
from ingestion.models import Document, LinkBasis


def links_among(document_ids: Collection[UUID | str]) -> dict[str, tuple[str, ...]]:
    """What a sender or an admin says each of these amends: the versions and copies of that contract among them."""
    among = Document.objects.filter(pk__in=document_ids)
    stated = list(among.exclude(amends_basis=LinkBasis.FOUND).select_related("amends"))
    texts = dict(among.values_list("pk", "reading__text_sha256")) if stated else {}
    links = {}
    for document in stated:
        versions = all_versions(contract_of(document)) if document.amends else []
        amended = {version.reading.text_sha256 for version in versions if version.reading}
        links[str(document.pk)] = tuple(str(pk) for pk, text in texts.items() if text in amended)
    return links


def links_version(project_id: int) -> Hashable:
    """Changes whenever a stated link of the project does."""
    stated = Document.objects.filter(project=project_id).exclude(amends_basis=LinkBasis.FOUND)
    return tuple(stated.aggregate(Count("pk"), Max("amends_since")).values())


def contract_of(document: Document) -> Document:
    """The document at the top of a chain of amendments. A contract is its own."""
    chain = [document]
    while (amended := chain[-1].amends) and amended not in chain:
        chain.append(amended)
    return document if len(chain) == 1 else latest_version(chain[-1])


def amendments_of(contract: Document) -> list[Document]:
    """Those in force that amend any version of it, or one of its amendments. In order of arrival."""
    found: list[Document] = []
    amended = amended_through(contract)
    while fresh := [each for each in Document.objects.filter(amends__in=amended) if each not in (contract, *found)]:
        found += fresh
        amended = fresh
    in_force = Document.objects.in_force().filter(pk__in=[each.pk for each in found])
    return list(in_force.select_related("reading").defer("reading__content").order_by("created_at")) if found else []
