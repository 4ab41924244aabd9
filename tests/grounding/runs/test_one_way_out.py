import pytest

from grounding.models import Run
from grounding.runs.drafts import Draft
from grounding.runs.same_answer import fingerprints
from grounding.verifier import Field
from review.decisions.spot_checks import fail_spot_check
from review.models import DeskSettings, Task
from tests.support.cast import LOAN, RIGHT
from tests.support.incidents import QUESTION, reject_run
from tests.support.tampering import assert_audit_passes

AMOUNT = {"name": "借款金额", "value": "500万元"}
PENALTY = {"name": "违约金", "value": "20万元"}
WRONG_PENALTY = PENALTY | {"value": "30万元"}


def now(firm, run):
    return firm.api.get(f"runs/{run['id']}/").json()


def values(run):
    return [field["value"] for field in run["fields"]]


def report(firm, run, **body):
    response = firm.api.post("incidents/", {"run": run["id"], "reason_code": "R1", **body})
    assert response.status_code == 201, response.json()


@pytest.fixture
def held(firm, snapshot):
    DeskSettings.objects.update(spot_check_percent=100)
    run = firm.api.verify(snapshot, "", fields=[AMOUNT, WRONG_PENALTY])
    assert (run["status"], values(run)) == ("pending_review", ["500万元", None])
    return run


def test_a_proven_field_leaves_with_an_event_and_can_fail_a_spot_check(firm, held):
    assert "run.partly_released" in firm.actions()
    task = Task.objects.get(kind="spot_check")
    assert ("500万元" in task.excerpt, "30万元" in task.excerpt) == (True, False)
    assert firm.login("counsel").get(task.get_absolute_url()).status_code == 200
    fail_spot_check(task, task.revision, "R1", actor=firm.users["counsel"])
    run = now(firm, held)
    assert (run["status"], run["withdrawal"]["code"], values(run)) == ("withdrawn", "spot_check", [None, None])
    assert not Task.objects.filter(closed_at=None).exists()
    assert_audit_passes()


def test_a_reported_field_is_withdrawn_wherever_it_went_and_stays_held(firm, snapshot, held):
    whole = firm.api.verify(snapshot, "", fields=[AMOUNT, PENALTY])
    other = firm.api.verify(snapshot, "", fields=[PENALTY])
    report(firm, held, field="借款金额")
    assert [now(firm, run)["status"] for run in (held, whole, other)] == ["withdrawn", "withdrawn", "released"]
    assert values(firm.api.verify(snapshot, "", fields=[PENALTY, AMOUNT | {"confidence": 0.9}])) == [None, None]
    assert_audit_passes()


def test_a_rejection_takes_the_proven_field_back(firm, held):
    reject_run(firm, held)
    assert values(now(firm, held)) == [None, None]
    assert not Task.objects.filter(closed_at=None).exists()
    assert_audit_passes()


@pytest.mark.parametrize(
    ("question", "draft", "same"),
    [
        ("借款金额是多少?", Draft(RIGHT + "\n"), True),
        ("借款金额是多少？？ ", Draft(RIGHT.replace("500万元", " **５００万元** ")), True),
        ("借款金额是多少", Draft(RIGHT[:-1], fields=(Field("空", ""),)), True),
        ("违约金是多少？", Draft(RIGHT), False),
        (QUESTION, Draft(RIGHT.replace("500", "5.00")), False),
    ],
)
def test_what_makes_two_answers_the_same(question, draft, same):
    assert (fingerprints(question, draft) == fingerprints(QUESTION, Draft(RIGHT))) is same


def test_a_withdrawn_answer_stays_held_on_newer_snapshots_of_its_text(firm, snapshot):
    run = firm.api.verify(snapshot, RIGHT, question=QUESTION)
    copied = firm.api.seal(copy=LOAN)
    twin = firm.api.verify(copied, RIGHT + "\n", question="借款金额是多少?")
    report(firm, run)
    assert now(firm, twin)["status"] == "withdrawn"
    for newer in (copied, firm.api.seal(loan=LOAN.replace("上海", "北京"))):
        again = firm.api.verify(newer, RIGHT + " ", question=QUESTION + "？")
        assert [finding["rule"] for finding in again["findings"]] == ["withdrawn_before"]


def test_the_same_words_about_another_contract_are_another_answer(firm, snapshot):
    report(firm, firm.api.verify(snapshot, RIGHT))
    other = firm.api.seal(other=LOAN.replace("借款合同", "另一份借款协议").replace("上海", "深圳"))
    assert firm.api.verify(other, RIGHT)["status"] == "released"


def test_repeats_of_a_held_answer_share_a_task_unless_the_facts_differ(firm, snapshot):
    wrong = RIGHT.replace("500", "600")
    firm.api.verify(snapshot, wrong, question=QUESTION)
    firm.api.verify(snapshot, wrong + "\n", question="借款金额是多少?")
    assert Task.objects.count() == 1
    firm.api.verify(snapshot, wrong, question=QUESTION, messages=[{"role": "user", "content": "我们是乙方。"}])
    assert (Task.objects.count(), Run.objects.count()) == (2, 3)
