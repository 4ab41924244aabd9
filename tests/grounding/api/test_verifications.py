from uuid import uuid4

import pytest

from grounding.models import Run
from grounding.runs import lifecycle
from review.models import Task
from tests.support.cast import LOAN, RIGHT, WRONG, work


def test_a_proven_answer_is_released_with_exact_citations(firm, snapshot):
    run = firm.api.verify(snapshot, RIGHT)
    assert (run["status"], run["answer"], run["released_by"], run["review"]) == ("released", RIGHT, "verifier", None)
    [citation] = run["claims"][0]["citations"]
    sealed = firm.api.get(f"snapshots/{snapshot}/documents/{citation['document']}/").json()
    assert sealed["text"][citation["start"] : citation["end"]] == citation["quote"] == RIGHT
    assert (citation["article"], citation["sha256"]) == ("第一条", sealed["sha256"])
    assert firm.actions()[-3:] == ["run.submitted", "verdict.stored", "run.released"]


def test_a_wrong_answer_is_held_with_a_task_and_a_finding(firm, snapshot):
    run = firm.api.verify(snapshot, WRONG)
    assert (run["status"], run["answer"], run["released_by"], run["risk"]) == ("pending_review", None, None, "high")
    assert "500万元" in run["findings"][0]["message"]
    assert (run["review"]["level"], run["review"]["signatures_required"]) == ("L2", 2)
    assert Task.objects.count() == 1


def test_a_held_verdict_is_not_stored_without_its_task(firm, snapshot, monkeypatch):
    def broken(run, doubts):
        raise RuntimeError

    posted = firm.api.post("verifications/", {"snapshot": snapshot, "answer": WRONG}).json()
    with monkeypatch.context() as patch, pytest.raises(RuntimeError):
        patch.setattr("review.run_hooks.open_review", broken)
        work()
    assert not Run.objects.get().verdicts.exists()
    assert "run.held" not in firm.actions()
    work()
    assert firm.api.get(f"runs/{posted['id']}/").json()["status"] == "pending_review"
    assert Task.objects.count() == 1


def test_a_run_that_keeps_crashing_fails_and_releases_nothing(firm, snapshot, monkeypatch):
    monkeypatch.setattr("grounding.runs.verdicts.verify_many", lambda *arguments, **options: 1 / 0)
    posted = firm.api.post("verifications/", {"snapshot": snapshot, "answer": RIGHT}).json()
    for _ in range(3):
        with pytest.raises(ZeroDivisionError):
            work()
    work()
    run = firm.api.get(f"runs/{posted['id']}/").json()
    assert (run["status"], run["answer"], run["error"]["code"]) == ("failed", None, "gave_up")


def test_a_message_delivered_twice_gives_one_verdict(firm, snapshot):
    run = firm.api.verify(snapshot, WRONG)
    lifecycle.verify_run(run["id"])
    assert (Run.objects.get().verdicts.count(), Task.objects.count()) == (1, 1)


def test_documents_narrow_the_scope(firm):
    snapshot = firm.api.seal(loan=LOAN, lease="租赁合同\n第一条 月租金为八千元。")
    lease = firm.project.documents.get(name="lease.txt")
    assert firm.api.verify(snapshot, RIGHT)["status"] == "released"
    assert firm.api.verify(snapshot, RIGHT, documents=[lease.pk])["status"] == "pending_review"


def test_a_proven_field_stands_while_a_wrong_one_is_held(firm, snapshot):
    fields = [{"name": "借款金额", "value": "500万元"}, {"name": "违约金", "value": "500万元"}]
    run = firm.api.verify(snapshot, "", fields=fields)
    assert [(field["status"], field["value"]) for field in run["fields"]] == [
        ("released", "500万元"),
        ("pending_review", None),
    ]


def test_a_supplied_citation_must_exist(firm, snapshot):
    assert firm.api.verify(snapshot, RIGHT, citations=[{"article": "第一条"}])["status"] == "released"
    assert firm.api.verify(snapshot, RIGHT, citations=[{"article": "第九条"}])["status"] == "pending_review"


