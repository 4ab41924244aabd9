"""The review desk under load: `python -m benchmarks.review [--tasks N] [--race N] [--reviewers N]`."""

import argparse
import logging
import random
import re
import statistics
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Any

from benchmarks.database import scratch_database

if TYPE_CHECKING:
    from django.test import Client

    from tests.support.cast import Firm

SAMPLES = 100
# Copies of one task, each with its own deadline, reviewer and text. Every other one is decided.
COPY_TASKS = """
    INSERT INTO review_task ({columns}) SELECT {values}
    FROM review_task, generate_series(1, %(count)s) AS n WHERE id = %(model)s
"""
VARIED = {
    "due_at": "now() + (n %% 7200 - 1800) * interval '2 s'",
    "closed_at": "CASE WHEN n %% 2 = 0 THEN now() - n * interval '1 s' END",
    "outcome": "CASE WHEN n %% 2 = 0 THEN 'confirmed' ELSE '' END",
    "assignee_id": "(%(people)s::bigint[])[n %% 3 + 1]",
    "confidence": "random()",
    "fingerprint": "md5(n::text)",
    "search_text": "search_text || md5(n::text)",
}


def hold_runs(firm: "Firm", snapshot: str, count: int) -> None:
    """Real runs with real tasks. One verdict serves them all, since the verifier is not what is measured."""
    from grounding.runs.drafts import Draft
    from grounding.runs.lifecycle import settle_verdict, submit_run
    from grounding.runs.verdicts import judge
    from grounding.verifier import Policy
    from tests.support.cast import WRONG

    draft, verdict = Draft(WRONG), None
    for number in range(count):
        run = submit_run(firm.project, snapshot, draft, actor=None, question=f"第{number}问：借款金额是多少？")
        verdict = verdict or judge(run, draft, Policy())
        settle_verdict(run, draft, verdict)


def copy_tasks(firm: "Firm", count: int) -> None:
    from django.db import connection

    from review.models import Task

    columns = [field.column for field in Task._meta.concrete_fields if not field.primary_key]
    values = ", ".join(VARIED.get(str(column), str(column)) for column in columns)
    people = [firm.users[name].pk for name in ("counsel", "counsel2", "partner")]
    with connection.cursor() as cursor:
        parameters = {"count": count, "model": firm.project.tasks.earliest("pk").pk, "people": people}
        cursor.execute(COPY_TASKS.format(columns=", ".join(map(str, columns)), values=values), parameters)
        cursor.execute("VACUUM ANALYZE")


def time_page(name: str, client: "Client", urls: list[str]) -> None:
    from django.db import connection
    from django.test.utils import CaptureQueriesContext

    client.get(urls[0])
    times, queries = [], set()
    for url in urls[1:]:
        connection.queries_log.clear()
        with CaptureQueriesContext(connection) as captured:
            started = time.perf_counter()
            status = client.get(url).status_code
            times.append((time.perf_counter() - started) * 1000)
        assert status == 200, (url, status)
        queries.add(len(captured))
    p95 = statistics.quantiles(times, n=20)[-1]
    print(f"{name:<24} median {statistics.median(times):5.0f} ms   p95 {p95:5.0f} ms   queries {sorted(queries)}")


def time_pages(firm: "Firm") -> None:
    client, queue = firm.login("counsel"), firm.url("queue")
    print(f"{firm.project.tasks.count():,} tasks")
    for query in (
        "tab=open",
        "tab=mine",
        "tab=overdue",
        "tab=done",
        "level=1",
        "sort=confidence",
        "q=借款",
        "q=没有的词",
    ):
        time_page(f"queue {query}", client, [f"{queue}?{query}"] * (SAMPLES + 1))
    waiting = list(firm.project.tasks.filter(closed_at=None).values_list("pk", flat=True))
    time_page("task (and its lease)", client, [firm.url("task", pk) for pk in random.sample(waiting, SAMPLES + 1)])


def race(firm: "Firm", reviewers: int) -> None:
    """Everyone opens the same tasks in the same order and, through the page, signs or rejects whatever they can."""
    from django.db import connection

    from accounts.models import User
    from accounts.projects import set_roles
    from review.models import Decision, Signature

    names = [f"racer{index}" for index in range(reviewers)]
    for name in names:
        firm.users[name] = User.objects.create_user(name)
        set_roles(firm.project, firm.users[name], ["counsel"], actor=None)
    tasks = firm.project.tasks.filter(kind="held")

    def work_through(name: str) -> Counter[int]:
        client, replies = firm.login(name), Counter[int]()
        waiting = tasks.filter(closed_at=None).exclude(barred__contains=[firm.users[name].pk]).order_by("pk")
        while first := list(waiting.values_list("pk", "revision")[:reviewers]):
            pk, revision = random.choice(first)
            page = client.get(firm.url("task", pk)).content.decode()
            replies[client.post(firm.url("task", pk) + f"?q=%23{pk}", decision(pk, revision, page)).status_code] += 1
        connection.close()
        return replies

    started = time.perf_counter()
    with ThreadPoolExecutor(reviewers) as pool:
        replies = sum(pool.map(work_through, names), Counter[int]())
    decisions = Counter(Decision.objects.filter(task__in=tasks).values_list("task", flat=True))
    endings = firm.project.events.filter(action__in=["run.released", "run.rejected"]).values_list("subject", flat=True)
    assert len(decisions) == sum(decisions.values()) == len(set(endings)) == len(endings) == tasks.count()
    print(
        f"{reviewers} reviewers decided each of {tasks.count():,} tasks once in {time.perf_counter() - started:.0f} s: "
        f"{Signature.objects.count():,} signatures, {replies[409]:,} late attempts refused, replies {dict(replies)}"
    )


def decision(pk: int, revision: int, page: str) -> dict[str, Any]:
    if pk % 2:
        return {"action": "reject", "revision": revision, "reason_code": "R1"}
    checked = re.findall(r'name="checked" value="(\w+)"', page)
    return {"action": "approve", "revision": revision, "checked": checked, "overruling": "Benchmark"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tasks", type=int, default=100_000, help="tasks behind the timed pages; 0 skips them")
    parser.add_argument("--race", type=int, default=1_000, help="tasks to race over; 0 skips the race")
    parser.add_argument("--reviewers", type=int, default=20)
    options = parser.parse_args()
    with scratch_database():
        from django.conf import settings

        from tests.support.cast import LOAN, Firm

        settings.ALLOWED_HOSTS.append("testserver")
        logging.disable(logging.WARNING)
        if options.race:
            firm = Firm("race")
            hold_runs(firm, firm.api.seal(loan=LOAN), options.race)
            race(firm, options.reviewers)
        if options.tasks:
            firm = Firm("backlog")
            hold_runs(firm, firm.api.seal(loan=LOAN), 1)
            copy_tasks(firm, options.tasks - 1)
            time_pages(firm)


if __name__ == "__main__":
    main()
