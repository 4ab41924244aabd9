"""Refitting the verifier's scoring on a project's decisions. The result is an offer, which an admin may adopt."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace

from django.utils.translation import gettext as _
from tqdm import tqdm

from accounts.models import Project, User
from audit.hashing import canonical_sha256
from audit.log import record
from core.changes import changing
from core.errors import RefusedError
from grounding.models import PolicyVersion
from grounding.policies import current_policy, load_policy, save_policy
from grounding.verifier import Policy
from grounding.verifier.provers.builtin.scoring.confidence import fitted_weights
from grounding.verifier.provers.builtin.scoring.fitting import fit_weights
from grounding.verifier.verdict import Verdict
from review.coach.models import Refit
from review.decisions.findings import place_of
from review.incidents.regression_set import Judged, regression_set

FEWEST_TEXTS = 20
TRIAL_SHARE = 1 / 3
MOST_LUCK = 0.1


@dataclass(frozen=True)
class Trial:
    """The present weights against the new, on the texts that were kept out of the fit."""

    fitted_on: int
    right: int
    wrong: int
    held_before: int
    held_after: int
    escaped_before: int
    escaped_after: int
    mended: int
    broken: int
    newly_escaped: int

    @property
    def objection(self) -> str:
        """Empty for a win. No number of needless holds makes up for one wrong answer let out."""
        if not self.wrong:
            return "the trial had no wrong answer to show that it is safe"
        if self.newly_escaped:
            return "it passes a wrong answer that is held now"
        if chance_of_luck(self.mended, self.broken) > MOST_LUCK:
            return f"it mends {self.mended} and breaks {self.broken}, which is no clear win"
        return ""


def refit(project: Project) -> tuple[Trial, Refit | None]:
    """Slow: every text is verified again, so that its signals come from today's models."""
    base = current_policy(project)
    policy = load_policy(base.pk)
    for_fit, for_trial = split(regression_set(project))
    if len(for_fit) + len(for_trial) < FEWEST_TEXTS:
        raise RefusedError("too_few", f"A refit needs at least {FEWEST_TEXTS} decided answers.")
    replayed = zip(for_fit, _replay(for_fit, policy, "Reading"), strict=True)
    claims = [claim for judged, verdict in replayed for claim in _labelled_claims(judged, verdict)]
    if not claims or not for_trial:
        raise RefusedError("too_few", "Too few decided answers turned on their score, or they all cite one provision.")
    weights = fit_weights(claims, policy.weights or fitted_weights().entailed)
    trial = _try(len(for_fit), for_trial, policy, replace(policy, weights=weights))
    return trial, None if trial.objection else _offer(base, weights, trial)


def split(texts: Sequence[Judged]) -> tuple[list[Judged], list[Judged]]:
    """All answers about one provision fall on one side, or near twins would flatter the trial.

    A provision's side comes from its hash and never changes, so weights adopted earlier have not seen the trial either.
    """
    sides: tuple[list[Judged], list[Judged]] = ([], [])
    for judged in texts:
        place = place_of((judged.run.verdict or judged.verdict).detail)
        subject = [place.path, place.article or place.quote] if place else judged.run.question
        sides[int(canonical_sha256(subject)[:8], 16) < TRIAL_SHARE * 16**8].append(judged)
    return sides


def adopt_refit(offer: Refit, *, actor: User) -> PolicyVersion:
    with changing(offer.project_id):
        if current_policy(offer.project).pk != offer.base_id:
            raise RefusedError("stale_refit", _("The policy has changed since this refit was tried. Run it again."))
        policy = replace(load_policy(offer.base_id), weights=offer.weights)
        note = _("Scoring refitted on this project's decisions")
        offer.adopted_as = save_policy(offer.project, policy, actor=actor, note=note)
        offer.save(update_fields=["adopted_as"])
        record(offer.project_id, "refit.adopted", offer, actor=actor, policy=offer.adopted_as.number)
    return offer.adopted_as


def _replay(texts: Sequence[Judged], policy: Policy, step: str) -> list[Verdict]:
    return [judged.replay(policy) for judged in tqdm(texts, step, unit="answer", delay=2)]


def _labelled_claims(judged: Judged, verdict: Verdict) -> Iterator[tuple[Mapping[str, float], bool]]:
    """A right text has only right claims. In a wrong one the weakest is blamed, unless a rule has found the fault."""
    claims = [*verdict.claims, *(claim for field in verdict.fields for claim in field.claims)]
    scored = [claim for claim in claims if claim.signals]
    if judged.is_right:
        yield from ((claim.signals, True) for claim in scored)
    elif scored and all(finding.by_model for finding in verdict.findings):
        yield min(scored, key=lambda claim: claim.confidence).signals, False


def _try(fitted_on: int, texts: Sequence[Judged], present: Policy, candidate: Policy) -> Trial:
    before, after = _replay(texts, present, "Trying the present weights"), _replay(texts, candidate, "Trying the new")
    cases = [(text.is_right, old.passed, new.passed) for text, old, new in zip(texts, before, after, strict=True)]
    return Trial(
        fitted_on=fitted_on,
        right=sum(right for right, _old, _new in cases),
        wrong=sum(not right for right, _old, _new in cases),
        held_before=sum(right and not old for right, old, _new in cases),
        held_after=sum(right and not new for right, _old, new in cases),
        escaped_before=sum(old and not right for right, old, _new in cases),
        escaped_after=sum(new and not right for right, _old, new in cases),
        mended=sum(new == right != old for right, old, new in cases),
        broken=sum(old == right != new for right, old, new in cases),
        newly_escaped=sum(new and not (old or right) for right, old, new in cases),
    )


def _offer(base: PolicyVersion, weights: dict[str, float], trial: Trial) -> Refit:
    with changing(base.project_id):
        offer = Refit.objects.create(project_id=base.project_id, base=base, weights=weights, figures=asdict(trial))
        record(base.project_id, "refit.offered", offer, actor=None, sha256=canonical_sha256(weights), **asdict(trial))
    return offer


def chance_of_luck(mended: int, broken: int) -> float:
    """The sign test: how often weights that were no better would win this many of the cases where the two differ."""
    differing = mended + broken
    return float(sum(math.comb(differing, wins) for wins in range(mended, differing + 1)) / 2**differing)
