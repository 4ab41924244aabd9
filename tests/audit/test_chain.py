import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from audit.chain import chain_faults
from audit.checkpoints import write_checkpoint
from audit.log import record
from grounding.runs import lifecycle
from tests.support.cast import RIGHT

pytestmark = pytest.mark.django_db(transaction=True)


def in_threads(work, arguments):
    def closing(argument):
        try:
            return work(argument)
        finally:
            connection.close()

    with ThreadPoolExecutor(len(arguments)) as pool:
        return list(pool.map(closing, arguments))


def test_the_chain_stays_valid_under_concurrent_writers_and_checkpoints(firm):
    before = firm.project.events.count()

    def write(writer):
        for number in range(25):
            record(firm.project.pk, "test.written", firm.project, actor=None, writer=writer, number=number)
            if number % 10 == writer:
                write_checkpoint(firm.project.pk)

    in_threads(write, range(8))
    assert firm.project.events.count() == before + 200
    assert firm.project.checkpoints.count() > 1
    assert list(chain_faults(firm.project.pk)) == []


def test_runs_of_one_project_are_in_the_verifier_at_the_same_time(firm, snapshot, monkeypatch):
    ids = [firm.api.post("verifications/", {"snapshot": snapshot, "answer": RIGHT}).json()["id"] for _ in range(2)]
    both_inside, judge, one_at_a_time = threading.Barrier(2), lifecycle.judge, threading.Lock()

    def meet_then_verify(*arguments):
        both_inside.wait(60)
        with one_at_a_time:
            return judge(*arguments)

    monkeypatch.setattr(lifecycle, "judge", meet_then_verify)
    in_threads(lifecycle.verify_run, ids)
    assert [firm.api.get(f"runs/{pk}/").json()["status"] for pk in ids] == ["released", "released"]
    assert list(chain_faults(firm.project.pk)) == []
