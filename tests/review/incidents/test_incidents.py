from decimal import Decimal

import pytest

from review.incidents.mistakes import first_difference
from review.incidents.models import Incident
from review.models import Notification
from tests.support.cast import RIGHT, WRONG
from tests.support.incidents import escape, press, reject, text_of

DETAILS = {"reason_code": "R2", "stage": "retrieval", "field": "金额"}


def test_reporting_an_escape_withdraws_it_everywhere_and_records_where_and_at_what_cost(firm, snapshot):
    twin = firm.api.verify(snapshot, RIGHT)
    (document,) = firm.project.documents.all()
    incident = escape(firm, snapshot, loss="1200.50", document=str(document.pk), article="第三条", note="内部意见")
    reply = firm.api.get(f"incidents/{incident.pk}/").json()
    assert [reply[name] for name in ("origin", "stage", "article", "loss")] == ["escape", "rule", "第三条", "1200.50"]
    assert "内部意见" not in str(reply)
    for run_id in (twin["id"], incident.run_id):
        run = firm.api.get(f"runs/{run_id}/").json()
        assert (run["status"], run["answer"]) == ("withdrawn", None)


@pytest.mark.parametrize(
    ("answer", "report", "status", "code"),
    [
        (WRONG, {}, 409, "not_released"),
        (RIGHT, {"reason_code": "R99"}, 400, "reason_required"),
        (RIGHT, {"loss": "-1"}, 400, "invalid"),
        (RIGHT, {"article": "第一条"}, 400, "invalid"),
        (RIGHT, {"note": "a\x00"}, 400, "invalid"),
    ],
)
def test_a_bad_report_changes_nothing(firm, snapshot, answer, report, status, code):
    run = firm.api.verify(snapshot, answer)
    response = firm.api.post("incidents/", {"run": run["id"], "reason_code": "R1"} | report)
    assert (response.status_code, response.json()["code"]) == (status, code)
    assert firm.api.get(f"runs/{run['id']}/").json()["status"] == run["status"]
    assert not Incident.objects.exists()


def test_an_escape_is_recorded_once(firm, snapshot):
    body = {"run": firm.api.verify(snapshot, RIGHT)["id"], "reason_code": "R1"}
    first, again = (firm.api.post("incidents/", body, **{"Idempotency-Key": "k"}).json() for _ in range(2))
    assert first == again
    assert firm.api.post("incidents/", body).json()["code"] == "already_reported"


def test_an_escape_is_reported_from_the_runs_page(firm, snapshot):
    run = firm.api.verify(snapshot, RIGHT)
    assert firm.url("escape", run["id"]) in text_of(firm, "assistant", "run", run["id"])
    assert firm.url("escape", run["id"]) not in text_of(firm, "auditor", "run", run["id"])
    place = {"document": firm.project.documents.get().pk, "article": "第一条"}
    press(firm, "assistant", "escape", run["id"], loss="12,000", **DETAILS, **place)
    incident = Incident.objects.get()
    assert (incident.loss, incident.stage, incident.article) == (Decimal(12000), "retrieval", "第一条")
    assert incident.reporter == firm.users["assistant"]


def test_amending_moves_the_place_and_tells_the_new_stages_owner(firm, snapshot):
    press(firm, "admin", "stage-owners", generation=firm.users["engineer"].pk, retrieval=firm.users["partner"].pk)
    incident = reject(firm, snapshot)
    amend = {**DETAILS, "document": incident.document_id}
    assert "no article labelled" in press(firm, "counsel", "incident", incident.pk, **amend, article="第九条").text
    page = press(firm, "counsel", "incident", incident.pk, **amend, article="第三条").text
    assert "违约金20万元" in page
    told = Notification.objects.filter(path=firm.url("incident", incident.pk)).order_by("pk")
    assert [each.user for each in told] == [firm.users["engineer"], firm.users["partner"]]
    assert "incident.amended" in firm.actions()


def test_runs_that_shared_a_review_lead_to_its_incident(firm, snapshot):
    incident = reject(firm, snapshot)
    reject(firm, snapshot, "甲方向乙方提供借款人民币600万元。")
    twin = firm.api.verify(snapshot, WRONG)
    assert [each["id"] for each in firm.api.get("incidents/", run=twin["id"]).json()["results"]] == [str(incident.pk)]


def test_incidents_are_walled_off_and_auditors_only_read(firm, stranger, snapshot):
    incident = reject(firm, snapshot)
    assert stranger.api.get(f"incidents/{incident.pk}/").status_code == 404
    assert stranger.api.get("incidents/").json()["results"] == []
    assert stranger.api.post("incidents/", {"run": str(incident.run_id), "reason_code": "R1"}).status_code == 404
    assert stranger.login("admin").get(stranger.url("incident", incident.pk)).status_code == 404
    assert press(firm, "auditor", "incident", incident.pk, **DETAILS).status_code == 403


def test_a_filter_that_makes_no_sense_is_named_and_matches_nothing(firm, snapshot):
    reject(firm, snapshot)
    for label, query in [
        ("First day", {"first": "soon"}),
        ("Last day", {"last": "9999-12-31"}),
        ("Field", {"field": "\x00"}),
        ("Stage that failed", {"stage": "x"}),
    ]:
        page = text_of(firm, "auditor", "incidents", **query)
        assert f'role="alert">{label}: ' in page
        assert "No incidents here" in page


@pytest.mark.parametrize(
    ("right", "wrong", "difference"),
    [
        ("甲方应当支付违约金。", "乙方应当支付违约金。", ("甲方", "乙方")),
        ("The Tenant shall pay the rent.", "The Tenant may pay the rent.", ("shall", "may")),
        ("争议提交仲裁。", "借款期限为十二个月。", ("", "")),
        ("", "", ("", "")),
    ],
)
def test_the_first_difference_is_in_whole_words(right, wrong, difference):
    assert first_difference(right, wrong) == difference
