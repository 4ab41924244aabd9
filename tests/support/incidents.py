"""Quick ways to come by incidents, and to let time pass."""

import time_machine
from django.utils import timezone

from grounding.policies import save_policy
from grounding.runs.drafts import Draft
from grounding.runs.rechecks import request_recheck
from grounding.verifier import Policy
from review.decisions import approvals
from review.incidents.models import Incident
from review.models import Task
from tests.support.cast import RIGHT, WRONG, work

QUESTION = "借款金额是多少？"


def clock():
    return time_machine.travel(timezone.now())


def reject_run(firm, run, reason_code="R1", note=""):
    task = Task.objects.get(referrals__run=run["id"])
    decision = approvals.reject(task, task.revision, reason_code, actor=firm.users["counsel"], note=note)
    return Incident.objects.get(decision=decision)


def reject(firm, snapshot, answer=WRONG, reason_code="R1", note="", **body):
    """Post a wrong answer, and have counsel reject it. What the rejection queues is left waiting."""
    return reject_run(firm, firm.api.verify(snapshot, answer, **body), reason_code, note)


def sign(firm, run, corrected=None):
    """Have counsel release a held run, as it is or with this answer instead."""
    task = Task.objects.get(referrals__run=run["id"])
    draft = Draft(corrected) if corrected else Draft.from_json(task.run.draft)
    if corrected:
        request_recheck(task.run, draft)
        work()
    for signer in ("counsel", "counsel2"):
        task.refresh_from_db()
        if task.is_open:
            approvals.approve(
                task, task.revision, draft, actor=firm.users[signer], reason_code="R1", overruling="已核对"
            )
    return run


def escape(firm, snapshot, answer=RIGHT, **report):
    """Have an answer released, and report it as wrong."""
    run = firm.api.verify(snapshot, answer)
    response = firm.api.post("incidents/", {"run": run["id"], "reason_code": "R1", **report})
    assert response.status_code == 201, response.json()
    return Incident.objects.get(pk=response.json()["id"])


def mend(firm, incident, answer=RIGHT):
    """Post a new answer that names the incident."""
    run = incident.run
    return firm.api.verify(run.snapshot_id, answer, question=run.question, incident=str(incident.pk))


def set_policy(firm, **settings):
    return save_policy(firm.project, Policy.from_dict(settings), actor=firm.users["admin"])


def press(firm, who, page, *arguments, **values):
    """Submit a form, let the workers do what it asked for, and return the page that followed."""
    url = firm.url(page, *arguments)
    response = firm.login(who).post(url, values, follow=True, headers={"Referer": firm.url("incidents")})
    work()
    return response


def text_of(firm, who, page, *arguments, **query):
    response = firm.login(who).get(firm.url(page, *arguments), query)
    assert response.status_code == 200
    return response.content.decode()
