from datetime import date, timedelta

import pytest
import time_machine
from django.core.mail.backends.locmem import EmailBackend

from accounts.models import Project
from review.incidents.filters import start_of
from review.reports.monthly import produce_due_reports
from tests.support.cast import work
from tests.support.incidents import text_of


@pytest.fixture
def april(march):
    Project.objects.update(created_at=start_of(date(2025, 3, 1)))
    with time_machine.travel(start_of(date(2025, 4, 1)) + timedelta(minutes=5)) as time:
        yield time


def test_when_a_month_ends_its_report_is_emailed_once_with_no_documents_words(firm, april, mailoutbox):
    for _ in range(2):
        produce_due_reports()
        work()
    readers = sorted(message.to[0].partition("@")[0] for message in mailoutbox)
    assert readers == ["admin", "auditor", "engineer", "partner"]
    text, html = mailoutbox[0].body, mailoutbox[0].alternatives[0].content
    assert "Hold rate: 24.0% (of 50 runs)" in text
    assert firm.url("report-month", 2025, 3) in text
    assert "Lower the threshold to 0.57" in html
    assert "甲方" not in text + html
    assert "Delivered" in text_of(firm, "partner", "report-months")


def test_a_mail_server_that_fails_midway_is_tried_again_for_those_who_are_left(firm, april, mailoutbox, monkeypatch):
    def send_two(backend, messages, send=EmailBackend.send_messages):
        if len(mailoutbox) == 2:
            raise ConnectionResetError
        return send(backend, messages)

    with monkeypatch.context() as patch:
        patch.setattr(EmailBackend, "send_messages", send_two)
        produce_due_reports()
        work()
    assert "Trying again at" in text_of(firm, "partner", "report-months")
    april.shift(timedelta(minutes=1))
    work()
    assert len({message.to[0] for message in mailoutbox}) == len(mailoutbox) == 4


def test_with_no_mail_server_the_report_is_not_shown_as_sent(firm, april, settings):
    settings.EMAIL_BACKEND = "django.core.mail.backends.dummy.EmailBackend"
    produce_due_reports()
    work()
    assert "HCP_EMAIL_URL" in text_of(firm, "admin", "report-months")
