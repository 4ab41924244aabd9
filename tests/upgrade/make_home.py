"""Makes the files in 627fe83/. Copy this folder into tests/ of a checkout of that commit, and run it with pytest."""

import json
from pathlib import Path

import pytest
from django.conf import settings
from grounding.drafts import Draft
from grounding.rechecks import request_recheck
from hcp_site.backups import write_backup
from ingestion.jobs import job_models
from ingestion.versions import withdraw_document
from review.evidence.purge import purge_document
from review.webhooks.endpoints import add_endpoint

from accounts.invitations import invite
from grounding.policies import current_policy
from grounding.trials.replay import start_trial
from grounding.verifier import Policy
from hcp_site.demo.files import demo_files
from tests.support.cast import LOAN, RIGHT, WRONG, Firm, work
from tests.support.desk import task_of
from tests.support.incidents import escape, reject, set_policy, sign

FOLDER = Path(__file__).with_name("627fe83")
NOTICE = "停车须知\n第一条 访客车位每小时收费8元。\n第二条 夜间不得停放货车。"
LETTER = "确认函\n第一条 钱某确认收到保证金3万元。"


@pytest.mark.django_db(transaction=True)
def test_make_home():
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.PBKDF2PasswordHasher"]
    firm = Firm("firm")
    snapshot = _seal(firm)
    signed = _decide(firm, snapshot)
    _retire_documents(firm)
    held = firm.api.verify(snapshot, "违约金为30万元。", question="违约金是多少？")
    fields = [{"name": "principal", "label": "借款金额", "value": "500万元"}, {"name": "违约金", "value": "25万元"}]
    assert firm.api.post("verifications/", {"snapshot": snapshot, "fields": fields}).status_code == 202
    firm.api.post("answers/", {"snapshot": snapshot, "question": "借款期限是多久？"})
    invite(firm.project, "newcomer", ["counsel"], actor=firm.users["admin"], email="new@firm.example")
    work()
    (FOLDER / "bundle.zip").write_bytes(firm.api.get(f"runs/{signed['id']}/bundle/").getvalue())
    replies = {path: firm.api.get(path).json() for path in _paths(firm)}
    queued = _queue_jobs(firm, snapshot, held)
    facts = {"api_key": firm.api.secret, "snapshot": snapshot, "open_task": task_of(held).pk, "held_run": held["id"]}
    facts |= {"queued": queued, "public_keys": firm.api.get("public-keys/").json(), "replies": replies}
    facts["rows"] = {model._meta.db_table: model._base_manager.count() for model in _own_models()}
    (FOLDER / "facts.json").write_text(json.dumps(facts, ensure_ascii=False, indent=1) + "\n", encoding="utf-8")
    write_backup(settings.HCP_HOME, FOLDER / "backup.tar")


def _seal(firm):
    files = [("loan.txt", LOAN), *(file for file in demo_files() if file[0].endswith(".docx"))]
    documents = [firm.api.upload(*file).json()["id"] for file in files]
    work()
    return firm.api.post("snapshots/", {"documents": documents}).json()["id"]


def _decide(firm, snapshot):
    """A release, an escape, a rejection and a correction, under two policies."""
    firm.api.verify(snapshot, RIGHT)
    escape(firm, snapshot, "借款期限为十二个月，自2026年3月1日起算。")
    set_policy(firm, operative_words=["冻结"], custom_rules=[{"name": "long", "hold_if": "size(answer) > 900"}])
    reject(firm, snapshot, "甲方向乙方提供借款人民币50万元。", note="金额少了一位。")
    return sign(firm, firm.api.verify(snapshot, WRONG, question="借款金额是多少？"), RIGHT)


def _retire_documents(firm):
    admin, documents = firm.users["admin"], firm.project.documents
    firm.api.seal(notice=NOTICE)
    firm.api.verify(firm.api.seal(letter=LETTER), "钱某确认收到保证金3万元。")
    withdraw_document(documents.get(name="notice.txt"), actor=admin)
    purge_document(documents.get(name="letter.txt"), actor=admin)


def _paths(firm):
    project = firm.project
    kinds = {"runs": project.runs, "documents": project.documents, "snapshots": project.snapshots}
    kinds["incidents"] = project.incidents
    return [f"{kind}/{pk}/" for kind, rows in kinds.items() for pk in rows.values_list("pk", flat=True)]


def _queue_jobs(firm, snapshot, held):
    """Nothing works these off before the backup is made."""
    queued = {
        "right": firm.api.post(
            "verifications/", {"snapshot": snapshot, "answer": "乙方逾期还款的，应当向甲方支付违约金20万元。"}
        ),
        "wrong": firm.api.post("verifications/", {"snapshot": snapshot, "answer": "借款期限为十八个月。"}),
        "question": firm.api.post("answers/", {"snapshot": snapshot, "question": "争议提交哪里仲裁？"}),
        "document": firm.api.upload("storage.txt", "保管合同\n第一条 保管费为每月600元。"),
    }
    request_recheck(task_of(held).run, Draft("违约金为20万元。"))
    start_trial(firm.project, current_policy(firm.project), Policy(min_confidence=0.9), "stricter")
    assert sum(model.objects.filter(wake_at__isnull=False).count() for model in job_models()) >= 6
    # Paused, so that opening this home sends nothing.
    add_endpoint(firm.project, "https://app.example/hook", [], actor=firm.users["admin"])
    firm.project.endpoints.update(paused=True)
    return {name: response.json()["id"] for name, response in queued.items()}


def _own_models():
    from django.apps import apps

    return [model for model in apps.get_models() if not model.__module__.startswith(("django.", "allauth."))]
