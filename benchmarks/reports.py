"""How long each report takes to open over many runs.

python -m benchmarks.reports [--runs 100000]
"""

import argparse
import random
import statistics
import time
from datetime import timedelta
from typing import Any

from tabulate import tabulate

from benchmarks.database import scratch_database

OPENINGS = 7
BATCH = 500
RULES = ["value", "party", "force", "negation", "condition", "term", "wording", "reference"]
WORDS = [("甲方", "乙方"), ("应当", "可以"), ("N万元", "N元"), ("定金", "订金"), ("", "")]
ANSWER = (
    "甲方向乙方提供借款人民币500元。借款期限为十二个月，自2026年3月1日起算。"
    "乙方逾期还款的，应当向甲方支付违约金20万元。"
)


def draw_case(luck: random.Random, document: Any) -> Any:
    """A quarter are held, and six in ten of those are wrong. Of the released, 2% get a spot check."""
    from tests.support.history import Case

    incident = {
        "document": document,
        "reason_code": f"R{luck.randint(1, 6)}",
        "article": f"第{luck.randint(1, 60)}条",
        "field": f"field {luck.randint(1, 25)}",
        "loss": luck.choice([None] * 9 + [1000]),
    }
    if luck.random() > 0.25:
        outcome = luck.choices(["", "confirmed", "rejected"], [980, 19, 1])[0]
        return Case(outcome=outcome, incident=incident if outcome == "rejected" else None)
    rule = luck.choice(RULES)
    rules, suspected = luck.choice([((rule,), ()), (("confidence",), ()), (("confidence", rule), (rule,))])
    outcome = luck.choices(["confirmed", "corrected", "rejected"], [4, 3, 3])[0]
    return Case(
        rules,
        suspected,
        confidence=luck.uniform(0, 0.82),
        outcome=outcome,
        level=luck.randint(1, 2),
        minutes=luck.randint(1, 300),
        missed=luck.random() < 0.05,
        incident=None if outcome == "confirmed" else incident,
        words=luck.choice(WORDS),
    )


def fill(firm: Any, month: Any, runs: int) -> None:
    """All of the runs fall in this one month, with 50 approved teaching items."""
    from django.db import connection

    from grounding.models import Run
    from review.incidents.filters import start_of
    from tests.support.cast import LOAN
    from tests.support.history import add_history

    model_run = Run.objects.get(pk=firm.api.verify(firm.api.seal(loan=LOAN), ANSWER, question="借款条件是什么？")["id"])
    luck, document = random.Random(0), firm.project.documents.get()
    for done in range(0, runs, BATCH):
        cases = [draw_case(luck, document) for _ in range(min(BATCH, runs - done))]
        add_history(model_run, start_of(month.first) + timedelta(days=27 * done / runs), cases)
    for incident in firm.project.incidents.order_by("?")[:50]:
        firm.project.lessons.create(incident=incident, run_id=incident.run_id, approved_at=incident.created_at)
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=100_000)
    runs = parser.parse_args().runs
    with scratch_database():
        from django.conf import settings

        from review.reports.periods import Period, today
        from tests.support.cast import Firm

        settings.ALLOWED_HOSTS.append("testserver")
        firm, month = Firm("firm"), Period.month_of(today() - timedelta(days=40))
        fill(firm, month, runs)
        client, rows = firm.login("auditor"), []
        pages = {
            "Overview": (firm.url("reports"), {}),
            "Wrong holds": (firm.url("reports", "rules"), {}),
            "Heat map and clusters": (firm.url("reports", "patterns"), {}),
            "Recurrence": (firm.url("reports", "learning"), {}),
            "Monthly report": (firm.url("report-month", month.first.year, month.first.month), {}),
            "XLSX export": (firm.url("report-export", "month", "hold-rate", "xlsx"), {}),
            "Cases: held": (firm.url("report-cases"), {"of": "held"}),
            "Cases: let through": (firm.url("report-cases"), {"of": "caught", "rule": "confidence", "alone": 1}),
            "Incidents": (firm.url("incidents"), {}),
        }
        for name, (url, query) in pages.items():
            seconds = []
            for _ in range(OPENINGS):
                started = time.perf_counter()
                assert client.get(url, month.query | query).status_code == 200
                seconds.append(time.perf_counter() - started)
            rows.append([name, statistics.median(seconds), max(seconds)])
        print(f"{runs:,} runs, {firm.project.tasks.count():,} tasks, {firm.project.incidents.count():,} incidents")
        print(tabulate(rows, ["Page", "Median (s)", f"Slowest of {OPENINGS} (s)"], floatfmt=".2f"))


if __name__ == "__main__":
    main()
