import re
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from review.configuration import settings_of
from review.models import Notification, Task
from tests.support.cast import RIGHT
from tests.support.desk import Desk, release, task_of

pytestmark = pytest.mark.django_db


def listed(client, url, **query):
    return [int(number) for number in re.findall(r'id="task-(\d+)"', client.get(url, query).content.decode())]


def test_tabs_filters_and_search(firm, hold):
    low, late, done = (
        task_of(hold(answer, risk, question=question)).pk
        for answer, risk, question in [
            ("The Supplier is kind.", "low", ""),
            ("租金不低。", "medium", "租金如何？"),
            ("押金为100%。", "high", ""),
        ]
    )
    Task.objects.filter(pk=late).update(due_at=timezone.now() - timedelta(minutes=1))
    Desk(firm, "counsel", Task.objects.get(pk=done)).reject()
    client, url = firm.login("assistant"), firm.url("queue")
    for query, tasks in [
        ({}, [late, low]),
        ({"tab": "mine"}, [low]),
        ({"tab": "overdue"}, [late]),
        ({"tab": "done", "q": "100%"}, [done]),
        ({"level": 1}, [low]),
        ({"risk": "medium", "kind": "held"}, [late]),
        ({"q": "ｓｕｐｐｌｉｅｒ KIND"}, [low]),
        ({"q": "如何"}, [late]),
        ({"q": f"#{low}"}, [low]),
        ({"q": f"#{done}"}, [done]),
        ({"q": str(done), "tab": "mine"}, [done]),
        ({"q": "LOAN.txt"}, [late, low]),
        ({"q": "%"}, []),
        ({"q": "#" + "9" * 40}, []),
        ({"tab": "x", "level": "9", "page": "-1", "q": "\0"}, [late, low]),
        ({"page": 2}, []),
    ]:
        assert listed(client, url, **query) == tasks, query


@pytest.mark.parametrize("tab", ["done", "overdue"])
def test_reviewing_starts_from_any_tab(firm, held, tab):
    reply = firm.login("counsel").post(firm.url("task-next") + f"?tab={tab}")
    assert reply.url.startswith(firm.url("task", task_of(held).pk))


def test_opening_a_task_reads_its_notification_and_no_other(firm, held, hold):
    for run in (held, hold(risk="medium")):
        Desk(firm, "admin", run).act("reassign", to=firm.users["partner"].pk)
    Desk(firm, "partner", held)
    assert [each.read_at is None for each in Notification.objects.order_by("pk")] == [False, True]


def test_pages_take_as_many_queries_for_many_tasks_as_for_few(firm, held, hold):
    client = firm.login("counsel")

    def queries():
        counts = []
        for url in [firm.url("queue"), firm.url("task", task_of(held).pk)] * 2:
            with CaptureQueriesContext(connection) as captured:
                client.get(url)
            counts.append(len(captured))
        return counts[2:]

    few = queries()
    for number in range(35):
        hold(f"第{number}句。", "medium")
    assert queries() == few
    assert len(listed(client, firm.url("queue"), page=2)) == 6


def test_the_workbench_shows_the_differing_words_on_both_sides(firm, held):
    html = Desk(firm, "counsel", held).html
    assert re.search(r'<mark class="claim [^"]*wrong">[^<]*500元</mark>', html)
    assert re.search(r'<mark class="cited differs">[^<]*500万元</mark>', html)
    assert all(words in html for words in ("借款金额是多少？", "Similarity", "Decay", "Confidence"))


def test_markup_in_an_answer_or_a_note_stays_text(firm, hold):
    markup = "</textarea><img src=x>"
    run = hold(markup, "high", question=markup)
    Desk(firm, "counsel", run).sign(note=markup, overruling=markup)
    client = firm.login("counsel2")
    for url in (firm.url("queue"), firm.url("task", task_of(run).pk), firm.url("run", run["id"])):
        html = client.get(url).content.decode()
        assert "&lt;img src=x&gt;" in html and markup not in html


def test_text_past_the_limit_is_refused_and_kept(firm, held):
    desk = Desk(firm, "counsel", held)
    assert desk.edit("长" * 20_001).response.status_code == 400
    assert "长" * 20_001 in desk.html and "长" * 20_001 in Desk(firm, "counsel", held).html


def test_the_run_page_names_the_signers(firm, held):
    release(firm, held, RIGHT)
    html = firm.login("auditor").get(firm.url("run", held["id"])).content.decode()
    assert "Confirmed as corrected" in html and "firm-counsel2" in html


def test_another_projects_member_finds_nothing(firm, stranger, held):
    task, client = task_of(held), stranger.login("counsel")
    for owner in (firm, stranger):
        for page in ("task", "task-source", "task-search"):
            assert client.get(owner.url(page, task.pk)).status_code == 404
        for page in ("task", "task-check", "task-lease", "task-keep", "task-leave"):
            assert client.post(owner.url(page, task.pk), {"revision": 0}).status_code == 404
    assert listed(client, stranger.url("queue")) == []


def test_admins_set_deadlines_and_thresholds(firm):
    url = firm.url("review-settings")
    assert firm.login("counsel").get(url).status_code == 403
    admin = firm.login("admin")
    values = {field.name: field.value() for _, fields in admin.get(url).context["sections"] for field in fields}
    for bad in ({"l1_hours": 0}, {"l2_hours": "nan"}, {"day_ends": "08:00"}, {"spot_check_percent": 101}):
        assert b"errorlist" in admin.post(url, values | bad).content
    admin.post(url, values | {"l1_hours": 0.5})
    assert settings_of(firm.project.pk).allowance(1) == timedelta(minutes=30)


def test_admins_add_reason_codes_that_findings_suggest(firm, hold):
    admin = firm.login("admin")
    values = {"code": "R7", "label_zh": "须签核", "label_en": "Sign-off", "active": "on", "rules": ["sign_off"]}
    assert admin.post(firm.url("reason-new"), values).status_code == 302
    assert b"exists already" in admin.post(firm.url("reason-new"), values | {"code": "r7"}).content
    assert 'value="R7" required data-key="7" checked' in Desk(firm, "counsel", hold(rule="sign_off")).html
