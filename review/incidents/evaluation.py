"""Replaying a project's regression set, for `hcp evaluate`."""

from typing import Any

from django.core.management.base import CommandError
from tqdm import tqdm

from accounts.models import Project
from grounding.evaluation.measuring import Outcome
from grounding.evaluation.report import summarise
from grounding.policies import current_policy, load_policy
from grounding.verifier import PRESETS, Policy
from review.incidents.regression_set import BAD_INPUT, Judged, regression_set


def replay_decisions(project: Project, preset: str | None) -> dict[str, Any]:
    """The usual summary, and under `regressed` the wrong answers that were once held and now pass."""
    cases = regression_set(project)
    if not cases:
        raise CommandError(f"{project.slug} has no decisions to replay yet.", returncode=BAD_INPUT)
    policy = PRESETS[preset] if preset else load_policy(current_policy(project).pk)
    outcomes = [_outcome(case, policy) for case in tqdm(cases, "Replaying", unit="case", delay=2)]
    regressed = [case.id for case, now in zip(cases, outcomes, strict=True) if not now.held and case.must_be_held]
    return summarise(outcomes) | {"regressed": regressed}


def _outcome(case: Judged, policy: Policy) -> Outcome:
    verdict = case.replay(policy)
    rules = frozenset(finding.rule for finding in verdict.findings)
    return Outcome(case.id, case.is_right, case.kind, not verdict.passed, verdict.confidence, rules)
