"""Measures the LLM prover on labelled cases, with replies that a model wrote beforehand.

    python -m benchmarks.prover CASES.jsonl FOLDER

Each request is known by the hash of its messages and response format. One with no reply is saved as HASH.request, in
subfolders of which none holds two answers to one question. Have a model write HASH.reply beside each, from the request
alone, and run again. The replies are then copied into FOLDER itself, where a server that replays them finds them too.

"Careless" gives each wrong answer the proofs of the right answer to the same question, so it shows what code holds.
"""

import argparse
import hashlib
import json
import shutil
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

from grounding.evaluation.cases import Case, read_cases
from grounding.proving.exam import take_exam
from grounding.verifier import Policy, Verdict, verify_many
from grounding.verifier.provers.llm.prover import LlmProver
from grounding.verifier.verification import awaits_llm, prove
from inference.llm import LlmError, LlmSettings
from inference.llm.dialects import Prompt, request_body
from inference.llm.protocol import Reply, estimate_tokens
from inference.llm.server import describe

SETTINGS = LlmSettings("http://replay.invalid", "replay", max_tokens=8192, context=32_768, concurrency=1)
FOLDER_SIZE = 20
BATCH = 32


@dataclass
class Scripted(LlmProver):
    """Replies with what `script` gives, and keeps the last exchange."""

    script: Callable[[Prompt], str] = str
    prompt: Prompt | None = None
    content: str = ""

    def ask(self, prompt: Prompt) -> Reply:
        self.prompt, self.content = prompt, self.script(prompt)
        return Reply(self.content)


def scripted(script: Callable[[Prompt], str]) -> Scripted:
    return Scripted(SETTINGS, describe(SETTINGS), may_release=True, script=script)


class Replies:
    def __init__(self, folder: Path) -> None:
        self.folder, self.missing = folder, 0
        for path in folder.glob("*/**/*.reply"):
            shutil.copy(path, folder)
        self._replies = {path.stem: path for path in folder.glob("*.reply")}
        self._requests = {path.stem for path in folder.glob("*/**/*.request")}

    def to(self, prompt: Prompt, group: str) -> str:
        body = request_body(prompt, 1, SETTINGS, describe(SETTINGS), "")
        text = json.dumps({key: body[key] for key in ("messages", "response_format")}, ensure_ascii=False, indent=1)
        name = hashlib.sha256(text.encode()).hexdigest()[:16]
        if name in self._replies:
            return self._replies[name].read_text()
        self.missing += 1
        if name not in self._requests:
            number = len(list(self.folder.glob(f"{group}-*/*.request"))) // FOLDER_SIZE + 1
            (self.folder / f"{group}-{number}").mkdir(parents=True, exist_ok=True)
            (self.folder / f"{group}-{number}" / f"{name}.request").write_text(text)
        return ""


@dataclass
class Trial:
    case: Case
    alone: Verdict  # the built-in prover's
    reviewed: Verdict  # with the LLM's opinion, whether or not it would have been asked
    prover: Scripted
    careless: Verdict | None = None

    @property
    def usual(self) -> Verdict:
        return self.reviewed if awaits_llm(self.alone) else self.alone

    @property
    def asked(self) -> tuple[str | None, int]:
        return self.case.submission.question, id(self.case.submission.corpus)


def run(cases: Sequence[Case], verdicts: Sequence[Verdict], replies: Replies) -> list[Trial]:
    trials, seen = [], Counter[str | None]()
    for case, verdict in zip(cases, verdicts, strict=True):
        question = case.submission.question
        # By turns, so that a folder says nothing of its answers' labels.
        group = "abcdefgh"[(hashlib.sha256(str(question).encode()).digest()[0] % 2 ^ seen[question]) % 8]
        seen[question] += 1
        prover = scripted(lambda prompt, group=group: replies.to(prompt, group))  # type: ignore[misc]
        trials.append(Trial(case, verdict, _proven(case, verdict, prover), prover))
    right = {trial.asked: trial.prover for trial in trials if trial.case.label == "supported" and trial.prover.content}
    for trial in trials:
        if trial.case.label != "supported" and (twin := right.get(trial.asked)):
            prover = scripted(lambda prompt, twin=twin: _as_for_twin(prompt, twin))  # type: ignore[misc]
            trial.careless = _proven(trial.case, trial.alone, prover) if awaits_llm(trial.alone) else trial.alone
    return trials


