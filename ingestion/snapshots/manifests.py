"""What a snapshot seals, as a signed Merkle tree. Its first leaf names the snapshot; each other is a document."""

from typing import Any

from django.utils import timezone

from audit.hashing import canonical_sha256, canonical_time, has_sha256
from audit.merkle import MerkleTree
from audit.signing import is_signed, public_keys, sign
from ingestion.models import Manifest, Snapshot

# Each key of a document's entry, and the column of its Pin that it comes from.
ENTRY = {
    "id": "document",
    "name": "document__name",
    "sha256": "document__sha256",
    "reading_sha256": "reading__sha256",
    "chunks_sha256": "reading__chunks_sha256",
    "text_sha256": "reading__text_sha256",
}


def pinned_entries(snapshot_id: str, **only: Any) -> list[dict[str, str]]:
    """What the database says today that the snapshot holds."""
    pins = Snapshot(pk=snapshot_id).pins.filter(**only).order_by("document")
    return [dict(zip(ENTRY, map(str, row), strict=True)) for row in pins.values_list(*ENTRY.values())]


def write_manifest(snapshot: Snapshot) -> Manifest:
    content = {
        "snapshot": snapshot.pk,
        "project": snapshot.project_id,
        "sealed_at": canonical_time(timezone.now()),
        "documents": pinned_entries(snapshot.pk),
    }
    root = tree_of(content).root
    return Manifest.objects.create(
        snapshot=snapshot,
        content=content,
        sha256=canonical_sha256(content),
        root=root,
        signature=sign("snapshot", root),
    )


def leaves_of(content: dict[str, Any]) -> list[dict[str, Any]]:
    return [content | {"documents": len(content["documents"])}, *content["documents"]]


def tree_of(content: dict[str, Any]) -> MerkleTree:
    return MerkleTree([canonical_sha256(leaf) for leaf in leaves_of(content)])


def sealed_entries(snapshot: Snapshot) -> dict[str, dict[str, str]] | None:
    """The manifest's entries by document id, or None if it is not the manifest that was signed for this snapshot."""
    manifest = Manifest.objects.filter(snapshot=snapshot).first()
    if manifest is None or not has_sha256(manifest.content, manifest.sha256):
        return None
    content = manifest.content
    try:
        described = (content["snapshot"], content["project"], tree_of(content).root)
    except (KeyError, TypeError):
        return None
    if described != (snapshot.pk, snapshot.project_id, manifest.root):
        return None
    if not is_signed("snapshot", manifest.root, manifest.signature, public_keys()):
        return None
    return {entry["id"]: entry for entry in content["documents"]}
