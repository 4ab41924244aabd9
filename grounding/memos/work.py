"""A worker's turn at a check: read the memo, or check its next statements."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any
from uuid import UUID

import msgspec
from cachetools import LRUCache
from django.utils import timezone

from audit.hashing import canonical_sha256
from audit.log import record
from core import jobs
from core.bilingual import Bilingual
from core.caches import forget_on_purge, heed_purges
from core.changes import changing
from core.errors import RefusedError
from grounding.memos.checking.checker import check_statement
from grounding.memos.checking.statements import Memo, read_memo
from grounding.memos.checks import refer_to_review
from grounding.memos.models import Check, CheckStatus
from grounding.policies import load_policy
from grounding.runs.corpus import corpus_for
from grounding.runs.lifecycle import attempt
from ingestion.documents import standing
from ingestion.reading import UnreadableFileError

# A check shares its workers with live answers, so it goes to the back of the queue this often.
TURN_SECONDS = 0.1
_MOST_STATEMENTS_A_TURN = 30

Changes = dict[str, Any]
Failure = tuple[str, Bilingual]

_memos: LRUCache[UUID, Memo] = LRUCache(4)
forget_on_purge(_memos.clear)


def continue_check(check_id: str) -> None:
    with jobs.leased(Check, check_id) as check:
        if check is None:
            return
        step: Callable[[Check], Changes | Failure] = _read if check.status == CheckStatus.READING else _check_some
        outcome = attempt(check, partial(step, check))
        if isinstance(outcome, tuple):
            _fail(check, outcome)
        elif outcome.get("checked") == check.statements:
            _complete(check, outcome)
        elif check.put_off(timezone.now(), attempts=0, **outcome):
            check.wake_worker()


def _read(check: Check) -> Changes | Failure:
    try:
        reading = replace(read_memo(bytes(check.file), check.name), boxes=b"")
    except UnreadableFileError as error:
        return error.code, error.message
    statements = len(Memo(reading).statements)
    return {"content": msgspec.json.encode(reading), "statements": statements, "status": CheckStatus.CHECKING}


def _check_some(check: Check) -> Changes:
    heed_purges()
    memo = _memo_of(check)
    policy, report = load_policy(check.policy_id), check.report
    currency = standing.Currency(historical=check.historical)

    def lapsed(source: str, start: int, end: int) -> Bilingual | None:
        return currency.objection(check.snapshot_id, [(source, start, end)])

    checked, statements = check.checked, memo.statements
    batch = statements[checked : checked + _MOST_STATEMENTS_A_TURN]
    corpus = corpus_for(check.snapshot, check.scope, [text for each in batch for text in (each.title, each.text)])
    turn_ends = time.monotonic() + TURN_SECONDS
    for statement in batch:
        check_statement(memo, statement, corpus, policy, report, lapsed)
        checked += 1
        if time.monotonic() >= turn_ends:
            break
    check.statements = len(statements)  # an upgrade between turns may cut the memo otherwise
    findings = msgspec.json.decode(msgspec.json.encode(report))
    return {"checked": min(checked, len(statements)), "statements": len(statements), "findings": findings}


def _memo_of(check: Check) -> Memo:
    if (memo := _memos.get(check.pk)) is None:
        assert check.reading is not None
        memo = _memos[check.pk] = Memo(check.reading)
    return memo


def _complete(check: Check, changes: Changes) -> None:
    _memos.pop(check.pk, None)
    with changing(check.project_id):
        if not check.finish(status=CheckStatus.DONE, **changes):
            return
        facts = {"problems": len(check.report.problems), "sha256": canonical_sha256(check.findings)}
        record(check.project_id, "check.finished", check, actor=None, **facts)
        if check.opens_tasks:
            _refer(check)


def _refer(check: Check) -> None:
    """If review cannot take them now, the comments stand and say why no task was opened."""
    try:
        refer_to_review(check, actor=check.api_key or check.user)
    except RefusedError as refusal:
        Check.objects.filter(pk=check.pk).update(
            error={"code": refusal.code, "zh": refusal.message, "en": refusal.message}
        )


def _fail(check: Check, failure: Failure) -> None:
    with changing(check.project_id):
        if check.finish(failure, status=CheckStatus.FAILED):
            record(check.project_id, "check.failed", check, actor=None, code=failure[0])
