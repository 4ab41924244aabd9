"""Nothing that a reviewer has typed is lost, and whoever should know of a change is told."""

import pytest

from accounts.projects import set_roles
from compliance.purge import purge_document
from review.models import Notification, Signature, Task, UnsentForm, WorkingCopy
from tests.support.cast import RIGHT, WRONG
from tests.support.desk import Desk, task_of

pytestmark = pytest.mark.django_db


def told(firm, name):
    return " ".join(each.message["en"] for each in Notification.objects.filter(user=firm.users[name]))


def test_a_reload_brings_back_the_edit_the_note_and_the_reason(firm, held):
    Desk(firm, "counsel", held).take("500元").type(note="待查", overruling="见函件")
    again = Desk(firm, "counsel", held)
    assert (again.text, again.form["note"], again.form["overruling"]) == (RIGHT, ["待查"], ["见函件"])
    assert again.rule("discard").text == WRONG


@pytest.mark.parametrize(
    ("action", "heir", "message"),
    [
        ("hand_back", "counsel2", "handed back"),
        ("reassign", "counsel2", "passed"),
        ("escalate", "partner", "escalated"),
    ],
)
def test_the_draft_and_the_note_go_with_the_task(firm, held, action, heir, message):
    desk = Desk(firm, "counsel", held).take("500元")
    desk.type(note="金额已改", overruling="见函件")
    assert desk.act(action, to=firm.users[heir].pk).status_code == 302
    after = Desk(firm, heir, held)
    assert (after.text, after.html.count("金额已改"), after.html.count("见函件")) == (RIGHT, 1, 1)
    assert (after.form["note"], after.form["overruling"]) == ([""], [""])
    assert message in told(firm, heir)


def test_a_rejection_keeps_the_note_and_the_edits(firm, held):
    desk = Desk(firm, "counsel", held).take("500元")
    desk.type(note="不宜由系统回答")
    desk.reject()
    assert Signature.objects.get().note == "不宜由系统回答"
    assert "500<ins>万</ins>元" in Desk(firm, "auditor", held).html


@pytest.mark.parametrize(("verb", "message"), [("edit", "voids your signature"), ("reject", "not to release")])
def test_a_first_signers_words_stay_in_the_history_and_they_are_told(firm, held, verb, message):
    Desk(firm, "counsel", held).sign(RIGHT, note="参见指导案例")
    assert "needs your signature too" in told(firm, "counsel2")
    second = Desk(firm, "counsel2", held)
    assert (
        second.sign("借款期限为十二个月。", overruling="x") if verb == "edit" else second.reject()
    ).status_code == 302
    html = Desk(firm, "auditor", held).html
    assert all(words in html for words in ("no longer counts", "参见指导案例", "500<ins>万</ins>元"))
    assert message in told(firm, "counsel")


def test_supervisors_hear_of_a_task_that_is_left_with_nobody(firm, hold):
    held = hold(risk="medium")
    Desk(firm, "counsel", held).act("escalate")
    Desk(firm, "partner", held).act("hand_back")
    assert f"L3 task #{task_of(held).pk} has no reviewer" in told(firm, "admin")


def test_admins_hear_of_an_inquiry_that_nobody_can_sign(firm, hold):
    set_roles(firm.project, firm.users["partner"], [], actor=None)
    for answer in ("第一句。", "第二句。"):
        Desk(firm, "counsel", hold(answer, "medium")).reject()
    assert f"L3 task #{Task.objects.get(level=3).pk} has no reviewer" in told(firm, "admin")


def test_an_inquirys_draft_goes_with_it(firm, hold, configure):
    configure(l4_incidents=0)
    Desk(firm, "counsel", hold(risk="medium")).reject()
    engineer = Desk(firm, "engineer", Task.objects.get(level=4))
    engineer.type(conclusion="表格被切断", **{"form-0-text": "重新识读"})
    engineer.act("hand_back")
    form = Desk(firm, "counsel", engineer.task).form
    assert (form["conclusion"][0].strip(), form["form-0-text"]) == ("表格被切断", ["重新识读"])


def test_a_purge_erases_drafts_and_a_page_left_open_brings_none_back(firm, held):
    desk = Desk(firm, "counsel", held).take("500元")
    desk.type(note=RIGHT)
    purge_document(firm.project.documents.get(), actor=firm.users["admin"])
    desk.type(note=RIGHT)
    assert not (WorkingCopy.objects.exists() or UnsentForm.objects.exists())
    assert RIGHT not in Desk(firm, "counsel", held).html