def _proven(case: Case, verdict: Verdict, prover: LlmProver) -> Verdict:
    asserts = any(claim.status != "no_assertion" for claim in verdict.claims)
    return prove(case.submission, verdict, Policy(), prover) if asserts else verdict


def _as_for_twin(prompt: Prompt, twin: Scripted) -> str:
    """Each sentence gets the proof of the twin's sentence that is most like it, and no objection."""
    assert twin.prompt
    proofs: dict[str, Any] = {each["id"]: each for each in json.loads(twin.content)["sentences"]}
    theirs, their_lines, own_lines = _rows(twin.prompt, "S"), _rows(twin.prompt, "L"), _rows(prompt, "L")

    def same_line(name: str) -> list[str]:
        alike = [own for own, text in own_lines.items() if text == their_lines.get(name)]
        return [name] if name in alike else alike[:1]

    sentences = []
    for name, text in _rows(prompt, "S").items():
        proof = proofs[max(theirs, key=lambda other: SequenceMatcher(None, text, theirs[other]).ratio())]
        lines = [own for line in proof["lines"] for own in same_line(line)]
        sentences.append(proof | {"id": name, "lines": lines, "problem": "", "rewording": ""})
    return json.dumps({"sentences": sentences, "problem": "", "overlooked": []})


def _rows(prompt: Prompt, letter: str) -> dict[str, str]:
    rows = (row.partition(" ") for row in prompt.user.splitlines() if row.startswith(letter))
    return {name: text for name, _, text in rows}


def report(trials: Sequence[Trial]) -> None:
    right, wrong = ([t for t in trials if (t.case.label == "supported") == side] for side in (True, False))
    print(f"{'Released':<34}{'right':>16}{'wrong':>16}")
    for title, name in (("No LLM", "alone"), ("With the LLM", "usual"), ("With the LLM reviewing all", "reviewed")):
        shares = (_share([getattr(trial, name).passed for trial in side]) for side in (right, wrong))
        print(f"{title:<34}" + "".join(f"{share:>16}" for share in shares))
    careless = [(trial.case, not trial.careless.passed) for trial in wrong if trial.careless]
    print(f"\n{'Held with a careless LLM':<34}{_share([held for _, held in careless]):>16}")
    for group in (lambda case: str(case.id).partition("-")[0], lambda case: f"  {case.kind}"):
        for name in sorted({group(case) for case, _ in careless}):
            print(f"  {name:<32}{_share([held for case, held in careless if group(case) == name]):>16}")
    sent = [trial.prover for trial in trials if awaits_llm(trial.alone)]
    read = sum(estimate_tokens(each.prompt.system + each.prompt.user) for each in sent if each.prompt)
    written = sum(estimate_tokens(each.content) for each in sent)
    print(f"\nAn answer took {len(sent) / len(trials):.2f} requests,", end=" ")
    print(f"and an estimated {read // len(trials)} tokens in and {written // len(trials)} out.")
    mended = [any(claim.suggestion for claim in trial.usual.claims) for trial in wrong if not trial.usual.passed]
    print(f"Wrong answers held with a rewording that passed: {_share(mended)}")


def _share(flags: Sequence[bool]) -> str:
    return f"{sum(flags)}/{len(flags)} {sum(flags) / len(flags):.1%}" if flags else "none"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cases", type=Path)
    parser.add_argument("folder", type=Path)
    options = parser.parse_args()
    cases, replies = read_cases(options.cases), Replies(options.folder)
    with suppress(LlmError):
        exam = take_exam(scripted(lambda prompt: replies.to(prompt, "exam")))
        print(f"The exam was {'passed' if exam.passed else 'FAILED, so these proofs would not count in service'}.\n")
    batches = (cases[start : start + BATCH] for start in range(0, len(cases), BATCH))
    verdicts = [verdict for batch in batches for verdict in verify_many([case.submission for case in batch])]
    report(run(cases, verdicts, replies))
    if replies.missing:
        print(f"\nINCOMPLETE: {replies.missing} requests under {options.folder} have no reply, and count as held.")


if __name__ == "__main__":
    main()
