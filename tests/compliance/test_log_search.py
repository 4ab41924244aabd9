from datetime import timedelta

from django.utils import timezone

from accounts.keys import create_key
from tests.support.cast import Api

RENT = "月租金为8000元。"


def found(firm, **query):
    page = firm.login("auditor").get(firm.url("audit-log"), query).context["page"]
    by_api = [event["statement"]["sequence"] for event in firm.api.get("events/", **query).json()["results"]]
    assert [event.sequence for event in page] == by_api[:50]
    return {(event.action, event.subject) for event in page}


def test_the_log_is_searched_by_text_person_rule_document_and_date(firm, stranger, corrected):
    rent = firm.api.verify(firm.api.seal(lease=f"租赁合同\n第一条 {RENT}"), RENT)
    stranger.api.verify(stranger.api.seal(lease=RENT), RENT)
    loan_released, rent_released = (("run.released", f"run:{run['id']}") for run in (corrected, rent))
    rule = firm.project.runs.get(pk=corrected["id"]).verdict.rules[0]
    for query in (
        {"text": "借款金额"},
        {"text": "500万元"},
        {"text": corrected["id"]},
        {"rule": rule},
        {"document": "LOAN"},
    ):
        events = found(firm, **query)
        assert (loan_released in events, rent_released in events) == (True, False), query
        assert "decision.made" in dict(events)
    assert {subject for _, subject in found(firm, text="月租金")} == {f"run:{rent['id']}"}
    assert {"signature.added", "decision.made"} <= set(dict(found(firm, person="firm-counsel2")))
    assert "run.submitted" not in dict(found(firm, person="firm-counsel2"))

    today = timezone.localdate()
    assert rent_released in found(firm, since=today - timedelta(days=1), until=today, document="租赁合同")
    assert found(firm, since=today + timedelta(days=1)) == found(firm, until=today - timedelta(days=2)) == set()
    assert found(firm, text="%_") == set()


def test_the_log_is_for_auditors_and_odd_searches_do_not_break_it(firm):
    assert firm.login("counsel").get(firm.url("audit-log")).status_code == 403
    assert Api(create_key(firm.project, "app", ["verify"], actor=None)[1]).get("events/").status_code == 403
    for query in ({"text": "\0"}, {"rule": "\0"}, {"since": "0001-01-01"}, {"until": "9999-12-31"}, {"since": "soon"}):
        assert firm.login("auditor").get(firm.url("audit-log"), query).status_code == 200
        assert firm.api.get("events/", **query).status_code in (200, 400)


def test_whatever_a_row_shows_finds_that_row(firm, corrected):
    rows = firm.login("auditor").get(firm.url("audit-log")).context["rows"]
    by_action = {row["event"].action: row for row in rows}
    for row in (by_action[action] for action in ("key.created", "run.released", "signature.added")):
        event = row["event"]
        shown = [row["title"], row["actor"], row["subject"], f"{row['title']} {event.action}", event.sequence]
        for words in map(str, shown):
            assert (event.action, event.subject) in found(firm, text=words), words
    assert ("run.released", f"run:{corrected['id']}") in found(firm, text="放行回答")
