"""The consolidated contract, and the part of a document's page that shows and corrects its links."""

from uuid import UUID

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from accounts.access import ProjectRequest, project_page
from core.errors import RefusedError
from grounding.amendments.changes import Change, changes_in, papers_of
from grounding.amendments.consolidated import consolidated
from grounding.amendments.linking import link_again
from grounding.amendments.links import amendments_of, contract_of
from grounding.amendments.models import StoredProfile
from ingestion.documents.amendments import set_amends
from ingestion.documents.intake import load_document
from ingestion.documents.readings import load_reading
from ingestion.documents.standing import current_documents, refusing_damage
from ingestion.models import Document, DocumentStatus, LinkBasis

MOST_OFFERED = 30
PROVISIONS_A_PAGE = 300


class LinkForm(forms.Form):
    action = forms.ChoiceField(choices=[(name, name) for name in ("link", "unlink", "find")])
    amended = forms.UUIDField(required=False)


@project_page()
def links(request: ProjectRequest, document_id: UUID) -> HttpResponse:
    document = load_document(request.project, document_id)
    if request.method == "POST":
        _correct(request, document)
        messages.success(request, _("Saved."))
        return redirect("document", request.project.slug, document.pk)
    words = request.GET.get("q", "").replace("\0", "").strip()
    kind = StoredProfile.objects.filter(pk=document.reading_id or 0).values_list("kind", flat=True).first()
    amendments = amendments_of(contract_of(document))
    with refusing_damage():
        has_riders = kind == "contract" and not amendments and bool(changes_in(papers_of(document)))
    context = {
        "document": document,
        "amendments": [] if document.amends_id else amendments,
        "has_riders": has_riders,
        "is_unlinked": kind == "amendment" and not document.amends_id and document.amends_basis == LinkBasis.FOUND,
        "offered": _offered(document, words),
    }
    return render(request, "amendments/links.html" + ("#offered" if "q" in request.GET else ""), context)


def _offered(document: Document, words: str) -> QuerySet[Document]:
    others = current_documents(document.project).exclude(pk=document.pk).order_by("-created_at")
    named = Q(name__icontains=words) | Q(reading__title__icontains=words) | Q(reading__profile__number__icontains=words)
    return others.filter(named)[:MOST_OFFERED]


def _correct(request: ProjectRequest, document: Document) -> None:
    form = LinkForm(request.POST)
    if not form.is_valid() or (form.cleaned_data["action"] == "link" and not form.cleaned_data["amended"]):
        raise RefusedError("invalid", _("Choose the other document."), 400)
    action, amended = form.cleaned_data["action"], form.cleaned_data["amended"]
    if action == "find":
        link_again(document, forget_statement=True, actor=request.user)
    else:
        other = load_document(request.project, amended) if action == "link" else None
        set_amends(document, other, LinkBasis.ADMIN, actor=request.user)


@project_page()
def consolidated_page(request: ProjectRequest, document_id: UUID) -> HttpResponse:
    contract = contract_of(load_document(request.project, document_id))
    if contract.status != DocumentStatus.READY or not contract.reading_id:
        return redirect("document", request.project.slug, contract.pk)
    with refusing_damage():
        changes = changes_in(papers_of(contract))
        provisions = consolidated(str(contract.pk), contract.name, load_reading(contract.reading_id), changes)
    changed = [provision for provision in provisions if provision.changes]
    shown = changed if request.GET.get("only") == "changed" else provisions
    page = Paginator(shown, PROVISIONS_A_PAGE).get_page(request.GET.get("page"))
    context = {
        "contract": contract,
        "amendments": amendments_of(contract),
        "page": page,
        "rows": [(provision, _one_a_sentence(provision.changes)) for provision in page],
        "changed": len(changed),
        "only_changed": shown is changed,
    }
    return render(request, "amendments/consolidated.html", context)


def _one_a_sentence(changes: list[Change]) -> list[Change]:
    """One amending sentence may change several passages of a provision, and is shown once."""
    return list({change.by: change for change in changes}.values())