@pytest.mark.parametrize(
    ("change", "status", "code"),
    [
        ({"snapshot": None}, 400, "invalid"),
        ({"snapshot": "JSV-20200101-001"}, 404, "snapshot_not_found"),
        ({"snapshot": "latest"}, 400, "latest_refused"),
        ({"snapshot": "LATEST"}, 400, "latest_refused"),
        ({"answer": ""}, 400, "invalid"),
        ({"answer": " \n\u3000"}, 400, "invalid"),
        ({"answer": "a\0b"}, 400, "invalid"),
        ({"answer": "\ud800"}, 400, "invalid"),
        ({"answer": "长" * 20_001}, 400, "invalid"),
        ({"answer": "长" * 1_000_000}, 413, "too_large"),
        ({"document": [str(uuid4())]}, 400, "invalid"),
        ({"documents": [str(uuid4())]}, 404, "document_not_found"),
        ({"citations": [{"start": 3}]}, 400, "invalid"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_bad_request_gets_a_clear_problem_and_makes_no_run(firm, snapshot, change, status, code):
    body = {
        name: value for name, value in ({"snapshot": snapshot, "answer": RIGHT} | change).items() if value is not None
    }
    response = firm.api.post("verifications/", body)
    assert (response.status_code, response.json()["code"]) == (status, code)
    assert response["Content-Type"] == "application/problem+json"
    assert not Run.objects.exists()


@pytest.mark.parametrize("body", ["{", "[]", "null", "[" * 100_000], ids=lambda body: body[:4])
def test_a_body_that_is_not_an_object_is_a_400(firm, body):
    assert firm.api.post("verifications/", body).status_code == 400


def test_a_snapshot_still_building_is_refused_until_it_seals(firm):
    document = firm.api.upload("loan.txt", LOAN).json()
    snapshot = firm.api.post("snapshots/", {"documents": [document["id"]]}).json()
    assert snapshot["status"] == "building"
    refusal = firm.api.post("verifications/", {"snapshot": snapshot["id"], "answer": RIGHT})
    assert (refusal.status_code, refusal.json()["code"]) == (409, "snapshot_not_sealed")
    work()
    assert firm.api.verify(snapshot["id"], RIGHT)["status"] == "released"


def test_another_projects_ids_do_not_exist(firm, stranger, snapshot):
    run, document = firm.api.verify(snapshot, RIGHT), firm.project.documents.get().pk
    own = stranger.api.seal(lease="租赁合同\n第一条 月租金为八千元。")
    responses = [
        stranger.api.get(f"runs/{run['id']}/"),
        stranger.api.post("snapshots/", {"documents": [document]}),
        stranger.api.post("verifications/", {"snapshot": snapshot, "answer": RIGHT}),
        stranger.api.post("verifications/", {"snapshot": own, "answer": RIGHT, "documents": [document]}),
    ]
    assert [response.status_code for response in responses] == [404] * 4
    assert stranger.api.get("runs/").json()["results"] == []


def test_an_idempotency_key_makes_one_run(firm, snapshot):
    def post(answer):
        return firm.api.post("verifications/", {"snapshot": snapshot, "answer": answer}, **{"Idempotency-Key": "k"})

    assert post(RIGHT).json()["id"] == post(RIGHT).json()["id"]
    assert post(WRONG).status_code == 422
    assert Run.objects.count() == 1


def test_runs_come_in_cursor_pages(firm, snapshot, monkeypatch):
    monkeypatch.setattr("accounts.api.views.Newest.page_size", 2)
    ids = [firm.api.post("verifications/", {"snapshot": snapshot, "answer": RIGHT}).json()["id"] for _ in range(3)]
    first = firm.api.get("runs/").json()
    second = firm.api.client.get(first["next"]).json()
    assert [run["id"] for run in first["results"] + second["results"]] == ids[::-1]
    assert second["next"] is None
