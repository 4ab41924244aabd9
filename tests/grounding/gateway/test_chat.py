import json
import threading

import httpx
import openai
import pytest
from django.db import connection

from accounts.keys import create_key
from grounding.models import Run
from tests.support.cast import LOAN, RIGHT, WRONG, work
from tests.support.desk import release
from tests.support.incidents import reject_run
from tests.support.tampering import assert_audit_passes

QUESTION = "借款金额是多少？"
WRONG_PENALTY = "乙方逾期还款的，应当向甲方支付违约金30万元。"
AMENDMENT = f"""借款合同补充协议
甲方（出借人）：青岚资本有限公司
乙方（借款人）：远舟物流有限公司
第一条 原合同第三条修改为：“{WRONG_PENALTY}”
"""


def user(content):
    return {"role": "user", "content": content}


def text_of(completion):
    return completion.choices[0].message.content


@pytest.fixture
def client(url, firm):
    with openai.OpenAI(base_url=f"{url}/api/v1", api_key=firm.api.secret) as client:
        yield client


@pytest.fixture
def chat(firm, snapshot):
    """Asks with no live server, and returns the response that a later look at the completion gets."""

    def ask(*messages, **body):
        body = {"model": snapshot, "messages": messages or [user(QUESTION)], **body}
        started = firm.api.post("chat/completions", body, Prefer="wait=0")
        assert started.status_code == 200, started.json()
        work()
        return firm.api.get(f"chat/completions/{started.json()['id']}")

    return ask


def content_of(response):
    return response.json()["choices"][0]["message"]["content"]


def test_the_llm_gets_the_conversation_and_its_proven_answer_comes_back_cited(client, llm, firm, snapshot):
    context = "你是合同助手。检索结果：" + "无关的资料。" * 500
    messages = [
        {"role": "developer", "content": context},
        user("我们是乙方。"),
        {"role": "assistant", "content": "好的。\n\n---\n\n**依据**（快照 X）\n\n1. 旧的引文"},
        {"role": "tool", "tool_call_id": "1", "content": "晴"},
        user([{"type": "text", "text": QUESTION}, {"type": "image_url", "image_url": {"url": "data:,"}}]),
    ]
    options = {"temperature": 1.5, "max_tokens": 5, "user": "u1", "stream": None, "metadata": {"chat": "c-1"}}
    completion = client.chat.completions.create(model=snapshot, messages=messages, **options)
    answer, sources = text_of(completion).split("\n\n---\n\n")
    assert (answer, completion.model, completion.usage.total_tokens) == (RIGHT, snapshot, 120)
    assert all(words in sources for words in (snapshot, "loan.txt 第一条", "500万元"))
    [run] = firm.api.get("runs/", **{"metadata[chat]": "c-1"}).json()["results"]
    assert completion.hcp == run | {"status_label": "已放行"}
    [asked] = llm.asked
    system, *turns = asked["messages"]
    assert (system["content"].startswith(context), RIGHT in system["content"]) == (True, True)
    assert turns == [user("我们是乙方。"), {"role": "assistant", "content": "好的。"}, user(QUESTION)]
    assert "response_format" not in asked
    assert_audit_passes()


def test_a_held_answer_gives_its_proven_part_and_later_its_outcome(client, llm, firm, snapshot):
    llm.says = f"{RIGHT}\n\n{WRONG_PENALTY}"
    messages = [{"role": "system", "content": f"合同原文：{WRONG_PENALTY}"}, user("请介绍这份借款合同的金额和违约金。")]
    held = client.chat.completions.create(model=snapshot, messages=messages)
    lookup = f"查询 {held.hcp['id']}"
    assert all(words in text_of(held) for words in ("**待法务确认**", "违约金20万元", lookup))
    assert (held.hcp["provisional"] or "") in text_of(held)
    assert "30万" not in held.model_dump_json()
    corrected = llm.says.replace("30万", "20万")
    release(firm, held.hcp, corrected)
    later = client.chat.completions.create(model=snapshot, messages=[user(lookup)])
    assert (text_of(later).startswith(corrected), "已由法务确认" in text_of(later)) == (True, True)
    assert text_of(client.chat.completions.retrieve(held.id)) == text_of(later)
    assert Run.objects.count() == 1


def test_a_stream_stays_alive_and_says_nothing_before_the_verdict(client, llm, snapshot, monkeypatch):
    monkeypatch.setattr("grounding.gateway.chat.completions.KEEP_ALIVE_SECONDS", 0.02)
    may_answer = threading.Event()
    llm.says = lambda: may_answer.wait(60) and f"<think>也许是七百万</think>{RIGHT}"
    options = {"stream": True, "stream_options": {"include_usage": True}}
    stream = client.chat.completions.create(model=snapshot, messages=[user(QUESTION)], **options)
    assert [next(stream).choices[0].delta.content for _ in range(4)] == [""] * 4
    may_answer.set()
    *chunks, last, usage = stream
    said = "".join(chunk.choices[0].delta.content for chunk in chunks)
    assert (said.startswith(RIGHT), said) == (True, text_of(client.chat.completions.retrieve(last.id)))
    assert (last.choices[0].finish_reason, last.hcp["status"], usage.usage.total_tokens) == ("stop", "released", 120)


