"""Counts tickets after many rejections, against a loopback Jira that drops, throttles, expires tokens and lags.

python -m benchmarks.jira [SHARED_FOLDER] [--rejections 200] [--seed 0]

With a folder that holds jira-openapi-subset.json, every request and reply is also checked against it.
"""

import argparse
import json
import os
import re
import sys
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from pathlib import Path
from typing import Any

from jsonschema import Draft4Validator

from benchmarks.database import scratch_database

WORKERS = 4


def shape_checker(spec: dict[str, Any]) -> Callable[..., list[str]]:
    def problems(value: Any, described: dict[str, Any]) -> list[str]:
        schema = described.get("content", {}).get("application/json", {}).get("schema", {})
        validator = Draft4Validator(schema | {"components": spec["components"]})
        return [error.message for error in validator.iter_errors(value)]

    def check(method: str, path: str, query: dict[str, Any], body: Any, status: int, reply: Any) -> list[str]:
        for template, operations in spec["paths"].items():
            if re.fullmatch(re.sub(r"\{\w+\}", "[^/]+", template), path) and method.lower() in operations:
                operation = operations[method.lower()]
                unknown = set(query) - {parameter["name"] for parameter in operation.get("parameters", ())}
                return [
                    *(f"{path} has no parameter {name}" for name in unknown),
                    *problems(body, operation.get("requestBody", {})),
                    *(problems(reply, operation["responses"].get(str(status), {})) if reply is not None else ()),
                ]
        return [f"{method} {path} is not in the schema"]

    return check


def work_in_threads() -> None:
    """As the deliveries worker does, but with every message arriving twice."""
    from django.db import connection
    from django.utils import timezone

    from review.integrations.jira.alignment import align_ticket
    from review.integrations.jira.models import Ticket

    def run(pk: int) -> None:
        try:
            align_ticket(str(pk))
        finally:
            connection.close()

    due = list(Ticket.objects.filter(wake_at__lte=timezone.now()).values_list("pk", flat=True))
    with ThreadPoolExecutor(WORKERS) as pool:
        list(pool.map(run, sorted(due * 2)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", nargs="?", type=Path)
    parser.add_argument("--rejections", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    check = options.shared and shape_checker(json.loads((options.shared / "jira-openapi-subset.json").read_text()))
    os.environ["HCP_PRIVATE_NETWORKS"] = "127.0.0.1"
    with scratch_database():
        from django.conf import settings

        from review.integrations.jira.models import Ticket
        from review.integrations.jira.polling import poll_all
        from tests.support.cast import LOAN, Firm
        from tests.support.incidents import clock
        from tests.support.jira import LoopbackJira
        from tests.support.jira_storm import weather_storm

        settings.ALLOWED_HOSTS.append("testserver")
        firm = Firm("firm")
        with LoopbackJira(check=check) as jira, clock() as time:
            snapshot = firm.api.seal(loan=LOAN)
            struck = weather_storm(
                firm, snapshot, jira, time, options.rejections, seed=options.seed, work=work_in_threads
            )
            # Marking one done brings the comment and the transition before the schema too.
            jira.trouble, jira.issues[0].status = lambda *request: None, "完成"
            time.shift(timedelta(hours=1))
            poll_all()
            work_in_threads()
        made = Counter(issue.fields["labels"][1] for issue in jira.issues)
        tickets = list(Ticket.objects.all())
        faults = {
            "lost": sum(not (made[ticket.label] and ticket.key) for ticket in tickets),
            "doubled": sum(count - 1 for count in made.values()),
            "not reopened": sum(issue.status == "完成" for issue in jira.issues),
            "outside the shapes and limits": len(jira.violations),
        }
        print(f"{firm.project.incidents.count()} rejections, {len(jira.issues)} tickets, {len(jira.requests)} requests")
        print("Trouble on creations:", {how: count for (how, creating), count in struck.items() if how and creating})
        print("Trouble on the rest:", {how: count for (how, creating), count in struck.items() if how and not creating})
        print(faults, *set(map(str, jira.violations)), sep="\n")
    sys.exit(any(faults.values()))


if __name__ == "__main__":
    main()
