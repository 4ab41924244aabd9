"""Verifying a reviewer's own text for a run."""

from django.db import transaction

from core import jobs
from grounding.models import Recheck, Run
from grounding.policies import current_policy, load_policy
from grounding.runs.drafts import Draft
from grounding.runs.lifecycle import attempt
from grounding.runs.verdict_json import verdict_json
from grounding.runs.verdicts import judge, with_standing
from grounding.verifier.verdict import Verdict


@transaction.atomic
def request_recheck(run: Run, draft: Draft) -> Recheck:
    """Start verifying `draft` under today's policy. `wait` on the result, then read its `detail` or `error`."""
    recheck = run.rechecks.create(draft=draft.to_json(), policy=current_policy(run.project))
    recheck.wake_worker()
    return recheck


def verify_recheck(recheck_id: str) -> None:
    with jobs.leased(Recheck, recheck_id) as recheck:
        if recheck is None:
            return
        draft = Draft.from_json(recheck.draft)
        verdict = attempt(recheck, lambda: judge(recheck.run, draft, load_policy(recheck.policy_id)))
        if isinstance(verdict, Verdict):
            recheck.finish(content=verdict_json(with_standing(recheck.run, draft, verdict)))
        else:
            recheck.finish(verdict)
