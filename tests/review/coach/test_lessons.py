import json
from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import call_command
from django.forms import model_to_dict

from compliance.purge import purge_document
from grounding.generation.models import Example
from review.coach.models import Lesson
from tests.support.cast import RIGHT, WRONG, work
from tests.support.incidents import QUESTION, clock, press, reject, sign, text_of
from tests.support.llm import LoopbackLlm

TERM = "借款期限为十二个月，自2026年3月1日起算。"


@pytest.fixture
def lesson(firm, snapshot):
    reject(firm, snapshot, question=QUESTION, note="漏了“万”字。")
    work()
    return Lesson.objects.get()


@pytest.fixture
def llm(monkeypatch):
    with LoopbackLlm() as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        yield server


def approve(firm, lesson, who="counsel", **changes):
    values = model_to_dict(lesson, ["question", "evidence", "right", "reason"]) | changes
    return press(firm, who, "lesson", lesson.pk, **values)


def dataset(layout):
    output = StringIO()
    call_command("dataset", layout, "--project", "firm", stdout=output)
    return [json.loads(line) for line in output.getvalue().splitlines()]


def test_an_l2_rejection_is_drafted_into_a_teaching_item(lesson):
    assert (lesson.question, lesson.wrong, lesson.right, lesson.evidence) == (QUESTION, WRONG, RIGHT, RIGHT)
    note, finding = lesson.reason.splitlines()
    assert note == "漏了“万”字。"
    assert "500万元" in finding


@pytest.mark.parametrize(
    ("clause", "wrong"),
    [
        (
            "If a visit is missed, the Customer may claim a credit of $700.",
            "The Customer may claim a credit of $7,000.",
        ),
        ("Liability shall not exceed $700, except for fraud.", "Liability shall not exceed $7,000."),
    ],
)
def test_a_mended_answer_is_filled_in_only_if_it_keeps_the_sources_conditions(firm, clause, wrong):
    snapshot = firm.api.seal(terms=f"SERVICE TERMS\n1. {clause}\n2. These terms last for one year.")
    for answer in (wrong, clause.replace("700", "900")):
        reject(firm, snapshot, answer, question="How much is it?")
    work()
    assert [lesson.right for lesson in Lesson.objects.order_by("pk")] == ["", clause]


def test_only_a_lawyer_approves_and_not_with_the_wrong_answer_as_right(firm, stranger, lesson):
    assert approve(firm, lesson, "admin").status_code == 403
    assert approve(stranger, lesson).status_code == 404
    assert "must differ" in approve(firm, lesson, right=WRONG).text
    assert not Example.objects.exists()


def test_an_item_is_in_prompts_only_while_approved_and_never_among_the_evidence(firm, snapshot, lesson, llm):
    def prompt():
        firm.api.post("answers/", {"snapshot": snapshot, "question": QUESTION})
        work()
        return llm.asks[-1]

    assert WRONG not in prompt().prompt
    approve(firm, lesson)
    approve(firm, lesson, reason="金额须照原文写。" * 40 + "单位是万元。")
    taught = prompt()
    assert taught.prompt.count(WRONG) == 1
    assert "单位是万元。" in taught.prompt
    assert not any(WRONG in line for line in taught.lines.values())
    press(firm, "partner", "lesson-retire", lesson.pk)
    assert WRONG not in prompt().prompt


def test_an_exercise_is_sat_unaided_and_taught_and_marked_by_the_verifier(firm, lesson, llm):
    llm.reply = lambda ask: ask.fill(answer=ask.quoting(RIGHT, text=RIGHT if WRONG in ask.prompt else WRONG))
    assert "must approve" in press(firm, "engineer", "lesson-exercise", lesson.pk).text
    approve(firm, lesson)
    press(firm, "engineer", "lesson-exercise", lesson.pk)
    results = {each.taught: (each.answer, each.marking.passed) for each in lesson.exercises.all()}
    assert results == {False: (WRONG, False), True: (RIGHT, True)}
    assert "Not proven" in text_of(firm, "auditor", "lesson", lesson.pk)


