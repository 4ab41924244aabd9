"""Where incidents gather: a heat map of reason codes, and clusters of the same mistake."""

import math
from collections import Counter, defaultdict

from django.db.models import Count
from django.utils.translation import gettext as _

from grounding.runs.drafts import GONE
from review.incidents.filters import BLANK, COLUMNS
from review.reports.effort import new_incidents
from review.reports.tables import Cell, Scope, Table, count

MOST_ROWS = 15
SHADES = 4
SMALLEST_CLUSTER = 2


def heat_maps(scope: Scope) -> list[Table]:
    by = {"field": _("Field"), "document_type": _("Document type"), "article": _("Clause")}
    reasons = scope.reasons()
    return [_heat_map(scope, name, label, reasons) for name, label in by.items()]


def _heat_map(scope: Scope, name: str, label: str, reasons: dict[str, str]) -> Table:
    cells: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for key, code, size in new_incidents(scope).values_list(COLUMNS[name], "reason_code").annotate(Count("pk")):
        cells[key or BLANK][code] += size
    keys = sorted(cells, key=lambda key: (key == BLANK, -cells[key].total(), key))[:MOST_ROWS]
    codes = sorted({code for row in cells.values() for code in row})
    hottest = max([SHADES, *(size for key in keys for size in cells[key].values())])

    def cell(key: str, code: str) -> Cell:
        size = cells[key][code]
        url = scope.incidents(None, reason=code, **{name: key}) if size else ""
        return Cell(str(size), size, url, math.ceil(SHADES * size / hottest))

    return Table(
        f"heat-{name.replace('_', '-')}",
        _("Reason code by: %s") % label,
        _("The %d with the most incidents.") % MOST_ROWS if len(cells) > MOST_ROWS else "",
        [label, *(reasons.get(code, code) for code in codes)],
        [[Cell(_("Not given") if key == BLANK else key), *(cell(key, code) for code in codes)] for key in keys],
    )


def clusters(scope: Scope) -> Table:
    articles: defaultdict[tuple[str, str, str], Counter[str]] = defaultdict(Counter)
    grouped = new_incidents(scope).values_list("reason_code", "mistake__expected", "mistake__written", "article")
    for code, expected, written, article, size in grouped.annotate(Count("pk")):
        articles[code, expected or "", written or ""][article] += size
    largest = sorted(articles, key=lambda key: (-articles[key].total(), key))[:MOST_ROWS]
    reasons, rows = scope.reasons(), []
    for code, expected, written in largest:
        places = articles[code, expected, written]
        if places.total() >= SMALLEST_CLUSTER:
            url = scope.incidents(reason=code, expected=expected or BLANK, written=written or BLANK)
            name = _where(describe(expected, written), places)
            rows.append([Cell(name), Cell(reasons.get(code, code)), count(places.total(), url)])
    explanation = _("Incidents with the same reason and the same wrong words. N stands for any figure.")
    return Table(
        "clusters", _("Similar incidents"), explanation, [_("Mistake"), _("Reason code"), _("Incidents")], rows
    )


def describe(expected: str, written: str) -> str:
    if expected in ("", GONE):
        return _("No particular words")
    if expected == written:
        return _("Another figure in “%s”") % expected
    return _("“%(expected)s” read as “%(written)s”") % {"expected": expected, "written": written}


def _where(mistake: str, articles: Counter[str]) -> str:
    article, size = articles.most_common(1)[0]
    if not article or 2 * size <= articles.total():
        return mistake
    wording = (
        _("%(mistake)s, all in %(clause)s") if size == articles.total() else _("%(mistake)s, mostly in %(clause)s")
    )
    return wording % {"mistake": mistake, "clause": article}
