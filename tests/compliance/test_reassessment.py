import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from compliance import reassessment
from grounding.verifier.provers.builtin.scoring import ModelUnavailableError
from ingestion.documents import versions
from ingestion.documents.corrections import correct_reading
from ingestion.documents.readings import load_reading
from ingestion.reading import Replace
from review.integrations.webhooks.models import Delivery, Endpoint, Event
from tests.support.cast import LOAN, RIGHT, work
from tests.support.tampering import alerts_to, assert_audit_passes

DISPUTES = "因本合同发生的争议，提交上海仲裁委员会仲裁。"


@pytest.fixture
def runs(firm, snapshot):
    released = [firm.api.verify(snapshot, answer, metadata={"chat": 1}) for answer in (RIGHT, DISPUTES)]
    Endpoint.objects.create(project=firm.project, url="https://app.example/", events=Event.values, paused=True)
    return released


def states(firm, runs):
    work()
    runs = [firm.api.get(f"runs/{run['id']}/").json() for run in runs]
    return [(run["status"], (run["withdrawal"] or run["outdated"] or {}).get("code")) for run in runs]


def told():
    events = [json.loads(body) for body in Delivery.objects.order_by("created_at").values_list("body", flat=True)]
    assert all(event["data"]["metadata"] == {"chat": 1} for event in events)
    return [(event["type"], event["data"]["id"]) for event in events]


def fix(firm, misread, right):
    document = firm.project.documents.get()
    start = load_reading(document.reading_id).text.index(misread)
    edit = Replace(start, start + len(misread), right)
    correct_reading(document, document.reading_id, [edit], actor=firm.users["admin"])


def test_an_answer_on_a_misread_figure_is_withdrawn_and_the_old_snapshot_proves_it_no_more(firm, snapshot, runs):
    historical = firm.api.verify(snapshot, RIGHT, historical=True, metadata={"chat": 1})
    fix(firm, "500万", "800万")
    assert states(firm, [*runs, historical]) == [("withdrawn", "misread"), ("released", None), ("withdrawn", "misread")]
    assert ("run.withdrawn", runs[0]["id"]) in told()
    assert firm.api.verify(snapshot, RIGHT)["status"] == "pending_review"
    assert any("have been withdrawn" in alert for alert in alerts_to(firm))
    assert_audit_passes()


def test_an_answer_that_the_fixed_text_still_proves_stays_released(firm, runs):
    fix(firm, "第四条 争议解决", "第四条 争议的解决")
    assert states(firm, runs) == [("released", None), ("released", "misread")]


def test_a_withdrawn_document_takes_the_answers_that_nothing_else_proves(firm, monkeypatch):
    monkeypatch.setattr(reassessment, "TURN_SECONDS", 0)
    snapshot = firm.api.seal(loan=LOAN, memo=DISPUTES)
    runs = [firm.api.verify(snapshot, answer) for answer in (RIGHT, DISPUTES, RIGHT + "\n")]
    loan = firm.project.documents.get(name="loan.txt")
    versions.withdraw_document(loan, actor=firm.users["admin"])
    assert [status for status, _ in states(firm, runs)] == ["withdrawn", "released", "withdrawn"]
    versions.reinstate_document(loan, actor=firm.users["admin"])
    assert firm.api.verify(snapshot, RIGHT)["status"] == "released"
    assert_audit_passes()


def test_an_answer_on_superseded_text_is_outdated_until_that_is_undone(firm, runs):
    old = firm.project.documents.get()
    firm.api.seal(loan=LOAN.replace("500万", "600万"))
    assert states(firm, runs) == [("released", "superseded"), ("released", None)]
    assert [run["id"] for run in firm.api.get("runs/", outdated="true").json()["results"]] == [runs[0]["id"]]
    versions.undo_supersession(old, actor=firm.users["admin"])
    assert states(firm, runs) == [("released", None), ("released", None)]
    assert told() == [("run.outdated", runs[0]["id"]), ("run.restored", runs[0]["id"])]
    assert_audit_passes()


def test_an_answer_on_amended_text_is_outdated(firm, runs):
    amendment = "借款合同补充协议\n第一条 原合同第一条修改为：甲方向乙方提供借款人民币600万元。"
    file = SimpleUploadedFile("amendment.txt", amendment.encode())
    firm.api.client.post("/api/v1/documents/", {"file": file, "amends": firm.project.documents.get().pk})
    assert states(firm, runs) == [("released", "amended"), ("released", None)]


def test_a_held_runs_released_field_falls_with_its_document(firm, snapshot):
    fields = [{"name": "借款金额", "value": "500万元"}, {"name": "违约金", "value": "30万元"}]
    run = firm.api.verify(snapshot, "", fields=fields)
    fix(firm, "500万", "800万")
    assert states(firm, [run]) == [("withdrawn", "misread")]


def test_with_no_models_an_answer_is_outdated_and_waits_for_its_check(firm, runs, monkeypatch):
    def unavailable(*arguments, **options):
        raise ModelUnavailableError("gone")

    monkeypatch.setattr(reassessment, "judge", unavailable)
    fix(firm, "500万", "800万")
    assert states(firm, runs)[0] == ("released", "misread")
    assert not reassessment.Reassessment.objects.get().is_finished