@pytest.mark.parametrize("stream", [False, True])
def test_a_waiting_chat_outlives_its_connection_to_the_database(client, llm, snapshot, monkeypatch, stream):
    def cut_off(run, seconds):
        monkeypatch.delattr(Run, "sleep_until_finished")
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_terminate_backend(pg_backend_pid()), pg_sleep(30)")

    monkeypatch.setattr(Run, "sleep_until_finished", cut_off, raising=False)
    reply = client.chat.completions.create(model=snapshot, messages=[user(QUESTION)], stream=stream)
    said = "".join(chunk.choices[0].delta.content or "" for chunk in reply) if stream else text_of(reply)
    assert (said.startswith(RIGHT), Run.objects.count()) == (True, 1)


def test_a_stream_never_carries_a_held_word(url, llm, firm, snapshot):
    llm.says = WRONG
    headers = {"Authorization": f"Bearer {firm.api.secret}", "Accept": "text/event-stream"}
    body = {"model": snapshot, "messages": [user(QUESTION)], "stream": True}
    response = httpx.post(f"{url}/api/v1/chat/completions/", json=body, headers=headers, timeout=120)
    assert response.headers["Content-Type"].startswith("text/event-stream")
    assert ("500元" in response.text, "待法务确认" in response.text) == (False, True)
    assert response.text.endswith("data: [DONE]\n\n")


def test_a_failing_llm_is_an_error_that_the_client_does_not_repeat(client, llm, snapshot):
    llm.says = (401, {}, "bad key")
    with pytest.raises(openai.InternalServerError) as refused:
        client.chat.completions.create(model=snapshot, messages=[user(QUESTION)])
    assert (refused.value.status_code, refused.value.code, Run.objects.count()) == (502, "llm_unauthorized", 1)
    with pytest.raises(openai.APIError, match="HCP_LLM_KEY"):
        list(client.chat.completions.create(model=snapshot, messages=[user(QUESTION)], stream=True))
    assert [model.id for model in client.models.list()] == [snapshot]


@pytest.mark.parametrize(
    ("said", "status", "code"),
    [
        ("<think>嗯</think>", 502, "llm_silent"),
        ("甲\0", 502, "llm_unusable"),
        ((400, {}, "maximum context length"), 400, "llm_overflow"),
    ],
)
def test_an_unusable_reply_fails_the_run_and_a_retry_is_a_chat_again(chat, llm, firm, said, status, code):
    llm.says = said
    response = chat()
    assert (response.status_code, response.json()["error"]["code"]) == (status, code)
    llm.says = RIGHT
    retry = firm.api.post(f"runs/{Run.objects.get().pk}/retry/", {}).json()
    work()
    assert firm.api.get(f"runs/{retry['id']}/").json()["answer"] == RIGHT


def test_the_llm_is_told_what_was_amended(chat, llm, firm):
    llm.says = WRONG_PENALTY
    response = chat(user("违约金是多少？"), model=firm.api.seal(loan=LOAN, amendment=AMENDMENT))
    system = llm.asked[0]["messages"][0]["content"]
    assert system.index("20万元") < system.index("已被变更") < system.index("30万元")
    assert response.json()["hcp"]["answer"] == WRONG_PENALTY


def test_a_long_history_loses_its_oldest_turns(chat, llm):
    history = [
        {"role": role, "content": f"{number} " + "好" * 600} for number in range(80) for role in ("user", "assistant")
    ]
    assert chat(*history, user(QUESTION)).status_code == 200
    kept, (_system, *sent, _question) = Run.objects.get().messages, llm.asked[0]["messages"]
    assert 0 < len(sent) < len(kept) < len(history)
    assert (kept, sent, sent[0]["role"]) == (history[-len(kept) :], history[-len(sent) :], "user")


def test_with_no_llm_it_quotes_and_a_file_name_stays_text(chat, firm):
    response = chat(model=firm.api.seal(**{"![x](y)": LOAN}))
    assert (response.json()["hcp"]["quoted"], content_of(response).count(RIGHT)) == (True, 1)
    assert r"!\[x\](y).txt" in content_of(response).split("---")[-1]


def test_a_rejected_or_shadowed_answer_is_not_shown(chat, llm, firm):
    assert content_of(chat(shadow=True)).startswith("**影子模式")
    llm.says = WRONG
    held = chat(user("How much is the loan?")).json()
    assert held["choices"][0]["message"]["content"].startswith("**Awaiting legal review**")
    reject_run(firm, held["hcp"])
    rejected = chat(user(f"status {held['hcp']['id']}"))
    assert ("found the answer wrong" in content_of(rejected), "500元" in rejected.content.decode()) == (True, False)


def test_before_the_verdict_it_says_how_to_ask_again_and_a_repeat_starts_nothing(firm, stranger, snapshot):
    body = {"model": snapshot, "messages": [user(QUESTION)]}
    headers = {"Prefer": "wait=0", "Idempotency-Key": "message-1"}
    first, second = (firm.api.post("chat/completions", body, **headers) for _ in range(2))
    run = Run.objects.get()
    assert (first.json()["id"], f"查询 {run.pk}" in content_of(first)) == (second.json()["id"], True)
    assert stranger.api.get(f"chat/completions/{first.json()['id']}").status_code == 404
    assert stranger.api.post("chat/completions", body | {"messages": [user(f"查询 {run.pk}")]}).status_code == 404


