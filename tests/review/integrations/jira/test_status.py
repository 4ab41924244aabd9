import hmac
import json
from datetime import timedelta

import pytest
from django.test import Client

from review.integrations.jira.models import Connection, Ticket
from review.integrations.jira.polling import poll_all
from tests.support.cast import work
from tests.support.incidents import clock, mend, press, reject, text_of
from tests.support.jira import LoopbackJira, connect


@pytest.fixture
def incident(firm, snapshot, jira):
    connect(firm, jira)
    incident = reject(firm, snapshot)
    work()
    return incident


def poll():
    poll_all()
    work()


def call_hook(secret, body):
    signature = "sha256=" + hmac.digest(secret.encode(), body, "sha256").hex()
    url = f"/api/v1/jira/{Connection.objects.get().hook_id}/"
    response = Client(enforce_csrf_checks=True).post(
        url, body, "application/json", headers={"X-Hub-Signature": signature}
    )
    work()
    return response.status_code


@pytest.mark.parametrize("jira", ["cloud", "data_center"], indirect=True)
def test_a_ticket_marked_done_too_soon_gets_one_comment_each_time_and_is_reopened(incident, jira):
    (issue,) = jira.issues
    for times in (1, 2):
        issue.status = "完成"
        poll()
        poll()
        assert (issue.status, len(issue.comments)) == ("待办", times)
    assert "no passing regression run" in issue.comments[0]
    incident.refresh_from_db()
    assert incident.status == "open"


def test_a_comment_whose_reply_was_lost_is_not_repeated(incident, jira):
    (issue,) = jira.issues
    issue.status = "完成"
    jira.fail_once("POST", "comment", "drop_after")
    with clock() as time:
        poll()
        time.shift(timedelta(minutes=2))
        work()
    assert (issue.status, len(issue.comments)) == ("待办", 1)


def test_after_a_passing_regression_the_ticket_is_told_and_marking_it_done_closes_the_incident(firm, incident, jira):
    (issue,) = jira.issues
    mend(firm, incident)
    (comment,) = issue.comments
    assert "may be marked done" in comment
    issue.status = "完成"
    poll()
    incident.refresh_from_db()
    assert (issue.status, incident.status) == ("完成", "closed")


def test_a_workflow_with_no_way_back_leaves_the_incident_open_and_says_so(firm, incident, jira):
    jira.issues[0].status, jira.transitions = "完成", {}
    poll()
    poll()
    assert len(jira.issues[0].comments) == 1
    assert "no way to reopen" in text_of(firm, "counsel", "incident", incident.pk)


def test_a_signed_webhook_brings_the_status_from_jira_and_not_from_its_body(firm, incident, jira):
    secret = press(firm, "admin", "jira-secret").context["secret"]
    jira.issues[0].status = "处理中"
    body = json.dumps({"issue": {"id": jira.issues[0].id, "fields": {"status": {"name": "完成"}}}}).encode()
    assert call_hook("another secret", body) == 401
    assert Ticket.objects.get().status == "待办"
    assert call_hook(secret, body) == 204
    assert Ticket.objects.get().status == "处理中"
    assert [call_hook(secret, other) for other in (b"{}", b"[", b'{"issue": {"id": "x"}}')] == [204, 400, 400]


def test_with_no_secret_made_every_webhook_is_refused(incident):
    assert call_hook("", b"{}") == 401


def test_tickets_of_an_earlier_jira_are_not_looked_for_in_a_new_one(firm, incident):
    with LoopbackJira() as other:
        connect(firm, other)
        mend(firm, incident)
        poll()
        assert [path for _method, path, _body in other.requests] == ["myself"]


def test_polling_under_an_expired_token_says_so(firm, incident, jira):
    jira.token = "renewed"
    poll()
    assert "token may have expired" in text_of(firm, "admin", "jira")


@pytest.mark.parametrize("jira", ["cloud", "data_center"], indirect=True)
def test_a_change_is_seen_beyond_a_short_first_page(firm, snapshot, incident, jira):
    reject(firm, snapshot, "甲方向乙方提供借款人民币600万元。")
    work()
    jira.longest_page, jira.issues[1].status = 1, "完成"
    poll()
    assert [len(issue.comments) for issue in jira.issues] == [0, 1]
