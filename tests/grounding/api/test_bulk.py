import csv
import io
import uuid

from django.utils import timezone

from grounding.models import Run
from grounding.runs.bulk_queue import AT_A_TIME
from grounding.runs.lifecycle import verify_run
from tests.support.cast import RIGHT, WRONG, work
from tests.support.tampering import assert_audit_passes


def post(firm, snapshot, answers, headers=None, **body):
    items = [{"answer": answer, "metadata": {"row": row}} for row, answer in enumerate(answers)]
    return firm.api.post("bulk-verifications/", {"snapshot": snapshot, "items": items, **body}, **headers or {})


def awake():
    return list(Run.objects.filter(wake_at__lte=timezone.now()).order_by("wake_at"))


def test_a_bulk_shows_its_progress_and_downloads_in_order(firm, stranger, snapshot):
    sent = [RIGHT, WRONG, "=1+1", RIGHT]
    bulk = post(firm, snapshot, sent, {"Idempotency-Key": "a"}, metadata={"set": "may"}).json()
    assert post(firm, snapshot, sent, {"Idempotency-Key": "a"}, metadata={"set": "may"}).json() == bulk
    assert (bulk["total"], bulk["done"]) == (4, 0)
    work()
    path = f"bulk-verifications/{bulk['id']}/"
    assert firm.api.get(path).json()["statuses"] == {"released": 2, "pending_review": 2}
    results = firm.api.get(path + "results.json").json()["results"]
    assert [(run["metadata"], run["answer"]) for run in results] == [
        ({"set": "may", "row": row}, answer if answer == RIGHT else None) for row, answer in enumerate(sent)
    ]
    rows = list(csv.DictReader(io.StringIO(firm.api.get(path + "results.csv").content.decode("utf-8-sig"))))
    assert [(row["Answer to check"], row["Released answer"]) for row in rows[2:]] == [("'=1+1", ""), (RIGHT, RIGHT)]
    assert firm.api.get(path + "results.xlsx").content.startswith(b"PK")
    assert (firm.api.get(path + "results.exe").status_code, stranger.api.get(path).status_code) == (404, 404)
    assert len(firm.api.get("runs/", bulk=bulk["id"]).json()["results"]) == 4
    assert_audit_passes()


def test_a_single_answer_waits_behind_only_a_few_of_any_number_in_bulk(firm, stranger, snapshot):
    theirs = stranger.api.seal(note=RIGHT)
    for _ in range(2):
        post(firm, snapshot, [RIGHT] * 5)
    single = stranger.api.post("verifications/", {"snapshot": theirs, "answer": RIGHT}).json()
    assert [str(run.pk) for run in awake()].index(single["id"]) == AT_A_TIME
    verify_run(awake()[0].pk)
    assert [run.bulk_id is None for run in awake()] == [False, True, False]


def test_one_bad_item_refuses_them_all(firm, snapshot):
    items = [{"answer": RIGHT}, {"answer": RIGHT, "documents": [str(uuid.uuid4())]}]
    assert post(firm, snapshot, [], items=items).json()["code"] == "document_not_found"
    assert post(firm, snapshot, [RIGHT, ""]).json()["errors"][0]["field"] == "items.1.answer"
    assert (post(firm, snapshot, []).status_code, post(firm, snapshot, [RIGHT] * 501).status_code) == (400, 400)
    assert not Run.objects.exists()


def test_cancelling_fails_what_still_waits(firm, snapshot):
    path = f"bulk-verifications/{post(firm, snapshot, [RIGHT] * 5).json()['id']}/"
    firm.api.post(path + "cancel/", {})
    work()
    assert firm.api.get(path).json()["statuses"] == {"released": AT_A_TIME, "failed": 5 - AT_A_TIME}
    assert_audit_passes()