def test_bad_requests_get_errors_in_the_protocols_shape(firm, snapshot):
    good = {"model": snapshot, "messages": [user(QUESTION)]}
    cases = [
        ({"model": "gpt-5"}, 404, "snapshot_not_found"),
        ({"model": "latest"}, 400, "latest_refused"),
        ({"messages": []}, 400, "invalid"),
        ({"messages": "hello"}, 400, "invalid"),
        ({"messages": [None]}, 400, "invalid"),
        ({"messages": [user(7)]}, 400, "invalid"),
        ({"messages": [user("甲\0")]}, 400, "invalid"),
        ({"messages": [user([{"type": "image_url"}])]}, 400, "invalid"),
        ({"messages": [user(QUESTION), {"role": "assistant", "content": RIGHT}]}, 400, "invalid"),
        ({"messages": [user("问" * 4001)], "stream": True}, 400, "context_length_exceeded"),
    ]
    for change, status, code in cases:
        response = firm.api.post("chat/completions", json.dumps(good | change))
        assert (response.status_code, response.json()["error"]["code"]) == (status, code), change
    assert firm.api.post("chat/completions", "{").json()["error"]["type"] == "invalid_request_error"
    auditor = create_key(firm.project, "Auditor", ["audit"], actor=None)[1]
    for secret, status, kind in ((auditor, 403, "permission_error"), ("hcp_none", 401, "authentication_error")):
        response = firm.api.post("chat/completions/", good, Authorization=f"Bearer {secret}")
        assert (response.status_code, response.json()["error"]["type"]) == (status, kind)
    assert not Run.objects.exists()


def test_a_greeting_gets_fixed_words_and_costs_no_run(client, llm, snapshot):
    for said, reply in [
        ("ping", "Ask about"),
        ("Hello there!", "Ask about"),
        ("你好，在吗？", "欢迎"),
        ("?", "Ask about"),
        ("好的，明白了，谢谢啦", "欢迎"),
        ("Thanks, that's very helpful!", "Ask about"),
    ]:
        completion = client.chat.completions.create(model=snapshot, messages=[user(said)])
        assert (text_of(completion).startswith(reply), completion.hcp, completion.model) == (True, None, snapshot)
        stream = client.chat.completions.create(model=snapshot, messages=[user(said)], stream=True)
        assert "".join(chunk.choices[0].delta.content or "" for chunk in stream) == text_of(completion)
    assert (Run.objects.count(), llm.asked) == (0, [])
    with pytest.raises(openai.NotFoundError):
        client.chat.completions.create(model="JSV-19990101-001", messages=[user("ping")])
    asked = client.chat.completions.create(model=snapshot, messages=[user(f"你好，{QUESTION}")])
    assert asked.hcp["question"].endswith(QUESTION)
    assert client.chat.completions.create(model=snapshot, messages=[user("好的")]).hcp["question"] == "好的"


def test_the_llm_is_shown_the_provision_that_a_follow_up_is_about(chat, llm, firm):
    others = [f"第{number}条 乙方应当在{number}天内整理第{number}号货架。" for number in range(1, 30)]
    text = "\n".join(["仓储合同", *others, "第30条 迟交钥匙的，违约金按日计算，每日二百元。"])
    chat(user("迟交钥匙的违约金怎么算？"), user("那12天呢？"), model=firm.api.seal(storage=text))
    assert "每日二百元" in llm.asked[0]["messages"][0]["content"]


def test_with_no_llm_a_turn_that_only_names_a_contract_asks_the_last_question_of_it(chat, firm):
    other = LOAN.replace("远舟物流", "栖禾食品").replace("500万", "320万")
    snapshot = firm.api.seal(first=LOAN, second=other)
    assert "请说明指哪一份" in content_of(chat(user(QUESTION), model=snapshot))
    assert "500万" in chat(user(QUESTION), user("远舟"), model=snapshot).json()["hcp"]["answer"]
    for turns in ([QUESTION, "远舟", "那栖禾呢？"], [f"远舟的{QUESTION}", "那栖禾呢？"]):
        assert "320万" in chat(*map(user, turns), model=snapshot).json()["hcp"]["answer"]
    assert chat(user(QUESTION), user("总结一下栖禾的合同"), model=snapshot).json()["hcp"]["answer"] is None


def test_the_sources_say_which_of_them_is_the_amendment(llm, firm, chat):
    amendment = AMENDMENT.partition("第一条")[0] + "第一条 原合同约定的违约金由20万元调整为30万元。"
    llm.says = WRONG_PENALTY
    reply = chat(user("逾期还款的违约金是多少？"), model=firm.api.seal(loan=LOAN, rider=amendment))
    assert content_of(reply).startswith(WRONG_PENALTY)
    assert "rider.txt 第一条 （修改）" in content_of(reply)
