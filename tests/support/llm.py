"""A loopback server that speaks vLLM's side of the OpenAI protocol, and misbehaves as a test tells it to."""

import contextlib
import json
import re
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import chain, repeat

KEY = "loopback-key"
NOT_FOUND = {"quotes": [], "status": "not_found"}


class Ask:
    """One chat request, as a model would take it in."""

    def __init__(self, body):
        self.body = body
        self.seed = body.get("seed")
        self.prompt = body["messages"][-1]["content"]
        self.lines = dict(re.findall(r"^\[(L\d+)\] (.*)$", self.prompt, re.MULTILINE))
        given = body.get("response_format", {}).get("json_schema")
        self.fields = (given["schema"] if given else json.loads(self.prompt.rpartition("schema: ")[2]))["properties"]

    def quoting(self, *words, status="found", **more):
        """A field that quotes those of `words` that this request's lines hold."""
        quotes = [
            {"line": line, "quote": each}
            for each in words
            for line in [line for line, text in self.lines.items() if each in text][:1]
        ]
        return {"quotes": quotes, "status": status, **more} if quotes else NOT_FOUND

    def fill(self, **given):
        """A reply with every field asked for. A string is quoted from its line, and a field left out is not found."""
        said = {name: self.quoting(each) if isinstance(each, str) else each for name, each in given.items()}
        return Completion(json.dumps({name: said.get(name, NOT_FOUND) for name in self.fields}, ensure_ascii=False))


@dataclass
class Completion:
    content: str | None
    finish_reason: str = "stop"
    message: dict = field(default_factory=dict)
    usage: dict = field(default_factory=dict)
    doubted: str = ""  # words that get a low log-probability

    def body(self):
        content = self.content or ""
        low = range(start := content.find(self.doubted), start + len(self.doubted)) if self.doubted in content else ()
        tokens = [
            {"token": each, "bytes": list(each.encode()), "logprob": -3.0 if at in low else -0.01}
            for at, each in enumerate(content)
        ]
        tokens.append({"token": "<|im_end|>", "bytes": list(b"<|im_end|>"), "logprob": 0.0})
        message = {"role": "assistant", "content": self.content, **self.message}
        return {
            "choices": [{"message": message, "finish_reason": self.finish_reason, "logprobs": {"content": tokens}}],
            "usage": {"prompt_tokens": 100, "completion_tokens": 20, **self.usage},
        }


@dataclass
class Raw:
    status: int = 200
    content: bytes = b""
    headers: dict = field(default_factory=dict)
    drips: bool = False  # sends a space at a time, for ever
    hangs_up: bool = False


def error(status, message, **headers):
    body = {"error": {"message": message, "type": "BadRequestError", "param": None, "code": status}}
    return Raw(status, json.dumps(body).encode(), headers)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        model = {"id": "loopback", "owned_by": self.server.kind, "max_model_len": self.server.context}
        self._send({"object": "list", "data": [model]})

    def do_POST(self):
        server, body = self.server, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path == "/tokenize":
            self._send({"tokens": list(range(len(body["prompt"].split())))})
        elif refusal := server.refuses(body):
            self._send(refusal)
        elif "probe" in (ask := Ask(body)).fields:
            word = ask.fields["probe"]["enum"][0]
            self._send(Completion(json.dumps({"probe": word}) if server.enforces_schemas else "Hello!"))
        else:
            server.asks.append(ask)
            self._send(server.reply(ask))

    def _send(self, reply):
        self.server.hits += 1
        if self.path.startswith("/v1") and self.headers["Authorization"] != f"Bearer {KEY}":
            reply = Raw(401, b'{"error": "Unauthorized"}')
        if not isinstance(reply, Raw):
            reply = Raw(200, json.dumps(reply.body() if isinstance(reply, Completion) else reply).encode())
        if reply.hangs_up:
            return
        with contextlib.suppress(ConnectionError):
            self.send_response(reply.status)
            for name, value in reply.headers.items():
                self.send_header(name.replace("_", "-"), value)
            self.end_headers()
            self.wfile.write(reply.content)
            while reply.drips and not self.server.stopped.wait(0.05):
                self.wfile.write(b" ")

    def log_message(self, *arguments):
        pass


class LoopbackLlm(ThreadingHTTPServer):
    """Set `reply` to a function from an Ask to a Completion or a Raw. It finds nothing until then."""

    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.reply = Ask.fill
        self.refuses = lambda body: None
        self.kind, self.context, self.enforces_schemas = "vllm", 8192, True
        self.asks, self.hits = [], 0
        self.stopped = threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.environment = {"HCP_LLM_URL": self.url, "HCP_LLM_KEY": KEY, "HCP_PROVER_URL": "off"}
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def says(self, **given):
        self.reply = lambda ask: ask.fill(**given)

    def answers(self, text, *words):
        self.reply = lambda ask: ask.fill(answer=ask.quoting(*words, text=text))

    def __exit__(self, *exception):
        self.stopped.set()
        self.shutdown()
        self.server_close()


def proof(*words, basis="source", steps=(), searched=(), problem="", rewording=""):
    """One sentence's proof. It cites each line that holds any of `words`."""
    fields = {"steps": steps, "searched": searched, "basis": basis, "problem": problem, "rewording": rewording}
    return {"lines": words, **fields}


def proves(*proofs, problem="", overlooked=()):
    """A prover's reply, with these proofs for the answer's sentences. The last one serves for any that are left."""

    def reply(ask):
        lines, sentences = (dict(re.findall(rf"^({each}\d+) (.*)$", ask.prompt, re.MULTILINE)) for each in "LS")

        def holding(words):
            return [name for name, text in lines.items() if any(each in text for each in words)]

        given = zip(sentences, chain(proofs, repeat(proofs[-1])), strict=False)
        entries = [each | {"id": name, "lines": holding(each["lines"])} for name, each in given]
        return Completion(json.dumps({"sentences": entries, "problem": problem, "overlooked": holding(overlooked)}))

    return reply


def admitted(server, monkeypatch):
    """Names the server as the prover, with a result of the exam on file as if it had passed."""
    from grounding.proving import admission
    from grounding.verifier.provers.llm.prover import LlmProver, prover_settings

    monkeypatch.setenv("HCP_PROVER_URL", server.url)
    monkeypatch.setenv("HCP_PROVER_KEY", KEY)
    with monkeypatch.context() as patch:
        patch.setattr("grounding.proving.exam.items", list)
        admission.admit(LlmProver.connect(prover_settings()))
