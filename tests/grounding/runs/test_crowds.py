import threading

import pytest
from django.db import connection

from grounding.models import Run
from grounding.runs import crowds, lifecycle
from inference import precedence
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


def test_a_bulk_pauses_for_a_single_answer_and_then_goes_on(firm, snapshot, monkeypatch):
    body = {"snapshot": snapshot, "items": [{"answer": RIGHT}] * 2}
    firm.api.post("bulk-verifications/", body)
    of_bulk = [str(run.pk) for run in Run.objects.all()]
    [single] = post(firm, snapshot, [RIGHT])
    has_begun, finished = threading.Event(), []

    def verify_run(run_id):
        if precedence.is_background.get():
            assert has_begun.wait(30)
            precedence.wait_until_clear()
        has_begun.set()
        lifecycle.verify_run(run_id)
        finished.append(run_id)
        if run_id != single:
            connection.close()

    monkeypatch.setattr(crowds, "verify_run", verify_run)
    crowds.verify_with_others(of_bulk[0])
    assert (finished[0], set(finished[1:])) == (single, set(of_bulk))
    assert {run.status for run in Run.objects.all()} == {"released"}
