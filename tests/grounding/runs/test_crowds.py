import threading

import pytest
from django.db import connection

from grounding.models import Run
from grounding.runs import crowds, lifecycle
from tests.support.cast import RIGHT, WRONG

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def threads(monkeypatch):
    """The thread that verified each run."""
    seen = {}

    def verify_run(run_id):
        seen[run_id] = threading.current_thread()
        lifecycle.verify_run(run_id)
        if seen[run_id] is not threading.main_thread():
            connection.close()

    monkeypatch.setattr(crowds, "verify_run", verify_run)
    return seen


def post(firm, snapshot, answers):
    return [firm.api.post("verifications/", {"snapshot": snapshot, "answer": each}).json()["id"] for each in answers]


def test_waiting_runs_are_verified_together_and_each_gets_its_own_verdict(firm, snapshot, threads):
    runs = post(firm, snapshot, [RIGHT, WRONG] * 5)
    crowds.verify_with_others(runs[0])
    statuses = [Run.objects.get(pk=each).status for each in runs]
    assert statuses == ["released", "pending_review"] * 4 + ["queued"] * 2
    assert len(set(threads.values())) > 1


def test_a_run_that_was_cut_short_is_tried_again_alone(firm, snapshot, threads):
    suspect, *others = post(firm, snapshot, [RIGHT] * 3)
    Run.objects.filter(pk=suspect).update(attempts=1)
    crowds.verify_with_others(others[0])
    assert set(threads) == set(others)
    crowds.verify_with_others(suspect)
    assert threads[suspect] is threading.main_thread()
