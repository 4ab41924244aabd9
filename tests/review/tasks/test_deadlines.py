import socket
from datetime import datetime, time, timedelta
from email import message_from_bytes, policy

import pytest
import time_machine
from aiosmtpd.controller import Controller
from django.utils import timezone

from review.models import Notification
from review.tasks.deadlines import BEIJING, after_working
from review.tasks.escalation import keep_time
from tests.support.cast import work
from tests.support.desk import Desk, task_of


def beijing(moment):
    return datetime.fromisoformat(moment).replace(tzinfo=BEIJING)


def later(**time):
    return time_machine.travel(timezone.now() + timedelta(**time))


@pytest.mark.parametrize(
    ("start", "hours", "due"),
    [
        ("2026-03-02 10:00", 2, "2026-03-02 12:00"),
        ("2026-03-02 06:00", 2, "2026-03-02 11:00"),
        ("2026-03-02 16:00", 2, "2026-03-02 18:00"),
        ("2026-03-02 22:00", 4, "2026-03-03 13:00"),
        ("2026-03-06 17:00", 4, "2026-03-09 12:00"),  # over a weekend
        ("2025-09-30 17:00", 2, "2025-10-09 10:00"),  # over National Day
        ("2025-10-10 17:00", 2, "2025-10-11 10:00"),  # into a Saturday that is worked
        ("2025-12-31 17:30", 1, "2026-01-04 09:30"),  # into the next year, and a Sunday that is worked
        ("2026-03-02 09:00", 72, "2026-03-11 18:00"),
    ],
)
def test_working_time_follows_chinas_calendar(start, hours, due):
    assert after_working(beijing(start), timedelta(hours=hours), time(9), time(18)) == beijing(due)


def test_a_project_on_working_hours_gets_its_deadlines_and_warnings_by_them(hold, configure):
    configure(working_hours=True)
    with time_machine.travel(beijing("2026-03-06 16:10"), tick=False):
        task = task_of(hold())
    assert (task.warn_at, task.due_at) == (beijing("2026-03-06 17:40"), beijing("2026-03-09 09:10"))


def test_a_reviewer_is_warned_once_and_in_one_message(firm, hold, mailoutbox):
    hold("第一句。"), hold("第二句。")
    keep_time()
    assert not Notification.objects.exists()
    with later(minutes=91):
        keep_time()
        keep_time()
        work()
    [email] = mailoutbox
    assert email.to == ["assistant@firm.example"] and "2 tasks are due soon" in email.body
    client = firm.login("assistant")
    assert b'badge bad">1<' in client.get(firm.url("desk-status")).content
    assert b"2 tasks are due soon" in client.get(firm.url("notifications")).content
    assert b"badge bad" not in client.get(firm.url("desk-status")).content


def test_missed_deadlines_escalate_and_never_release(firm, hold, reread):
    run = hold()
    for hours, level, role in [(2.1, "L2", "counsel"), (6.2, "L3", "partner"), (1000, "L3", "partner")]:
        with later(hours=hours):
            keep_time()
        assert (reread(run)["status"], reread(run)["review"]["level"]) == ("pending_review", level)
        assert task_of(run).assignee == firm.users[role]
        assert Notification.objects.filter(user=firm.users[role]).exists()
    Desk(firm, "assistant", run).sign()
    assert task_of(run).outcome == "confirmed" and task_of(run).missed_at


def test_a_missed_deadline_leaves_a_task_with_whoever_is_at_it(firm, hold):
    run = hold()
    with later(minutes=119):
        desk = Desk(firm, "assistant", run)
    with later(minutes=121):
        keep_time()
        assert desk.sign().status_code == 302


def test_email_waits_for_a_mail_server_that_is_down(firm, held, settings):
    received = []

    class Inbox:
        async def handle_DATA(self, server, session, envelope):
            received.append(message_from_bytes(envelope.content, policy=policy.default))
            return "250 OK"

    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        settings.EMAIL_HOST, settings.EMAIL_PORT = reserved.getsockname()
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        Desk(firm, "admin", held).act("reassign", to=firm.users["counsel2"].pk)
        work()
    assert not Notification.objects.get().is_finished
    server = Controller(Inbox(), settings.EMAIL_HOST, settings.EMAIL_PORT)
    server.start()
    try:
        with later(minutes=3):
            work()
    finally:
        server.stop()
    [email] = received
    assert "转给了你" in email["Subject"] and held["review"]["url"] in email.get_content()
    assert "500" not in email.get_content().replace(held["review"]["url"], "")
