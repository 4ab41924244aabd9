from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from accounts.models import Project
from ingestion.models import DocumentStatus, SnapshotStatus

OFFERED_SNAPSHOTS = 200


class ScopeForm(forms.Form):
    """Chooses a sealed snapshot and, if wanted, one document of it."""

    snapshot = forms.ChoiceField(label=_("Snapshot"))
    document = forms.ChoiceField(label=_("Document"), required=False)

    def __init__(self, project: Project, data: Any, initial: dict[str, Any]) -> None:
        super().__init__(data, initial=initial)
        sealed = project.snapshots.filter(status=SnapshotStatus.SEALED).order_by("-created_at")
        self.snapshots = list(sealed.values_list("pk", flat=True)[:OFFERED_SNAPSHOTS])
        chosen = (data or initial).get("snapshot")
        chosen = chosen if chosen in self.snapshots else next(iter(self.snapshots), None)
        pinned = project.documents.filter(pins__snapshot=chosen).exclude(status=DocumentStatus.PURGED)
        documents = pinned.order_by("name").values_list("pk", "name")
        self.fields["snapshot"].choices = [(pk, pk) for pk in self.snapshots]  # type: ignore[attr-defined]
        self.fields["document"].choices = [("", _("All documents")), *documents]  # type: ignore[attr-defined]
        # Choosing another snapshot fetches its documents.
        self.fields["snapshot"].widget.attrs |= {
            "hx-get": "?",
            "hx-select": "#id_document",
            "hx-target": "#id_document",
            "hx-swap": "outerHTML",
        }
