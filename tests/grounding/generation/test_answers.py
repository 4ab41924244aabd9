import json

import pytest

from grounding.generation.models import Example, Generation
from grounding.models import Run
from grounding.policies import save_policy
from grounding.runs.outcomes import confirm_no_evidence
from grounding.verifier import Policy
from tests.support.cast import LOAN, RIGHT, WRONG, work
from tests.support.llm import NOT_FOUND

HOW_MUCH = "借款金额是多少？"
ONE_SIDED = "服务合同\n甲方：青岚资本有限公司\n乙方：远舟物流有限公司\n" + "".join(
    f"第{number}条 甲方有权调整第{number}项服务，甲方的决定自甲方通知之日生效。\n" for number in range(1, 43)
)
OTHER_SIDE = "补充协议\n" + "".join(
    f"第{number}条 乙方有权拒绝第{number}项调整，乙方应当书面说明。\n" for number in range(1, 21)
)


def rules(run):
    return [finding["rule"] for finding in run["findings"]]


def test_a_proven_answer_is_released_with_exact_citations_and_true_counts(llm, snapshot, ask):
    llm.answers(RIGHT, "十二个月", "借款人民币500万元")
    run = ask(snapshot, HOW_MUCH)
    assert (run["status"], run["answer"], run["quoted"]) == ("released", RIGHT, False)
    citation = run["claims"][0]["citations"][0]
    assert LOAN[citation["start"] : citation["end"]] == citation["quote"] == RIGHT
    assert {name: count for name, count in run["generation"]["counts"].items() if count} == {
        "samples": 3,
        "windows": 1,
        "requests": 3,
        "prompt_tokens": 300,
        "completion_tokens": 60,
    }
    assert (run["generation"]["model"], run["generation"]["warnings"]) == ("loopback", [])


def test_samples_go_out_with_the_default_parameters_and_a_seed_each(llm, snapshot, ask):
    ask(snapshot, HOW_MUCH)
    assert sorted(each.seed for each in llm.asks) == [1, 2, 3]
    body = llm.asks[0].body
    assert (body["temperature"], body.get("frequency_penalty"), body["logprobs"]) == (0.1, None, True)
    assert llm.asks[0].prompt.endswith(HOW_MUCH)


def test_a_held_answer_appears_in_no_reply_but_members_see_the_trace(llm, firm, snapshot, ask):
    llm.answers(WRONG, "借款人民币500万元")
    run = ask(snapshot, HOW_MUCH)
    assert (run["status"], run["answer"], run["claims"], run["findings"]) == ("pending_review", None, [], [])
    assert "500元" not in json.dumps(firm.api.get("runs/").json(), ensure_ascii=False)
    page = firm.login("counsel").get(firm.url("run-prompts", run["id"])).content.decode()
    assert WRONG in page and HOW_MUCH in page


@pytest.mark.parametrize(
    "quote",
    [
        {"line": "L1", "quote": "甲方向乙方提供无息借款"},
        {"line": "L999", "quote": "借款人民币500万元"},
        {"line": "L1", "quote": "。"},
    ],
)
def test_a_right_answer_with_a_bad_quote_is_held(llm, snapshot, ask, quote):
    llm.says(answer={"quotes": [quote], "text": RIGHT, "status": "found"})
    run = ask(snapshot, HOW_MUCH)
    assert (run["status"], rules(run)) == ("pending_review", ["bad_quote"])
    assert run["generation"]["counts"]["quotes_dropped"] == 3


@pytest.mark.parametrize("dissent", [WRONG, "甲方不向乙方提供借款人民币500万元。", None])
def test_one_dissenting_sample_holds_a_right_answer(llm, snapshot, ask, dissent):
    def reply(asked):
        text = dissent if asked.seed == 2 else RIGHT
        return asked.fill(answer=asked.quoting("500万元", text=text) if text else NOT_FOUND)

    llm.reply = reply
    run = ask(snapshot, HOW_MUCH)
    assert (run["status"], rules(run)) == ("pending_review", ["disagreement"])
    assert Run.objects.get().draft["answer"] == RIGHT


def test_samples_that_differ_only_in_wording_agree(llm, snapshot, ask):
    llm.reply = lambda asked: asked.fill(
        answer=asked.quoting("500万元", text="借款为500万元。" if asked.seed == 2 else RIGHT)
    )
    assert ask(snapshot, HOW_MUCH)["answer"] == RIGHT


def test_finding_nothing_waits_at_l1_and_then_becomes_no_evidence(llm, firm, snapshot, ask):
    run = ask(snapshot, "借款的利率是多少？")
    assert (run["status"], rules(run), run["review"]["level"]) == ("pending_review", ["no_evidence"], "L1")
    stored = Run.objects.get()
    assert stored.verdict.detail.passages
    confirm_no_evidence(stored, actor=firm.users["assistant"])
    run = firm.api.get(f"runs/{run['id']}/").json()
    assert (run["status"], run["answer"]) == ("no_evidence", None)


