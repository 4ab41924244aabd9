"""Holds that a reviewer found needless, and what a looser policy would have done with them and with the rest."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from django.db.models import BooleanField, Case, Count, Exists, F, Func, OuterRef, Q, QuerySet, Value, When
from django.db.models.functions import Floor
from django.utils.translation import gettext as _

from grounding.models import Withdrawal
from grounding.policies import current_policy, load_policy
from grounding.rule_titles import rule_title
from grounding.verifier.catalogue import ALWAYS_ON, RULES
from review.incidents.lookup import ESCAPES
from review.incidents.models import UPHELD, Incident
from review.models import Outcome, Task, TaskKind
from review.reports.rates import closed_tasks
from review.reports.tables import NOTHING, Cell, Scope, Table, count, share

SCORE_RULE = "confidence"
MOST_THRESHOLDS = 10
_ESCAPES = Incident.objects.filter(run=OuterRef("run"), origin__in=ESCAPES)
_FAULTS = (Withdrawal.ESCAPE, Withdrawal.SPOT_CHECK, Withdrawal.SIGNATURE, Withdrawal.MISREAD)
# A run that was withdrawn along with another, or with a signature, has no incident of its own.
FOUND_WRONG = Exists(_ESCAPES.filter(UPHELD)) | (Q(run__withdrawal__in=_FAULTS) & ~Exists(_ESCAPES))
NEEDLESS = Q(outcome=Outcome.CONFIRMED) & ~FOUND_WRONG
# In hundredths, as a threshold is set. The nudge keeps 0.57 * 100, which is 56.999…, from counting as 56.
SCORE = Floor(F("run__verdict__confidence") * 100 + 1e-9)
# A rule may only voice a suspicion, which goes when the score passes. Only such a mixed verdict needs to be opened.
BY_SCORE_ALONE = Case(
    When(run__verdict__rules=[SCORE_RULE], then=True),
    When(
        run__verdict__rules__contains=[SCORE_RULE],
        then=Func(
            F("run__verdict__content"),
            Value("!exists($.findings[*] ? (@.by_model != true))"),
            function="jsonb_path_match",
            output_field=BooleanField(),
        ),
    ),
    default=False,
)


class Holds(NamedTuple):
    """Decided holds that are alike in all that matters here."""

    rules: list[str]
    is_needless: bool
    score: float
    by_score_alone: bool
    size: int

    def rests_on(self, rule: str) -> bool:
        return self.by_score_alone if rule == SCORE_RULE else self.rules == [rule]


def decided_holds(scope: Scope) -> QuerySet[Task]:
    return closed_tasks(scope).filter(kind=TaskKind.HELD)


def holds_of(scope: Scope) -> list[Holds]:
    is_needless = Case(When(NEEDLESS, then=True), default=False)
    grouped = decided_holds(scope).values_list("run__verdict__rules", is_needless, SCORE, BY_SCORE_ALONE)
    return [Holds(*row) for row in grouped.annotate(Count("pk"))]


def resting_on(rule: str) -> Case | Q:
    return BY_SCORE_ALONE if rule == SCORE_RULE else Q(run__verdict__rules=[rule])


def wrong_holds(scope: Scope, holds: Sequence[Holds]) -> Table:
    rows = []
    for rule in {rule for group in holds for rule in group.rules}:
        fired = [group for group in holds if rule in group.rules]
        needless, total = _tally(fired)[0], sum(group.size for group in fired)
        url = scope.cases("needless", rule=rule)
        figures = [count(total, scope.cases("holds", rule=rule)), count(needless, url), share(needless, total, url)]
        rows.append([Cell(rule_title(rule)), *figures, *_remedy(scope, rule, fired)])
    return Table(
        "wrong-holds",
        _("Wrong holds by rule"),
        _(
            "A hold is wrong if the reviewer released the answer unchanged, and it has not been found wrong since. "
            "A change frees only what nothing else held; for a rule switched off the figures are upper bounds, "
            "as the score may still hold an answer."
        ),
        [
            _("Rule"),
            _("Answers held"),
            _("Wrong holds"),
            _("Share of holds"),
            _("Change of policy"),
            _("Would avoid"),
            _("Would let through"),
        ],
        sorted(rows, key=lambda row: (-(row[2].value or 0), row[0].text)),
        charted=2,
    )


def thresholds(scope: Scope, holds: Sequence[Holds]) -> Table:
    alone = [group for group in holds if group.by_score_alone]
    scores = sorted({int(group.score) for group in alone if group.is_needless}, reverse=True)
    rows = [[Cell(f"{score / 100:.2f}", score / 100), *_effect(scope, SCORE_RULE, alone, score)] for score in scores]
    # Of the thresholds that let the same wrong answers through, only the lowest is worth listing.
    rows = list({row[2].value: row for row in rows}.values())
    if len(rows) > MOST_THRESHOLDS:
        rows = [rows[step * (len(rows) - 1) // (MOST_THRESHOLDS - 1)] for step in range(MOST_THRESHOLDS)]
    now = load_policy(current_policy(scope.project).pk).min_confidence
    return Table(
        "thresholds",
        _("A lower confidence threshold"),
        _("What each threshold would have done with the answers that only their score held. It is now %.2f.") % now,
        [_("Threshold"), _("Would avoid"), _("Would let through")],
        rows,
    )


def _remedy(scope: Scope, rule: str, fired: Sequence[Holds]) -> list[Cell]:
    """The least change that would have avoided every wrong hold which this rule made alone, and its effect."""
    alone = [group for group in fired if group.rests_on(rule)]
    scores = [int(group.score) for group in alone if group.is_needless]
    if scores and rule == SCORE_RULE:
        change = _("Lower the threshold to %.2f") % (min(scores) / 100)
        return [Cell(change), *_effect(scope, rule, alone, min(scores))]
    if scores and rule in RULES and rule not in ALWAYS_ON:
        has_caught = any(not group.is_needless for group in alone)
        change = _("Keep the rule on. If it were off:") if has_caught else _("Switch the rule off")
        return [Cell(change), *_effect(scope, rule, alone, 0)]
    return [NOTHING] * 3


def _effect(scope: Scope, rule: str, alone: Sequence[Holds], score: int) -> list[Cell]:
    avoided, let_through = _tally(group for group in alone if group.score >= score)
    return [
        count(avoided, scope.cases("needless", rule=rule, alone=1, score=score)),
        count(let_through, scope.cases("caught", rule=rule, alone=1, score=score)),
    ]


def _tally(groups: Iterable[Holds]) -> tuple[int, int]:
    """How many were right, and how many were wrong."""
    sizes = [(group.is_needless, group.size) for group in groups]
    return sum(size for right, size in sizes if right), sum(size for right, size in sizes if not right)
