import threading
from datetime import timedelta

import pytest
from celery import current_app
from django.db import OperationalError, connection
from django.utils import timezone

from core import jobs
from ingestion.models import Document
from tests.support.cast import LOAN, work


@pytest.fixture
def document(firm):
    return Document.objects.get(pk=firm.api.upload("loan.txt", LOAN).json()["id"])


def lapse():
    past = timezone.now() - timedelta(seconds=1)
    Document.objects.update(leased_until=past, wake_at=past)


def test_a_leased_job_is_nobody_elses_until_the_lease_lapses(document):
    with jobs.leased(Document, document.pk) as first:
        with jobs.leased(Document, document.pk) as second:
            assert (first, second) == (document, None)
        lapse()
        with jobs.leased(Document, document.pk) as third:
            assert third.attempts == 2
            assert (first.finish(), first.put_off(timezone.now()), third.finish()) == (False, False, True)


def test_a_worker_that_lost_its_lease_cannot_free_the_next_ones(document):
    slow = jobs.leased(Document, document.pk)
    slow.__enter__()
    lapse()
    with jobs.leased(Document, document.pk) as second:
        slow.__exit__(OSError, OSError(), None)
        with jobs.leased(Document, document.pk) as third:
            assert (second, third) == (document, None)


def test_a_duplicate_message_does_not_skip_the_back_off(document):
    with jobs.leased(Document, document.pk) as first:
        assert first.put_off(timezone.now() + timedelta(minutes=1))
    with jobs.leased(Document, document.pk) as duplicate:
        assert duplicate is None
    lapse()
    with jobs.leased(Document, document.pk) as second:
        assert second.attempts == 2


def test_the_sweep_wakes_a_worker_once_for_a_job_whose_message_was_lost(document, django_capture_on_commit_callbacks):
    with current_app.connection() as broker:
        queue = broker.SimpleQueue("reading")
        queue.clear()
        with django_capture_on_commit_callbacks(execute=True):
            jobs.sweep()
            jobs.sweep()
        assert queue.qsize() == 1
        assert queue.get_nowait().payload[0] == [str(document.pk)]
    with jobs.leased(Document, document.pk) as woken:
        assert woken == document


def test_a_document_that_keeps_killing_its_worker_fails_and_blocks_nothing(firm, document):
    for _ in range(jobs.MAX_ATTEMPTS):
        with jobs.leased(Document, document.pk):
            lapse()
    other = firm.api.upload("lease.txt", "第一条 月租金为八千元。").json()
    work()
    assert firm.api.get(f"documents/{document.pk}/").json()["error"]["code"] == "gave_up"
    assert firm.api.get(f"documents/{other['id']}/").json()["status"] == "ready"


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize(
    ("statement", "counted"),
    [("SELECT pg_terminate_backend(pg_backend_pid())", 0), ("SELECT pg_cancel_backend(pg_backend_pid())", 1)],
)
def test_an_attempt_counts_unless_it_lost_the_database(document, statement, counted):
    with pytest.raises(OperationalError), jobs.leased(Document, document.pk), connection.cursor() as cursor:
        cursor.execute(f"{statement}, pg_sleep(30)")
    with jobs.leased(Document, document.pk) as again:
        assert again.attempts == counted + 1


@pytest.mark.django_db(transaction=True)
def test_a_waiter_is_told_when_its_job_is_finished(document, monkeypatch):
    def wait():
        document.wait(3600)
        connection.close()

    monkeypatch.setattr(jobs, "LOOK_AGAIN_SECONDS", 3600)
    waiter = threading.Thread(target=wait, daemon=True)
    waiter.start()
    waiter.join(0.3)
    assert waiter.is_alive()
    Document.objects.get(pk=document.pk).finish()
    waiter.join(30)
    assert document.is_finished
