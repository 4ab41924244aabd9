import io
import json
import time
import zipfile
from datetime import timedelta
from unittest.mock import patch
from uuid import UUID

import pytest
from django.core.cache import cache
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.utils import timezone

from compliance.models import Purge, PurgeOrder
from compliance.purge import purge_document
from core import caches
from core.jobs import MAX_ATTEMPTS
from grounding.models import Run
from grounding.runs import lifecycle
from ingestion.documents.file_store import storage_path
from review.integrations.webhooks.models import Endpoint
from tests.support.cast import LOAN, RIGHT, WRONG, work
from tests.support.desk import Desk, release, task_of
from tests.support.incidents import reject_run
from tests.support.llm import LoopbackLlm
from tests.support.tampering import alerts_to, assert_audit_passes, hcp_audit, past_triggers

RENT = "承租人每月应当支付租金8000元。"
PENALTY = "乙方逾期还款的，应当向甲方支付违约金20万元。"
# Words that only the loan has.
TRACES = ("青岚", "远舟", "提供借款", "500万", "逾期还款", "上海仲裁", "借款合同")


def tables_holding(words):
    """Every table with these words in any column, as text, as JSON or as bytes."""
    forms = [form for word in words for form in (word, word.encode().hex(), json.dumps(word).strip('"'))]
    holding = set()
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            cursor.execute(f"SELECT row::text FROM {table} AS row")
            if any(form in row for (row,) in cursor.fetchall() for form in forms):
                holding.add(table)
    return holding


def purge(firm, name="loan.txt"):
    document = firm.project.documents.filter(name=name).latest("created_at")
    firm.login("admin").post(firm.url("document-purge", document.pk), {"understood": 1})
    work()
    return document


def shown(firm, run):
    return firm.api.get(f"runs/{run['id']}/").json()


@pytest.fixture
def snapshot(firm):
    return firm.api.seal(loan=LOAN, lease=f"租赁合同\n第一条 {RENT}")


def test_a_purge_erases_every_copy_of_the_text_and_the_audit_still_passes(firm, snapshot, corrected):
    released, held = firm.api.verify(snapshot, PENALTY), firm.api.verify(snapshot, PENALTY.replace("20", "30"))
    asked = firm.api.post("answers/", {"snapshot": snapshot, "question": f"“{PENALTY}”是什么意思？"}).json()
    other = firm.api.verify(snapshot, RENT)
    queued = firm.api.post("verifications/", {"snapshot": snapshot, "answer": RIGHT}).json()
    assert len(tables_holding(TRACES)) > 5
    loan = firm.project.documents.get(name="loan.txt")
    assert firm.login("admin").get(firm.url("document-purge", loan.pk)).context["runs"] == 5

    purge(firm)
    assert tables_holding(TRACES) == set()
    assert not default_storage.exists(storage_path(firm.project.pk, loan.sha256))
    assert [shown(firm, run)["status"] for run in (corrected, released, held, queued, other)] == [
        *("withdrawn", "withdrawn", "rejected", "failed", "released")
    ]
    assert (shown(firm, other)["answer"], task_of(held).is_open) == (RENT, False)
    assert_audit_passes()

    admin = firm.login("admin")
    pages = [firm.url(page) for page in ("documents", "snapshots", "runs", "queue", "impact", "audit-log")]
    pages += [firm.url("document", loan.pk), firm.url("document-standing", loan.pk), firm.url("snapshot", snapshot)]
    pages += [firm.url("task", task_of(run).pk) for run in (corrected, held)]
    for run in (corrected, released, held, queued, asked, other):
        pages += [firm.url("run", run["id"]), firm.url("run-bundle", run["id"])]
    for page in pages:
        assert admin.get(page).status_code == 200, page
    for path in ("runs/", "documents/", f"documents/{loan.pk}/", f"snapshots/{snapshot}/search/?q=违约金"):
        reply = firm.api.get(path)
        assert (reply.status_code, [word for word in TRACES if word in reply.text]) == (200, [])
    assert firm.api.get(f"snapshots/{snapshot}/documents/{loan.pk}/").status_code == 410


