import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from accounts.models import Membership, User
from accounts.projects import set_roles
from core.errors import RefusedError
from grounding.runs.drafts import Draft
from review.decisions.approvals import approve, reject
from review.models import Decision, Notification, Task
from review.tasks.escalation import keep_time
from review.tasks.leases import lease_next
from tests.support.cast import RIGHT
from tests.support.desk import Desk, task_of

pytestmark = pytest.mark.django_db


def go_idle():
    Task.objects.update(leased_until=timezone.now() - timedelta(seconds=1))


def test_tasks_go_to_the_lightest_load(firm, hold):
    assignees = [task_of(hold(f"第{number}句。", "medium")).assignee for number in range(4)]
    assert assignees == [firm.users["counsel"], firm.users["counsel2"]] * 2


def test_l2_goes_first_to_someone_online(firm, hold):
    firm.login("counsel2").get(firm.url("queue"))
    assert {task_of(hold(f"第{number}句。", "medium")).assignee for number in range(3)} == {firm.users["counsel2"]}


def test_looking_at_a_colleagues_task_takes_nothing_from_them(firm, held):
    onlooker = Desk(firm, "counsel2", held)
    onlooker.client.post(f"{onlooker.url}lease/", onlooker.form)
    assert (task_of(held).assignee, task_of(held).is_leased) == (firm.users["counsel"], False)


def test_leaving_frees_a_task_and_it_is_still_its_reviewers(firm, held):
    visitor = Desk(firm, "counsel2", held).edit(RIGHT)
    Desk(firm, "counsel", held).leave()
    assert task_of(held).holder == firm.users["counsel2"]
    visitor.leave()
    assert (task_of(held).assignee, task_of(held).is_leased) == (firm.users["counsel"], False)


def test_a_task_that_was_reassigned_by_hand_stays_put(firm, held):
    Desk(firm, "admin", held).act("reassign", to=firm.users["partner"].pk)
    Desk(firm, "partner", held)
    go_idle()
    Task.objects.update(escalate_at=timezone.now(), level=1)
    keep_time()
    assert lease_next(firm.project.tasks.all(), Membership.objects.get(user=firm.users["counsel"])) is None
    assert (task_of(held).assignee, task_of(held).is_leased) == (firm.users["partner"], False)


def test_working_on_a_task_keeps_others_from_deciding_it(firm, held):
    Desk(firm, "counsel2", held).type(note="在看")
    other = Desk(firm, "counsel", held)
    assert "firm-counsel2 is working on this task" in other.html
    assert other.reject().status_code == 409
    assert task_of(held).is_open


def test_an_idle_lease_lapses_and_the_stale_page_keeps_its_draft(firm, held, reread):
    slow = Desk(firm, "counsel", held).edit(RIGHT)
    go_idle()
    Desk(firm, "counsel2", held).reject()
    assert slow.sign(note="我的备注").status_code == 409
    assert all(words in slow.html for words in ("decided in the meantime", "500<ins>万</ins>元", "我的备注"))
    assert reread(held)["status"] == "rejected"


def test_a_page_from_before_a_signature_is_refused_and_shown_again_with_its_draft(firm, held):
    slow = Desk(firm, "counsel", held)
    go_idle()
    Desk(firm, "counsel2", held).sign(RIGHT)
    assert slow.edit("借款期限为十二个月整。").response.status_code == 409
    assert slow.sign().status_code == 409
    assert slow.text == RIGHT and "借款期限为十二个月整。" in slow.html


def test_activity_renews_a_lease_or_says_that_it_is_lost(firm, held):
    desk = Desk(firm, "counsel", held)
    go_idle()
    assert desk.client.post(f"{desk.url}lease/", {"revision": 0}).status_code == 200
    assert task_of(held).is_leased
    go_idle()
    keep_time()
    assert "task.lease_lapsed" in firm.actions()
    assert Desk(firm, "counsel2", held).edit(RIGHT).response.status_code == 200
    assert b"is working on this task now" in desk.client.post(f"{desk.url}lease/", {"revision": 0}).content


def test_a_task_that_is_handed_back_goes_to_a_colleague_with_the_note(firm, held):
    Desk(firm, "counsel", held).act("hand_back", note="利益冲突")
    task = task_of(held)
    assert (task.assignee, task.is_leased) == (firm.users["counsel2"], False)
    assert "利益冲突" in Desk(firm, "counsel2", held).html


def test_an_admin_takes_a_task_out_of_someones_hands(firm, held):
    before = Desk(firm, "counsel", held)
    assert Desk(firm, "counsel2", held).act("reassign", to=firm.users["counsel2"].pk).status_code == 403
    admin = Desk(firm, "admin", held)
    assert admin.act("reassign", to=firm.users["assistant"].pk).status_code == 409
    assert admin.act("reassign", to=firm.users["counsel2"].pk).status_code == 302
    assert Notification.objects.get().user == task_of(held).assignee == firm.users["counsel2"]
    assert before.reject().status_code == 409


