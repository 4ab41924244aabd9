"""Files that an admin uploads in the browser."""

from typing import Any
from uuid import UUID, uuid4

from django import forms
from django.contrib import messages
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.access import ProjectRequest
from accounts.models import Project
from core.errors import RefusedError
from ingestion.documents.intake import add_documents, uploaded_bytes
from ingestion.documents.standing import latest_version
from ingestion.documents.versions import restore_version
from ingestion.models import Document, Source, Standing
from ingestion.reading import is_clutter

MOST_NAMED = 5


class UploadForm(forms.Form):
    source = forms.ModelChoiceField(Source.objects.none(), label=_("Source"), empty_label=None)
    document_type = forms.CharField(label=_("Type (optional)"), max_length=60, required=False)
    # The browser sends a large folder in several requests, which share this.
    batch = forms.UUIDField(widget=forms.HiddenInput, required=False, initial=uuid4)

    def __init__(self, project: Project, data: Any, source: str | None) -> None:
        super().__init__(data, initial={"source": source})
        self.sources = project.sources.filter(revoked_at=None).order_by("pk")
        self.fields["source"].queryset = self.sources  # type: ignore[attr-defined]


def upload(request: ProjectRequest, source: Source, document_type: str, batch: UUID | None) -> None:
    started, batch = timezone.now(), batch or uuid4()
    documents: list[Document] = []
    for name, file in _named_files(request):
        try:
            content = uploaded_bytes(file)
            documents += add_documents(
                source, name, content, actor=request.user, document_type=document_type, batch=batch
            )
        except RefusedError as refusal:
            messages.error(request, refusal.message)
    known = [document for document in documents if document.created_at < started and document.batch != batch]
    if known and len(documents) == 1 and "part" not in request.POST and _is_old_version(known[0]):
        restore_version(known[0], actor=request.user)
        message = _("%s was an earlier version, and is in force again. Its page lists the versions.")
        messages.success(request, message % known[0].name)
        return
    _tell_of_known(request, known)
    if request.POST.get("part", "last") == "last":
        _tell_of_batch(request, batch)


def _named_files(request: ProjectRequest) -> list[tuple[str, Any]]:
    """Django drops the folders from a file's name, so the page sends each path beside its file."""
    files, paths = request.FILES.getlist("files"), request.POST.getlist("paths")
    names = paths if len(paths) == len(files) else [file.name or "" for file in files]
    return [(name, file) for name, file in zip(names, files, strict=True) if not _is_clutter(name)]


def _is_clutter(path: str) -> bool:
    """The chosen folder's own name does not count, even if it starts with a dot."""
    return is_clutter(path.partition("/")[2] or path)


def _is_old_version(document: Document) -> bool:
    """Whether uploading this one file again can only mean going back to it."""
    return document.standing == Standing.SUPERSEDED and latest_version(document).name == document.name


def _tell_of_known(request: ProjectRequest, known: list[Document]) -> None:
    if lapsed := [document.name for document in known if document.standing != Standing.CURRENT]:
        message = _("Already here, and not in force: %s. Open a document to put it back in force.")
        messages.warning(request, message % (", ".join(lapsed[:MOST_NAMED]) + "…" * (len(lapsed) > MOST_NAMED)))
    if unchanged := len(known) - len(lapsed):
        messages.info(request, _("Files that were here already: %d.") % unchanged)


def _tell_of_batch(request: ProjectRequest, batch: UUID) -> None:
    if received := request.project.documents.filter(batch=batch).count():
        messages.success(request, _("Files received: %d.") % received)
    elif "part" not in request.POST and not _named_files(request):
        messages.error(request, _("Choose at least one file."))