def test_the_rest_of_the_snapshot_still_proves_answers_and_the_purged_text_does_not(firm, snapshot):
    assert firm.api.verify(snapshot, RIGHT)["status"] == "released"
    purge(firm)
    assert firm.api.verify(snapshot, RENT)["status"] == "released"
    held = firm.api.verify(snapshot, WRONG, historical=True)
    assert (held["status"], "500万" in json.dumps(held, ensure_ascii=False)) == ("pending_review", False)


def test_what_a_purge_left_is_still_sealed(firm, snapshot, corrected):
    purge(firm)
    past_triggers("""UPDATE grounding_storedverdict SET draft = draft || '{"answer": "无"}'""")
    assert f"of run {corrected['id']} was changed" in hcp_audit()[1]


def test_a_verdict_that_was_being_worked_out_during_the_purge_is_erased_too(firm, snapshot, monkeypatch):
    judge = lifecycle.judge

    def purge_meanwhile(*arguments):
        verdict = judge(*arguments)
        purge(firm)
        return verdict

    monkeypatch.setattr(lifecycle, "judge", purge_meanwhile)
    run = firm.api.verify(snapshot, "违约金为30万元。")
    Purge.objects.filter(wake_at__isnull=False).update(wake_at=timezone.now())
    work()
    assert (shown(firm, run)["status"], tables_holding(TRACES)) == ("rejected", set())
    assert_audit_passes()


def test_runs_that_shared_a_review_are_all_erased(firm, snapshot):
    first, second = firm.api.verify(snapshot, WRONG), firm.api.verify(snapshot, WRONG)
    release(firm, first, RIGHT)
    assert firm.api.get(f"runs/{second['id']}/bundle/").status_code == 200
    purge(firm)
    assert (shown(firm, second)["status"], tables_holding(TRACES)) == ("withdrawn", set())
    assert_audit_passes()


def test_copies_under_other_names_go_too_and_only_an_admin_brings_the_file_back(firm, stranger, snapshot):
    stranger.api.seal(loan=LOAN)
    firm.api.seal(copy=LOAN)
    loan = purge(firm)
    assert set(firm.project.documents.filter(sha256=loan.sha256).values_list("status", flat=True)) == {"purged"}
    assert firm.api.upload("loan.txt", LOAN).json()["error"]["code"] == "purged"
    assert not default_storage.exists(storage_path(firm.project.pk, loan.sha256))

    upload = {"source": firm.source.pk, "files": SimpleUploadedFile("loan.txt", LOAN.encode())}
    firm.login("admin").post(firm.url("documents"), upload)
    work()
    assert firm.project.documents.latest("created_at").status == "ready"
    assert_audit_passes()


def test_purging_a_version_does_not_put_the_one_before_back_in_force(firm, snapshot):
    firm.api.seal(loan=LOAN.replace("500万", "600万"))
    purge(firm)
    assert firm.api.verify(snapshot, RIGHT)["status"] == "pending_review"
    assert_audit_passes()


def test_purging_takes_an_admin_who_has_ticked_the_box(firm, snapshot):
    page = firm.url("document-purge", firm.project.documents.get(name="loan.txt").pk)
    assert firm.login("partner").post(page, {"understood": 1}).status_code == 403
    firm.login("admin").post(page)
    assert not firm.project.documents.filter(status="purged").exists()


def test_an_idle_process_empties_its_caches_when_another_purges(db, monkeypatch):
    held = {"reading": LOAN}
    caches.heed_purges()
    monkeypatch.setattr(caches, "_clearers", [held.clear])
    cache.set(caches.LAST_PURGE, "by another process")
    deadline = time.monotonic() + 60
    while held and time.monotonic() < deadline:
        time.sleep(0.1)
    assert held == {}


