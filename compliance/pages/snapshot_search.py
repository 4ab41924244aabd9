from django.http import HttpResponse
from django.shortcuts import render

from accounts.access import ProjectRequest, project_page
from core.errors import RefusedError
from grounding.amendments.hits import with_changes
from grounding.retrieval.search import search
from inference.hub import ModelUnavailableError
from ingestion.documents.standing import refusing_damage
from ingestion.pages.snapshots import snapshot_or_404

MAX_QUERY_CHARACTERS = 1000


@project_page()
def snapshot_search(request: ProjectRequest, snapshot_id: str) -> HttpResponse:
    snapshot = snapshot_or_404(request, snapshot_id)
    query = request.GET.get("q", "").replace("\0", "").strip()[:MAX_QUERY_CHARACTERS]
    try:
        with refusing_damage():
            hits = with_changes(snapshot, search(snapshot, query)) if query else None
    except ModelUnavailableError as error:
        raise RefusedError("model_unavailable", str(error), 503) from None
    return render(request, "compliance/snapshot_hits.html", {"snapshot": snapshot, "hits": hits})