def test_a_run_is_unfinished_until_its_draft_has_been_verified(llm, firm, snapshot):
    from grounding.generation.work import generate

    run_id = firm.api.post("answers/", {"snapshot": snapshot, "question": HOW_MUCH}).json()["id"]
    assert (Generation.queue, Run.queue) == ("generation", "models")
    assert not Run.objects.get().is_finished
    generate(run_id)
    generate(run_id)
    assert len(llm.asks) == 3
    assert Generation.objects.get().is_finished and not Run.objects.get().is_finished
    work()
    assert Run.objects.get().is_finished


def test_with_no_llm_the_best_provision_is_released_as_a_marked_quotation(snapshot, ask):
    run = ask(snapshot, "乙方逾期还款要支付多少违约金？")
    assert (run["status"], run["quoted"], run["generation"]["model"]) == ("released", True, None)
    assert "乙方逾期还款的，应当向甲方支付违约金20万元。”" in run["answer"]


def test_with_no_llm_and_nothing_relevant_there_is_no_evidence(snapshot, ask):
    run = ask(snapshot, "宠物狗咬伤邻居怎么办？")
    assert (run["status"], rules(run), run["answer"]) == ("pending_review", ["no_evidence"], None)


def test_lopsided_evidence_is_refused_before_generating_and_says_what_to_add(llm, firm, ask):
    run = ask(firm.api.seal(terms=ONE_SIDED), "甲方有权调整服务吗？")
    assert (run["status"], run["error"]["code"], llm.hits) == ("failed", "lopsided_evidence", 0)
    assert "甲方 is named 128 times and 乙方 only 2" in run["error"]["message"]
    assert "Add the documents" in run["error"]["message"]


def test_the_other_sides_document_or_the_policy_lifts_that_refusal(llm, firm, ask):
    assert ask(firm.api.seal(terms=ONE_SIDED, annex=OTHER_SIDE), "甲方有权调整服务吗？")["error"] is None
    save_policy(firm.project, Policy(lopsided_ratio=100), actor=None)
    assert ask(firm.api.seal(terms=ONE_SIDED), "甲方有权调整服务吗？")["error"] is None


def test_a_preview_calls_no_model_and_is_the_prompt_that_is_then_sent_and_stored(llm, firm, snapshot, ask):
    preview = firm.api.post("answers/preview/", {"snapshot": snapshot, "question": HOW_MUCH}).json()
    assert (llm.hits, Run.objects.count()) == (0, 0)
    ask(snapshot, HOW_MUCH)
    [prompt] = preview["prompts"]
    assert prompt["messages"] == llm.asks[0].body["messages"]
    assert Generation.objects.get().exchanges.get().user == llm.asks[0].prompt


def test_similar_examples_join_the_prompt_but_cannot_be_quoted_or_previewed_by_an_app(
    llm, firm, stranger, snapshot, ask
):
    lesson = {"evidence": "[L1] 借款为七百万元", "wrong": "七百元", "right": "七百万元", "reason": "漏了单位"}
    similar = Example.objects.create(project=firm.project, question="借款金额为多少", **lesson)
    Example.objects.create(project=firm.project, question="谁负责维修屋顶", **lesson)
    Example.objects.create(project=stranger.project, question=HOW_MUCH, **lesson)
    llm.says(answer={"quotes": [{"line": "L1", "quote": "借款为七百万元"}], "text": "七百万元", "status": "found"})
    run = ask(snapshot, HOW_MUCH)
    assert llm.asks[0].prompt.count("漏了单位") == 1
    assert "七百" not in "".join(llm.asks[0].lines.values())
    assert (Generation.objects.get().examples, rules(run)) == ([similar.pk], ["bad_quote"])
    preview = firm.api.post("answers/preview/", {"snapshot": snapshot, "question": HOW_MUCH})
    assert "七百" not in preview.content.decode()


def test_an_exercise_is_answered_from_its_own_evidence(llm, db):
    from grounding.generation.exercises import put_exercise

    llm.answers("三年。", "三年")
    assert put_exercise("租期多久？", "第一条 租期三年。") == "三年。"
    assert put_exercise("租期多久？", "第一条 租金面议。") == ""
    assert len(llm.asks) == 2


@pytest.mark.parametrize(
    ("change", "status", "code"),
    [
        ({"question": " "}, 400, "invalid"),
        ({"snapshot": "latest"}, 400, "latest_refused"),
        ({"documents": ["00000000-0000-0000-0000-000000000000"]}, 404, "document_not_found"),
    ],
)
@pytest.mark.parametrize("path", ["answers/", "answers/preview/"])
def test_a_bad_request_is_refused(firm, snapshot, path, change, status, code):
    response = firm.api.post(path, {"snapshot": snapshot, "question": HOW_MUCH} | change)
    assert (response.status_code, response.json()["code"]) == (status, code)


def test_a_held_answers_provisional_text_has_only_its_proven_claims(llm, snapshot, ask):
    llm.answers(RIGHT + "乙方逾期还款的，应当向甲方支付违约金77万元。", "借款人民币500万元")
    run = ask(snapshot, HOW_MUCH)
    assert (run["status"], run["provisional"]) == ("pending_review", RIGHT + "〔待法务确认〕")
    assert "77万" not in json.dumps(run, ensure_ascii=False)