def test_runs_on_other_documents_are_spared_even_if_they_share_a_phrase(firm):
    law = "依照《中华人民共和国民法典》"
    snapshot = firm.api.seal(loan=f"{LOAN}第五条 未尽事宜{law}处理。", lease=f"租赁合同\n第一条 {RENT}")
    held = firm.api.verify(snapshot, RENT.replace("8000", "9000"), question=f"{law}，这份房屋租约的租金是多少？")
    asking = firm.api.verify(snapshot, RENT, question=PENALTY)
    purge(firm)
    assert shown(firm, held) | {"review": None} == held | {"review": None}
    assert "违约金" not in shown(firm, asking)["question"]
    assert_audit_passes()


def test_stored_prompts_are_sealed_and_a_purge_erases_them(firm, snapshot, monkeypatch):
    with LoopbackLlm() as llm:
        for name, value in llm.environment.items():
            monkeypatch.setenv(name, value)
        llm.answers(PENALTY, PENALTY)
        run = firm.api.post("answers/", {"snapshot": snapshot, "question": "违约金是多少？"}).json()
        work()
    assert "generation_exchange" in tables_holding(TRACES)
    assert_audit_passes()
    purge(firm)
    assert tables_holding(TRACES) == set()
    assert firm.login("admin").get(firm.url("run", run["id"])).status_code == 200
    assert_audit_passes()
    past_triggers("UPDATE generation_exchange SET system = 'other'")
    assert f"prompt log {run['id']}" in hcp_audit()[1]


def test_a_purge_erases_earlier_turns_and_metadata_that_quote_the_file(firm):
    secret = "收购价款为人民币九千万元，由买方于交割日一次性付至卖方指定的境外账户。"
    snapshot = firm.api.seal(loan=LOAN, secret=secret)
    endpoint = Endpoint.objects.create(
        project=firm.project, url="https://a.example/", events=["run.released"], paused=True
    )
    context = {"messages": [{"role": "assistant", "content": secret}], "metadata": {"seen": secret}}
    run = firm.api.verify(snapshot, RIGHT, **context)
    purge_document(firm.project.documents.get(name="secret.txt"), actor=firm.users["admin"])
    run = firm.project.runs.get(pk=run["id"])
    assert (run.status, run.metadata, secret in str(run.messages)) == ("released", {}, False)
    assert '"metadata": {}' in endpoint.deliveries.get().body
    assert_audit_passes()


SICK_NOTE = """病假证明
患者：王建国
第一条 患者因慢性肾炎住院治疗，建议自出院之日起全休四十五天。
"""
REST = "患者因慢性肾炎住院治疗，建议自出院之日起全休四十五天。"


def test_quotations_and_names_go_from_every_snapshot_and_from_what_people_typed(firm):
    with_note, without = firm.api.seal(note=SICK_NOTE), firm.api.seal(loan=LOAN)
    resting = firm.api.verify(with_note, REST.replace("四十五", "六十"), question="得了肾炎的那位要休多久？")
    incident = reject_run(firm, resting)
    firm.login("counsel").post(
        firm.url("incident", incident.pk),
        {"reason_code": "R1", "stage": "rule", "field": "肾炎病假", "document": incident.document_id or ""}
        | {"article": incident.article},
    )
    assert firm.project.incidents.get().field == "肾炎病假"
    quoting = firm.api.verify(without, REST)
    naming = firm.api.verify(without, RIGHT, question="王建国得了肾炎，借款金额是多少？")
    Desk(firm, "counsel", firm.api.verify(without, WRONG)).type(note="与王建国的肾炎无关")
    reject_run(firm, firm.api.verify(without, WRONG.replace("500", "700")), note=f"另见：{REST}")
    before = shown(firm, naming)["status"]

    page = firm.login("admin").get(firm.url("document-purge", firm.project.documents.get(name="note.txt").pk))
    assert {str(run.pk) for run in page.context["listed"]} == {resting["id"], quoting["id"]}
    purge(firm, "note.txt")
    assert tables_holding(("王建国", "肾炎", "四十五")) == set()
    assert (shown(firm, naming)["status"], shown(firm, quoting)["status"]) == (before, "rejected")
    assert_audit_passes()


