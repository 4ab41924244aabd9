import csv
import io
import json
import re

import openpyxl
import pytest

from compliance.purge import purge_document
from grounding.generation.batches import AT_A_TIME
from grounding.models import Run
from ingestion.documents.versions import withdraw_document
from tests.support.cast import LOAN, work
from tests.support.llm import error

LOANS = {
    "=1+1": LOAN,
    "b": LOAN.replace("500万元", "800万元").replace("十二个月", "一年"),
    "c": LOAN.replace("500万元", "900万元"),
}


def reply(ask):
    """It is never sure of the penalty."""
    amounts, terms = ("500万元", "800万元", "900万元"), ("十二个月", "一年")
    penalty = ask.quoting("20万元" if ask.seed > 1 else "")
    return ask.fill(principal=ask.quoting(*amounts), term=ask.quoting(*terms), penalty=penalty)


@pytest.fixture
def start(llm, firm, template_of):
    llm.reply = reply
    body = {"snapshot": firm.api.seal(**LOANS), "template": template_of("principal", "term", "penalty")}
    return lambda: firm.api.post("batches/", body).json()


def test_a_batch_starts_a_few_runs_at_a_time_and_reports_progress(firm, start):
    batch = start()
    assert (batch["done"], batch["total"], Run.objects.count()) == (0, 3, AT_A_TIME)
    work()
    batch = firm.api.get(f"batches/{batch['id']}/").json()
    assert (batch["done"], batch["statuses"]) == (3, {"pending_review": 3})


def test_downloads_have_citations_no_held_value_and_no_formula(firm, stranger, start):
    path = f"batches/{start()['id']}/results"
    work()
    as_json, as_csv, as_xlsx = (firm.api.get(f"{path}.{each}").content for each in ("json", "csv", "xlsx"))
    sheet = openpyxl.load_workbook(io.BytesIO(as_xlsx)).active
    rows = list(csv.DictReader(io.StringIO(as_csv.decode("utf-8-sig"))))
    assert [row["Value"] for row in rows[:3]] == ["人民币500万元", "十二个月", ""]
    assert (rows[0]["Document"], rows[0]["Parsed value"]) == ("'=1+1.txt", "5000000 CNY")
    assert "第一条" in rows[0]["Citations"] and rows[0]["Quote"] in LOAN
    assert (sheet["A2"].value, sheet["A2"].data_type, sheet.max_row) == ("=1+1.txt", "s", 10)
    assert [cell.value for cell in sheet[2][-2:]] == [5_000_000, "CNY"]
    assert json.loads(as_json)["documents"][1]["fields"][0]["parsed"]["amount"] == "8000000"
    assert "20万" not in as_json.decode() + as_csv.decode() + str(list(sheet.values))
    assert [api.get(f"{path}.{each}").status_code for api, each in [(stranger.api, "csv"), (firm.api, "pdf")]] == [
        404
    ] * 2


def test_a_double_click_starts_one_extraction(llm, firm, snapshot):
    client, url = firm.login("counsel"), firm.url("extractions")
    token = re.findall(r'csrfmiddlewaretoken" value="(\w+)', client.get(url).content.decode())[-1]
    form = {"csrfmiddlewaretoken": token, "snapshot": snapshot, "template": "loan"}
    first, second = client.post(url, form), client.post(url, form)
    assert (second.url, firm.project.batches.count()) == (first.url, 1)


def test_only_the_documents_that_failed_are_retried(llm, firm, start):
    llm.reply = lambda ask: error(503, "Busy") if "800万元" in ask.prompt else reply(ask)
    path = f"batches/{start()['id']}/"
    work()
    assert firm.api.get(path).json()["statuses"] == {"pending_review": 2, "failed": 1}
    llm.reply = reply
    firm.api.post(f"{path}retry/", {})
    work()
    assert (firm.api.get(path).json()["statuses"], Run.objects.count()) == ({"pending_review": 3}, 4)


def test_a_document_that_is_refused_does_not_stop_the_batch(firm, start):
    from ingestion.models import Snapshot

    batch = start()
    Snapshot.objects.update(status="quarantined")
    work()
    batch = firm.api.get(f"batches/{batch['id']}/").json()
    assert (batch["done"], batch["statuses"]["refused"]) == (3, 1)


def test_two_contracts_are_compared_by_value_and_what_is_held_is_unknown(firm, start):
    url = firm.url("batch-compare", start()["id"])
    work()
    page = firm.login("auditor").get(url)
    assert [line.finding for line in page.context["contrasts"]] == ["differs", "same", "unknown"]
    assert "20万" not in page.content.decode()


def test_a_purged_document_is_not_extracted_from(firm, start):
    purged = firm.project.documents.get(name="c.txt")
    purge_document(purged, actor=None)
    batch = start()
    assert batch["total"] == 2
    body = {"snapshot": batch["snapshot"], "document": str(purged.pk), "template": "loan"}
    assert firm.api.post("extractions/", body).json()["code"] == "purged"
    assert "Download the original" not in firm.login("admin").get(firm.url("document", purged.pk)).text


def test_released_fields_of_a_held_extraction_are_among_the_affected_answers(firm, start):
    start()
    work()
    withdrawn = firm.project.documents.get(name="c.txt")
    withdraw_document(withdrawn, actor=None)
    admin = firm.login("admin")
    [(run, _, _)] = admin.get(firm.url("impact")).context["rows"]
    assert (run.scope, run.status) == ([withdrawn.pk], "pending_review")
    admin.post(firm.url("impact"), {"action": "withdraw", "runs": [run.pk]})
    assert firm.api.get(f"runs/{run.pk}/").json()["status"] == "withdrawn"
