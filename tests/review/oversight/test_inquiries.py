from datetime import datetime

import pytest
import time_machine

from accounts.projects import set_roles
from review.models import ActionItem, Notification, Suspension, Task
from review.tasks.deadlines import BEIJING
from tests.support.cast import LOAN, RIGHT
from tests.support.desk import Desk

pytestmark = pytest.mark.django_db


@pytest.fixture
def decide(firm, hold):
    """Takes a run to a decision for each letter: R rejects at L2, C confirms at L2, r rejects at L1."""
    numbers = iter(range(1000))

    def decide(letters, **where):
        for letter in letters:
            desk = Desk(firm, "counsel", hold(f"第{next(numbers)}句。", "low" if letter == "r" else "medium", **where))
            assert (desk.sign() if letter == "C" else desk.reject()).status_code == 302

    return decide


def inquiries(level):
    return Task.objects.filter(level=level, run=None)


@pytest.mark.parametrize(("letters", "opened"), [("R", 0), ("RR", 1), ("RCR", 0), ("rr", 0), ("RrR", 1), ("RRRR", 1)])
def test_two_l2_rejections_in_a_row_open_l3(decide, letters, opened):
    decide(letters)
    assert inquiries(3).count() == opened


def test_rejections_on_different_documents_do_not(firm, decide):
    decide("R")
    decide("R", snapshot=firm.api.seal(other=LOAN + "附则"))
    assert not inquiries(3).exists()


def test_l3_shows_its_history_and_is_for_a_partner(firm, decide):
    decide("RRR")
    task = inquiries(3).get()
    assert task.assignee == firm.users["partner"]
    assert Desk(firm, "counsel", task).sign(systematic="no", reason="x").status_code == 403
    partner = Desk(firm, "partner", task)
    assert all(f"第{number}句。" in partner.html for number in range(3))
    assert partner.sign(systematic="no", reason="").status_code == 400
    assert partner.sign(systematic="no", reason="偶发", measure="document").status_code == 400
    assert partner.sign(systematic="no", reason="偶发", measure="").status_code == 302
    decide("R")
    assert inquiries(3).count() == 1
    decide("R")
    assert inquiries(3).count() == 2


@pytest.mark.parametrize(("measure", "sibling"), [("document", 202), ("type", 409)])
def test_a_suspension_refuses_new_runs_with_its_reason_until_it_is_lifted(firm, decide, measure, sibling):
    snapshot = firm.api.seal(loan=LOAN, second=LOAN + "附则", lease="第一条 租金为每月一万元。")
    ids = {name[:-4]: str(pk) for name, pk in firm.project.documents.values_list("name", "pk")}
    firm.project.documents.exclude(name="lease.txt").update(document_type="借款合同")
    decide("RR")
    Desk(firm, "partner", inquiries(3).get()).sign(systematic="yes", measure=measure, reason="金额识读有误")

    def post(*names):
        scope = {"documents": [ids[name] for name in names]} if names else {}
        return firm.api.post("verifications/", {"snapshot": snapshot, "answer": RIGHT, **scope})

    assert "金额识读有误" in post("loan").json()["detail"]
    assert [post(*names).status_code for names in ([], ["second"], ["lease"])] == [409, sibling, 202]
    lift = firm.url("suspension-lift", Suspension.objects.get().pk)
    assert firm.login("counsel").post(lift).status_code == 403
    firm.login("partner").post(lift)
    assert post("loan").status_code == 202


def test_more_than_five_incidents_in_a_month_open_one_l4(decide):
    with time_machine.travel(datetime(2026, 3, 31, 23, 50, tzinfo=BEIJING)):
        decide("rrr")
    with time_machine.travel(datetime(2026, 4, 1, 0, 10, tzinfo=BEIJING)):
        decide("rrrrr")
        assert not inquiries(4).exists()
        decide("rrr")
    assert [str(task.month) for task in inquiries(4)] == ["2026-04-01"]


def test_l4_ends_in_action_items_signed_by_an_engineer_and_a_lawyer(firm, decide, configure):
    configure(l4_incidents=0)
    decide("r")
    task, owner = inquiries(4).get(), firm.users["assistant"]
    engineer = Desk(firm, "engineer", task)
    assert "第0句。" in engineer.html
    assert engineer.sign(conclusion="切分有误").status_code == 400
    action = {
        "conclusion": "切分有误",
        "form-0-text": "重新识读",
        "form-0-owner": owner.pk,
        "form-0-due_on": "2099-01-31",
    }
    assert engineer.sign(**action | {"form-0-due_on": "2001-01-01"}).status_code == 400
    assert engineer.sign(**action).status_code == 302

    set_roles(firm.project, firm.users["admin"], ["admin", "engineer"], actor=None)
    assert Desk(firm, "admin", task).sign().status_code == 403
    Desk(firm, "counsel", task).sign(conclusion="切分和规则都有误")
    assert not ActionItem.objects.exists()
    Desk(firm, "engineer", task).sign()
    item = ActionItem.objects.get()
    assert (item.text, item.owner, str(item.due_on)) == ("重新识读", owner, "2099-01-31")
    assert Notification.objects.filter(user=owner).exists()

    for name, done in [("counsel", False), ("assistant", True)]:
        firm.login(name).post(firm.url("action-done", item.pk))
        assert ActionItem.objects.filter(done_at__isnull=False).exists() is done
