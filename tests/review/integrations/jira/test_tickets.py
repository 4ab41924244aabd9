import json
from datetime import timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from review.integrations.jira.content import inert
from review.integrations.jira.models import Ticket
from review.models import Notification
from tests.support.cast import RIGHT, WRONG, work
from tests.support.incidents import QUESTION, clock, escape, press, reject, sign, text_of
from tests.support.jira import connect
from tests.support.jira_storm import weather_storm

both_kinds = pytest.mark.parametrize("jira", ["cloud", "data_center"], indirect=True)


def pass_time(time, minutes, step=2):
    for _ in range(0, minutes, step):
        time.shift(timedelta(minutes=step))
        work()


def creations(jira):
    return [body for method, path, body in jira.requests if (method, path) == ("POST", "issue")]


@both_kinds
def test_a_rejection_opens_one_ticket_with_ids_and_no_text(firm, snapshot, jira):
    connect(firm, jira)
    incident = reject(firm, snapshot, question=QUESTION, note="应为500万元")
    work()
    (issue,) = jira.issues
    assert issue.fields["summary"].startswith(f"[HCP #{incident.pk}] R1 数值不一致")
    for fact in (str(incident.run_id), snapshot, *incident.rules, firm.url("incident", incident.pk)):
        assert fact in issue.fields["description"]
    sent = json.dumps(jira.requests, ensure_ascii=False)
    assert not any(words in sent for words in ("甲方", "500万", "500元", "借款", "第一条", "loan.txt"))
    assert f"{jira.url}/browse/LAW-1" in text_of(firm, "auditor", "incident", incident.pk)


def test_with_text_turned_on_the_passage_goes_out_but_never_the_held_answer(firm, snapshot, jira):
    connect(firm, jira, include_text="on")
    reject(firm, snapshot)
    work()
    description = jira.issues[0].fields["description"]
    assert f"{RIGHT}\n{{noformat}}" in description
    assert WRONG not in description


@settings(derandomize=True)
@given(
    st.lists(st.sampled_from(["{noformat}", "{NoFormat:x}", "{ noformat", "{", "[~boss]", "!x!", "\n", "😀" * 9000]))
)
def test_no_text_can_end_its_block_or_outgrow_a_description(pieces):
    block = inert("".join(pieces))
    assert block.lower().replace(" ", "").count("{noformat") == 2
    assert len(block.encode("utf-16-le")) // 2 < 32_767 // 2


def test_escapes_get_tickets_and_corrections_only_if_asked(firm, snapshot, jira):
    connect(firm, jira)
    sign(firm, firm.api.verify(snapshot, WRONG), RIGHT)
    escape(firm, snapshot, "借款期限为十二个月，自2026年3月1日起算。")
    work()
    assert [ticket.incident.origin for ticket in Ticket.objects.all()] == ["escape"]
    connect(firm, jira, corrections="on")
    assert "Send the backlog (1)" in text_of(firm, "admin", "jira")


def test_mapped_fields_take_the_form_of_their_type(firm, snapshot, jira):
    mapping = [
        ("priority", "fixed", "High"),
        ("components", "fixed", "法务，HCP"),
        ("Labels", "fixed", "legal ai"),
        ("原因", "reason_code", ""),
        ("customfield_10002", "incident", ""),
    ]
    connect(firm, jira, mapping, issue_type="10002")
    incident = reject(firm, snapshot)
    work()
    fields = jira.issues[0].fields
    assert fields["priority"] == {"name": "High"}
    assert fields["components"] == [{"name": "法务"}, {"name": "HCP"}]
    assert fields["labels"] == ["hcp", incident.ticket.label, "legal_ai"]
    assert (fields["customfield_10001"], fields["customfield_10002"]) == ({"value": "R1"}, incident.pk)


@both_kinds
@pytest.mark.parametrize("how", ["drop_after", "500_after"])
def test_a_creation_whose_reply_was_lost_is_found_and_not_sent_again(firm, snapshot, jira, how):
    connect(firm, jira)
    jira.lag = 600
    jira.fail_once("POST", "issue", how)
    with clock() as time:
        reject(firm, snapshot)
        work()
        assert "may have made this ticket already" in text_of(firm, "admin", "jira")
        press(firm, "admin", "jira-retry")
        pass_time(time, 20)
    assert len(creations(jira)) == 1
    assert Ticket.objects.get().key == "LAW-1"