def test_a_signed_answer_about_another_contract_stays_though_its_first_verdict_cited_the_file(firm, snapshot):
    run = firm.api.verify(snapshot, PENALTY.replace("20", "30"))
    assert release(firm, run, RENT)["status"] == "released"
    bundle = zipfile.ZipFile(io.BytesIO(firm.api.get(f"runs/{run['id']}/bundle/").getvalue()))
    (source,) = (name for name in bundle.namelist() if name.startswith("sources/"))
    assert RENT in bundle.read(source).decode()

    purge(firm)
    assert (shown(firm, run)["status"], shown(firm, run)["answer"]) == ("released", RENT)
    assert tables_holding(("青岚", "20万")) == set()
    assert firm.api.get(f"runs/{run['id']}/bundle/").status_code == 200
    assert firm.login("admin").get(firm.url("task", task_of(run).pk)).status_code == 200
    assert_audit_passes()


def test_a_contract_on_the_same_form_keeps_its_answers_and_questions(firm):
    firm.api.seal(loan=LOAN)
    twin = firm.api.seal(twin=LOAN.replace("远舟物流", "白鹭食品").replace("500万", "300万"))
    run = firm.api.verify(twin, PENALTY, question=f"青岚资本问：“{PENALTY}”对吗？")
    purge(firm)
    assert shown(firm, run) | {"review": None} == run | {"review": None}


def test_an_admin_adds_words_and_sees_their_effect_before_they_are_erased(firm, snapshot):
    firm.api.seal(note=SICK_NOTE)
    asking = firm.api.verify(snapshot, RENT, question="得了肾炎、查出HIV，租金是多少？")
    firm.api.verify(snapshot, RENT, question="Archive 里的租金是多少？")
    admin, note = firm.login("admin"), firm.project.documents.get(name="note.txt")
    sent = {"understood": 1, "words": "hiv\r\n租金"}
    assert admin.post(firm.url("document-purge", note.pk), sent).context["touched"] == 1
    assert tables_holding(["王建国"])
    admin.post(firm.url("document-purge", note.pk), sent | {"listed_words": ["hiv", "租金"]})
    assert (tables_holding(["肾炎"]), bool(tables_holding(["Archive"]))) == (set(), True)
    assert shown(firm, asking)["status"] == asking["status"]


def test_provisional_text_steps_drafts_memos_and_waiting_bulks_go_too(firm, snapshot):
    arbitration = LOAN.splitlines()[-1]
    assert firm.api.verify(snapshot, f"{arbitration}{PENALTY.replace('20', '30')}")["status"] == "pending_review"
    firm.api.verify(
        snapshot, "借款500万元加违约金20万元，合计520万元。", messages=[{"role": "user", "content": "欠多少"}]
    )
    Desk(firm, "counsel", firm.api.verify(snapshot, WRONG)).edit(RIGHT).type(note="核对500万")
    firm.api.post("checks/", {"snapshot": snapshot, "text": f"备忘录\n{RIGHT}"})
    work()
    firm.api.post("bulk-verifications/", {"snapshot": snapshot, "items": [{"answer": RIGHT}, {"answer": RENT}]})
    purge(firm)
    assert tables_holding((*TRACES, "520万", "欠多少")) == set()
    assert sorted(firm.project.runs.exclude(bulk=None).values_list("status", flat=True)) == ["failed", "released"]
    assert_audit_passes()


