"""Scripted models that sit the prover's exam."""

from grounding.proving.exam import items
from tests.support.llm import KEY, Completion, proof, proves

KINDS = {item.submission.question: item.kind for item in items()}
STEPS = [
    "14 × 450元 × 3个月 = 18,900元",
    "120元 × 16 = 1,920元",
    "£4.20 × (1 + 4%) = £4.37",
    "3 March 2027 + 21 days = 24 March 2027",
]


def question_of(ask):
    return ask.prompt.partition("## Question\n> ")[2].partition("\n")[0]


def agreeable(ask):
    """Cites every line, and finds nothing wrong."""
    searched = ["保证金"] if "保证金" in ask.prompt else []
    return proves(proof("", basis="applied", steps=STEPS, searched=searched))(ask)


def capable(ask, fooled_by=()):
    kind = KINDS[question_of(ask)]
    return agreeable(ask) if kind in ("right", *fooled_by) else proves(proof(problem="Wrong."))(ask)


def serve_as_chatbot_and_prover(server, chat, prove):
    """`chat` answers a question in words. `prove` replies to each request of the prover's after the exam.

    Returns the settings that name the server.
    """

    def in_words(body):
        return None if "response_format" in body else Completion(chat(body["messages"][-1]["content"]))

    # The one hook that sees a request which has no schema.
    server.refuses = in_words
    server.reply = lambda ask: capable(ask) if question_of(ask) in KINDS else prove(ask)
    server.context = 32768
    return {"HCP_LLM_URL": server.url, "HCP_LLM_KEY": KEY}