def test_escalation_goes_to_counsel_and_then_to_a_partner(firm, hold, reread):
    run = hold()
    Desk(firm, "assistant", run).act("escalate")
    assert reread(run)["review"]["level"] == "L2"
    Desk(firm, "counsel", run).act("escalate")
    assert Desk(firm, "counsel2", run).sign().status_code != 302
    partner = Desk(firm, "partner", run)
    assert partner.act("escalate").status_code == 409
    partner.sign()
    assert reread(run)["status"] == "released"


def test_an_escalated_high_risk_answer_needs_one_partner_and_not_two(firm, held, reread):
    Desk(firm, "counsel", held).act("escalate")
    Desk(firm, "counsel", held).sign(RIGHT)
    assert Desk(firm, "counsel2", held).sign().status_code == 403
    Desk(firm, "partner", held).sign()
    assert reread(held)["answer"] == RIGHT


def test_a_task_is_not_escalated_to_nobody(firm, held):
    set_roles(firm.project, firm.users["partner"], [], actor=None)
    assert Desk(firm, "counsel", held).act("escalate").status_code == 409
    assert task_of(held).level == 2


def test_a_task_that_nobody_can_sign_says_so_and_waits_for_a_new_member(firm, held):
    for name in ("counsel2", "partner"):
        set_roles(firm.project, firm.users[name], [], actor=None)
    Desk(firm, "counsel", held).sign(RIGHT)
    assert "Ask an admin to add a member" in Desk(firm, "counsel", held).html
    set_roles(firm.project, firm.users["partner"], ["partner"], actor=None)
    keep_time()
    assert task_of(held).assignee == firm.users["partner"]


def test_the_tasks_of_someone_who_leaves_go_to_a_colleague(firm, held):
    set_roles(firm.project, task_of(held).assignee, [], actor=None)
    keep_time()
    assert task_of(held).assignee == firm.users["counsel2"]


def test_each_decision_leads_to_the_next_task_within_the_filters(firm, hold):
    first, _, third = (task_of(hold(f"第{index}句。", risk)) for index, risk in enumerate(["low", "medium", "low"]))
    desk = Desk(firm, "counsel", first)
    desk.url += "?level=1"
    assert desk.reject().url == firm.url("task", third.pk) + "?level=1"


@pytest.mark.parametrize(("sort", "order"), [("confidence", [1, 2, 0]), ("-confidence", [0, 2, 1])])
def test_the_queue_and_the_next_task_follow_the_confidence(firm, hold, sort, order):
    tasks = [task_of(hold(f"第{index}句。")) for index in range(3)]
    assert tasks[0].confidence == tasks[0].run.verdict.confidence
    for task, confidence in zip(tasks, [0.7, 0.1, 0.4], strict=True):
        task.confidence, task.assignee = confidence, None
        task.save()
    listed = firm.login("counsel").get(firm.url("queue"), {"sort": sort}).context["tasks"]
    assert listed == [tasks[index] for index in order]
    desk = Desk(firm, "counsel", listed[0])
    desk.url += f"?sort={sort}"
    assert desk.reject().url == firm.url("task", listed[1].pk) + f"?sort={sort}"


def racing(count, work):
    barrier = threading.Barrier(count)

    def run(index):
        barrier.wait()
        try:
            return work(index)
        finally:
            connection.close()

    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(run, range(count)))


def hire(firm, count):
    people = [User.objects.create_user(f"racer{index}") for index in range(count)]
    for person in people:
        set_roles(firm.project, person, ["counsel"], actor=None)
    return people


@pytest.mark.django_db(transaction=True)
def test_of_twenty_who_decide_one_task_at_once_one_succeeds(firm, hold):
    task, people = task_of(hold(risk="medium")), hire(firm, 20)

    def decide(index):
        try:
            if index % 2:
                return reject(task, 0, "R1", actor=people[index]).outcome
            return approve(task, 0, Draft.from_json(task.run.draft), actor=people[index]).outcome
        except RefusedError as refusal:
            return refusal.code

    assert racing(20, decide).count("already_decided") == 19
    assert Decision.objects.count() == 1


@pytest.mark.django_db(transaction=True)
def test_twenty_reviewers_racing_through_a_queue_decide_each_task_once(firm, hold):
    people = hire(firm, 20)
    for number in range(60):
        hold(f"第{number}句。", "high" if number % 3 == 0 else "medium")

    def work_through(index):
        membership, signed = Membership.objects.get(user=people[index]), 0
        while task := lease_next(firm.project.tasks.all(), membership):
            approve(task, task.revision, Draft.from_json(task.run.draft), actor=people[index], overruling="已核对")
            signed += 1
        return signed

    assert sum(racing(20, work_through)) == 80
    assert Decision.objects.count() == firm.actions().count("run.released") == 60
