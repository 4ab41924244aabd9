import threading
from concurrent.futures import ThreadPoolExecutor

from benchmarks.stack import Stack
from tests.grounding.proving.scripted import serve_as_chatbot_and_prover
from tests.support.llm import LoopbackLlm, proof, proves

AT_ONCE = 32
# Only an LLM can prove this.
ANSWER = "肥水均沾，摊下来每家落袋62.5万元。"
SOUND = proves(proof("伍佰万元", basis="calculated", steps=["500万元 ÷ 8 = 62.5万元"]))


def test_thirty_two_chats_wait_for_the_llm_and_then_for_its_proofs_which_share_a_prefix(tmp_path):
    together, prompts = threading.Barrier(AT_ONCE, timeout=100), []

    def chat(question):
        together.wait()
        return ANSWER

    def prove(ask):
        # The demo's own answers come this way too.
        if ANSWER in ask.prompt:
            prompts.append(ask.prompt)
            together.wait()
        return SOUND(ask)

    with LoopbackLlm() as llm:
        environment = serve_as_chatbot_and_prover(llm, chat, prove)
        with Stack(tmp_path / "home", environment=environment) as stack, ThreadPoolExecutor(AT_ONCE) as users:

            def ask(number):
                question = f"远舟的借款金额平均分给八个车队，每队多少？{'请核对。' * number}"
                messages = [{"role": "user", "content": question}]
                return stack.post("chat/completions", model=stack.demo["snapshot"], messages=messages)["hcp"]

            runs = list(users.map(ask, range(AT_ONCE)))
    assert [(run["status"], run["claims"][0]["proved_by"]) for run in runs] == [("released", "llm")] * AT_ONCE
    assert len(set(prompts)) == AT_ONCE
    [documents] = {prompt.partition("## Question")[0] for prompt in prompts}
    assert "借款期限为十八个月" in documents
