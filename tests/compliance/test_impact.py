import pytest

from accounts.keys import create_key
from tests.support.cast import LOAN, RIGHT, Api, work
from tests.support.tampering import alerts_to, assert_audit_passes

UNCHANGED = "因本合同发生的争议，提交上海仲裁委员会仲裁。"
REWORDED = "乙方逾期还款的，应当向甲方支付违约金20万元。"
AMENDED = LOAN.replace("500万", "600万").replace("第三条 违约责任", "第三条 逾期责任")


@pytest.fixture
def released(firm, snapshot):
    runs = {answer: firm.api.verify(snapshot, answer)["id"] for answer in (RIGHT, REWORDED, UNCHANGED)}
    firm.api.verify(snapshot, RIGHT, historical=True)
    return runs


def listed(firm, **query):
    rows = firm.login("auditor").get(firm.url("impact"), query).context["rows"]
    return {run.release.answer: again and again.status for run, _, again in rows}


def test_answers_on_changed_text_are_listed_checked_again_and_withdrawn(firm, released):
    assert listed(firm) == {}
    newer = firm.api.seal(loan=AMENDED)
    assert listed(firm) == {RIGHT: None, REWORDED: None}
    assert any("Some released answers" in alert for alert in alerts_to(firm))

    admin = firm.login("admin")
    admin.post(
        firm.url("impact"), {"action": "check", "snapshot": newer, "runs": [released[RIGHT], released[REWORDED]]}
    )
    work()
    assert listed(firm) == {RIGHT: "pending_review", REWORDED: "released"}

    admin.post(firm.url("impact"), {"action": "withdraw", "runs": [released[RIGHT]]})
    run = firm.api.get(f"runs/{released[RIGHT]}/").json()
    assert (run["status"], run["answer"], list(listed(firm))) == ("withdrawn", None, [REWORDED])
    assert_audit_passes()


def test_it_is_the_reviewers_text_that_is_checked_again(firm, corrected):
    newer = firm.api.seal(loan=LOAN.replace("500万元。", "500万元。借款用于经营。"))
    firm.login("admin").post(firm.url("impact"), {"action": "check", "snapshot": newer, "runs": [corrected["id"]]})
    work()
    assert listed(firm) == {RIGHT: "released"}


def test_revoking_a_source_affects_all_that_rested_on_it_and_holds_new_answers(firm, snapshot, released):
    app = Api(create_key(firm.project, "app", ["verify"], actor=None)[1])
    firm.login("admin").post(firm.url("source-revoke", firm.source.pk))
    assert set(listed(firm, source=firm.source.pk)) == set(released)
    assert listed(firm, source=firm.source.pk + 1) == {}
    assert app.verify(snapshot, UNCHANGED)["status"] == "pending_review"
    assert app.verify(snapshot, UNCHANGED, historical=True)["status"] == "released"


def test_only_the_projects_admins_act_on_the_list(firm, stranger, released):
    body = {"action": "withdraw", "runs": [released[RIGHT]]}
    assert firm.login("auditor").post(firm.url("impact"), body).status_code == 403
    stranger.login("admin").post(stranger.url("impact"), body)
    assert firm.api.get(f"runs/{released[RIGHT]}/").json()["status"] == "released"


def test_a_withdrawn_documents_link_lists_the_answers_that_were_withdrawn_with_it(firm, released):
    loan, admin = firm.project.documents.get(), firm.login("admin")
    admin.post(firm.url("document-standing", loan.pk), {"action": "withdraw"})
    work()
    page = admin.get(firm.url("impact"), {"document": loan.pk})
    assert {str(run.pk) for run in page.context["withdrawn"]} == set(released.values())
    assert (UNCHANGED in page.text, "No released answer is affected" in page.text) == (True, False)