def test_a_creation_that_never_arrived_is_sent_again_once_search_has_had_time(firm, snapshot, jira):
    connect(firm, jira)
    jira.fail_once("POST", "issue", "drop")
    with clock() as time:
        reject(firm, snapshot)
        work()
        pass_time(time, 12)
        assert jira.issues == []
        pass_time(time, 8)
    assert len(jira.issues) == 1


def test_a_creation_that_could_not_connect_need_not_be_looked_for(firm, snapshot, jira, monkeypatch):
    connect(firm, jira)
    monkeypatch.delenv("HCP_PRIVATE_NETWORKS")
    reject(firm, snapshot)
    work()
    monkeypatch.setenv("HCP_PRIVATE_NETWORKS", "127.0.0.1")
    press(firm, "admin", "jira-retry")
    assert len(jira.issues) == 1


def test_a_later_ticket_that_search_lacks_shows_that_it_is_still_behind(firm, snapshot, jira):
    connect(firm, jira)
    jira.lag = 3600
    jira.fail_once("POST", "issue", "drop_after")
    with clock() as time:
        reject(firm, snapshot)
        reject(firm, snapshot, "甲方向乙方提供借款人民币600万元。")
        work()
        pass_time(time, 80, step=10)
    assert sorted(Ticket.objects.values_list("key", flat=True)) == ["LAW-1", "LAW-2"]
    assert len(jira.issues) == 2


def test_an_empty_search_under_an_expired_token_is_not_believed(firm, snapshot, jira):
    connect(firm, jira)
    jira.fail_once("POST", "issue", "drop_after")
    with clock() as time:
        reject(firm, snapshot)
        work()
        jira.token = "renewed"
        pass_time(time, 40, step=10)
        assert "token may have expired" in text_of(firm, "admin", "jira")
        assert Notification.objects.filter(user=firm.users["admin"], path=firm.url("jira")).count() == 1
        connect(firm, jira)
        work()
    assert len(creations(jira)) == 1
    assert Ticket.objects.get().key == "LAW-1"


def test_a_429_silences_the_whole_connection_for_as_long_as_it_asks(firm, snapshot, jira):
    connect(firm, jira)
    jira.fail_once("POST", "issue", "429")
    with clock() as time:
        reject(firm, snapshot)
        reject(firm, snapshot, "甲方向乙方提供借款人民币600万元。")
        pass_time(time, 8)
        assert len(jira.requests) == 1
        pass_time(time, 4)
    assert len(jira.issues) == 2


def test_a_refusal_shows_jiras_reason_and_saving_a_fix_sends_the_ticket(firm, snapshot, jira):
    connect(firm, jira, issue_type="Epic")
    reject(firm, snapshot)
    work()
    assert "Specify a valid issue type" in text_of(firm, "admin", "jira")
    assert Ticket.objects.get().is_finished
    connect(firm, jira, new_token="")
    work()
    assert Ticket.objects.get().error is None
    assert len(jira.issues) == 1


def test_without_jira_the_page_is_the_ticket_and_the_backlog_goes_later_once(firm, snapshot, jira):
    incident = reject(firm, snapshot)
    assert "This page is the ticket" in text_of(firm, "counsel", "incident", incident.pk)
    connect(firm, jira)
    for _ in range(2):
        press(firm, "admin", "jira-backlog")
    assert len(jira.issues) == 1


def test_in_a_storm_no_ticket_is_lost_or_doubled(firm, snapshot, jira):
    with clock() as time:
        struck = weather_storm(firm, snapshot, jira, time, 30)
    assert struck["drop_after", True]
    tickets = Ticket.objects.all()
    assert sorted(issue.fields["labels"][1] for issue in jira.issues) == sorted(each.label for each in tickets)
    assert len({ticket.key for ticket in tickets if ticket.key and not ticket.error}) == 30