def test_the_report_counts_the_same_mistake_before_and_after(firm, snapshot):
    with clock() as time:
        for figure in (600, 700):
            reject(firm, snapshot, f"甲方向乙方提供借款人民币{figure}万元。", question=QUESTION)
        approve(firm, Lesson.objects.latest("pk"), right=RIGHT)
        time.shift(timedelta(days=3))
        reject(firm, snapshot, "甲方向乙方提供借款人民币800万元。")
        reject(firm, snapshot, "乙方向甲方提供借款人民币500万元。", "R4")
        for _ in range(2):
            firm.api.verify(snapshot, RIGHT)
        ((table, _chart),) = firm.login("auditor").get(firm.url("reports", "learning")).context["tables"]
    assert [cell.text for cell in table.rows[0][2:]] == ["2", "1000.0", "1", "250.0"]


def test_training_data_holds_only_what_people_stand_behind(firm, snapshot, lesson):
    wrong_term = TERM.replace("十二", "六")
    corrected = sign(firm, firm.api.verify(snapshot, wrong_term, question="期限多长？"), TERM)
    (pair,) = dataset("preference")
    assert (pair["chosen"][0]["content"], pair["rejected"][0]["content"]) == (TERM, wrong_term)
    assert TERM in pair["prompt"][1]["content"]
    assert pair["prompt"][1]["content"].endswith("期限多长？")

    approve(firm, lesson)
    assert [row["messages"][-1]["content"] for row in dataset("chat")] == [TERM, RIGHT]
    firm.api.post("incidents/", {"run": corrected["id"], "reason_code": "R1"})
    assert [row["messages"][-1]["content"] for row in dataset("chat")] == [RIGHT]


def test_the_export_is_for_some_roles_and_audited(firm, lesson):
    approve(firm, lesson)
    assert press(firm, "assistant", "dataset", "chat").status_code == 403
    assert json.loads(press(firm, "engineer", "dataset", "preference").content)["rejected"][0]["content"] == WRONG
    assert firm.actions()[-1] == "dataset.exported"


def test_a_purge_takes_the_documents_words_out_of_items_examples_and_clusters(firm, lesson):
    approve(firm, lesson)
    purge_document(firm.project.documents.get(), actor=firm.users["admin"])
    assert not Example.objects.exists()
    assert dataset("chat") == []
    assert "purged" in approve(firm, lesson).text
    pages = [("lesson", lesson.pk), ("incident", lesson.incident_id), ("incidents",)]
    assert not any(words in text_of(firm, "counsel", *page) for page in pages for words in ("人民币", "万元", "漏了"))


def test_a_right_answer_that_the_documents_contradict_is_never_taught(firm, lesson):
    for overruling in ({}, {"overrules": 1}):
        approve(firm, lesson, right=RIGHT.replace("500", "5000"), **overruling)
        page = text_of(firm, "counsel", "lesson", lesson.pk)
        assert ("do not bear out" in page, "5000万元" in page, Example.objects.exists()) == (True, True, False)


def test_a_lawyer_may_vouch_for_an_answer_that_is_only_in_doubt_once_they_have_seen_why(firm, lesson):
    doubtful = "这笔借款用于购置冷链车辆。"
    approve(firm, lesson, right=doubtful, overrules=1)
    assert ("cannot prove" in text_of(firm, "counsel", "lesson", lesson.pk), Example.objects.exists()) == (True, False)
    approve(firm, lesson, right=doubtful, overrules=1)
    assert Example.objects.get().right == doubtful


def test_a_mended_answer_that_still_drops_its_condition_is_not_filled_in(firm):
    snapshot = firm.api.seal(sale="买卖合同\n第一条 买方逾期付款超过三十日的，应当向卖方支付违约金20万元。")
    reject(firm, snapshot, "买方应当向卖方支付违约金30万元。")
    work()
    assert Lesson.objects.get().right == ""


def test_an_item_too_long_for_a_prompt_is_refused_and_not_cut(firm, lesson):
    assert "Shorten it" in approve(firm, lesson, reason="因" * 3500).text