def test_english_names_go_in_their_short_forms_and_everyday_words_stay(firm, snapshot):
    firm.api.seal(
        deal="SETTLEMENT AGREEMENT\n"
        'This Agreement is made between Harlowe Freight Ltd (the "Employer") and Maria Okafor (the "Employee").\n'
        "1. The Employer shall pay the Employee $40,000 within 14 days after the date of this Agreement.\n"
    )
    for question in ("Is Maria Okafor's diabetes relevant?", "What does Harlowe owe?", "What does the Employer owe?"):
        firm.api.verify(snapshot, RENT, question=question)
    purge(firm, "deal.txt")
    assert tables_holding(("Okafor", "diabetes", "Harlowe", "harlowe")) == set()
    assert firm.project.runs.filter(question="What does the Employer owe?").exists()


@pytest.fixture
def short_turns(monkeypatch):
    """The request then erases one run, and leaves the others to a worker."""
    monkeypatch.setattr("compliance.purge.RUNS_A_STEP", 1)
    monkeypatch.setattr("compliance.purge.FIRST_TURN_SECONDS", 0)


def test_a_long_purge_shows_its_progress_and_takes_in_what_came_meanwhile(firm, snapshot, short_turns):
    runs = [firm.api.verify(snapshot, answer) for answer in (RIGHT, PENALTY, WRONG)]
    runs.append(firm.api.verify(snapshot, RENT, question="得了肾炎，租金是多少？"))
    admin, url = firm.login("admin"), firm.url("document-purge", firm.project.documents.get(name="loan.txt").pk)
    sent = {"understood": 1, "words": "肾炎", "listed_words": "肾炎"}
    for _press in range(2):
        assert "Runs searched: 1 of 4" in admin.post(url, sent, follow=True).text
    assert "evidence_purgeorder" not in tables_holding(["肾炎"])

    order = PurgeOrder.objects.all()
    order.update(wake_at=timezone.now() + timedelta(hours=1))
    # Its id comes before all those that are done.
    with patch.object(Run._meta.pk, "_get_default", lambda: UUID(int=0)):
        late = firm.api.verify(snapshot, f"{RIGHT}{PENALTY}")
    assert (late["id"], late["status"]) == (str(UUID(int=0)), "released")
    order.update(wake_at=timezone.now())
    work()
    statuses = [shown(firm, run)["status"] for run in (*runs, late)]
    assert statuses[:3] + statuses[4:] == ["withdrawn", "withdrawn", "rejected", "withdrawn"]
    assert (tables_holding((*TRACES, "肾炎")), PurgeOrder.objects.get().words) == (set(), "")
    assert "loan.txt has been purged." in admin.get(url, follow=True).text
    assert_audit_passes()


def test_a_purge_that_keeps_failing_tells_the_admins_and_can_be_ordered_again(firm, snapshot, short_turns):
    runs = [firm.api.verify(snapshot, answer) for answer in (RIGHT, PENALTY)]
    purge_document(firm.project.documents.get(name="loan.txt"), actor=firm.users["admin"])
    PurgeOrder.objects.update(attempts=MAX_ATTEMPTS)
    work()
    assert any("could not finish" in alert for alert in alerts_to(firm))
    purge(firm)
    assert ([shown(firm, run)["status"] for run in runs], tables_holding(TRACES)) == (["withdrawn"] * 2, set())


def test_the_page_says_so_if_it_has_looked_only_at_the_newest_runs(firm, snapshot, monkeypatch):
    for module in ("compliance.purge", "compliance.pages.purge"):
        monkeypatch.setattr(f"{module}.FORESEEN_RUNS", 1)
    older, newer = (firm.api.verify(snapshot, answer) for answer in (RIGHT, PENALTY))
    page = firm.login("admin").get(firm.url("document-purge", firm.project.documents.get(name="loan.txt").pk))
    assert [str(run.pk) for run in page.context["listed"]] == [newer["id"]]
    assert "The purge reaches older ones too." in page.text
    purge(firm)
    assert shown(firm, older)["status"] == "withdrawn"
