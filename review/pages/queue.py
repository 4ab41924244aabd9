from django import forms
from django.contrib import messages
from django.db.models import F, Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy
from django.views.decorators.http import require_POST

from accounts.access import EVERYONE, ProjectRequest, project_page
from accounts.models import Project
from core.folding import fold
from grounding.models import Risk, StoredVerdict
from review.models import Level, Task, TaskKind
from review.oversight.suspensions import in_force
from review.tasks.leases import lease_next
from review.tasks.levels import REVIEWERS
from review.tasks.lists import URGENT_FIRST, by_tab, counted, load_task

PAGE_SIZE = 30
TABS = {
    "mine": _("Mine"),
    "open": pgettext_lazy("tasks", "Open"),
    "overdue": _("Overdue"),
    "done": pgettext_lazy("tasks", "Done"),
}
ORDERS = {
    "": _("Most urgent first"),
    "confidence": _("Likeliest wrong first"),
    "-confidence": _("Likeliest right first"),
}


class Filters(forms.Form):
    """Kept in the URL, from the queue through each task to the next. A value that makes no sense is ignored."""

    q = forms.CharField(label=_("Search"), max_length=200, required=False)
    level = forms.ChoiceField(label=_("Level"), choices=[("", _("All levels")), *Level.choices], required=False)
    kind = forms.ChoiceField(label=_("Kind"), choices=[("", _("All kinds")), *TaskKind.choices], required=False)
    risk = forms.ChoiceField(label=_("Risk"), choices=[("", _("Any risk")), *Risk.choices], required=False)
    sort = forms.ChoiceField(label=_("Sort by"), choices=ORDERS, required=False)
    tab = forms.ChoiceField(choices=TABS, required=False)
    page = forms.IntegerField(min_value=1, max_value=1_000_000, required=False)

    def chosen(self) -> dict[str, str]:
        self.is_valid()
        return {name: value for name, value in self.cleaned_data.items() if value and name != "page"}

    def order(self) -> str:
        return self.chosen().get("sort", URGENT_FIRST)

    def query(self) -> str:
        return f"?{urlencode(self.chosen())}" if self.chosen() else ""

    def apply(self, project: Project) -> QuerySet[Task]:
        chosen = self.chosen()
        tasks = project.tasks.filter(**{name: chosen[name] for name in ("level", "kind", "risk") if name in chosen})
        for word in chosen.get("q", "").split()[:8]:
            tasks = tasks.filter(_matching(word, project))
        return tasks

    def number(self) -> int | None:
        """The task that the search names, if a number is all that it has."""
        return _number(self.chosen().get("q", ""))


def _number(word: str) -> int | None:
    digits = fold(word).text.removeprefix("#")
    return int(digits) if digits.isdecimal() else None


def _matching(word: str, project: Project) -> Q:
    if (number := _number(word)) is not None and fold(word).text.startswith("#"):
        return Q(pk=number)
    found = Q(search_text__contains=fold(word).text) | (Q() if number is None else Q(pk=number))
    if named := list(project.documents.filter(name__icontains=word).values_list("pk", flat=True)):
        citing = StoredVerdict.objects.filter(run__project=project, cited_documents__overlap=named)
        found |= Q(document__in=named) | Q(run__in=citing.values("run"))
    return found


@project_page()
def queue(request: ProjectRequest) -> HttpResponse:
    filters, everything = Filters(request.GET), request.project.tasks.all()
    tab = filters.chosen().get("tab", "open")
    page = filters.cleaned_data.get("page") or 1
    matching = by_tab(filters.apply(request.project), request.membership, filters.order())
    listed = matching[tab]
    if (number := filters.number()) is not None:
        # Whoever asks for a task by its number wants it, whichever tab it is on.
        listed |= everything.filter(pk=number)
    listed = (
        listed.select_related("assignee", "holder").defer("search_text").annotate(document_name=F("document__name"))
    )
    tasks = list(listed[(page - 1) * PAGE_SIZE : page * PAGE_SIZE + 1])
    context = {
        "filters": filters,
        "filtered": bool(set(filters.chosen()) - {"tab", "sort"}),
        "tab": tab,
        "tabs": [(name, TABS[name], counted(found)) for name, found in by_tab(everything, request.membership).items()],
        "tasks": tasks[:PAGE_SIZE],
        "decided_matches": not tasks and tab != "done" and "q" in filters.chosen() and counted(matching["done"]),
        "page": page,
        "has_more": len(tasks) > PAGE_SIZE,
        "is_reviewer": request.membership.has(*REVIEWERS),
    }
    if request.htmx:
        return render(request, "review/queue.html#list", context)
    return render(request, "review/queue.html", context | {"suspended": in_force(request.project.pk).count()})


@project_page(write=EVERYONE)
@require_POST
def next_task(request: ProjectRequest) -> HttpResponse:
    skipped = request.POST.get("after", "")[:20]
    return go_on(request, load_task(request.project, int(skipped)) if skipped.isdecimal() else None)


def go_on(request: ProjectRequest, after: Task | None = None) -> HttpResponse:
    """To the next task within the queue's filters, or back to the queue when there is none."""
    filters = Filters(request.GET)
    tabs = by_tab(filters.apply(request.project), request.membership)
    tab = filters.chosen().get("tab", "open")
    # Decided and overdue tasks are ways of looking at the queue, and no reason to leave the others waiting.
    choices = {"done": [request.project.tasks.all()], "overdue": [tabs["overdue"], tabs["open"]]}.get(tab, [tabs[tab]])
    for listed in choices:
        if task := lease_next(listed, request.membership, filters.order(), after=after):
            return redirect(task.get_absolute_url() + filters.query())
    messages.info(request, _("Nothing else here is waiting for you."))
    return redirect(reverse("queue", args=[request.project.slug]) + filters.query())
