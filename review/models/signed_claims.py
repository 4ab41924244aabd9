from django.db import models
from django.db.models import Q

from accounts.models import Project, User
from grounding.models import Run, StoredVerdict
from review.models.decisions import Decision


class SignedClaim(models.Model):
    """A doubt that reviewers settled. It holds no text: `start` and `end` point into the answer that they signed."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="signed_claims", db_index=False)
    decision = models.ForeignKey(Decision, models.PROTECT, related_name="signed_claims")
    # From `review.memory.keys`: the claim as it came, its evidence, and the facts that it depended on.
    key = models.CharField(max_length=64)
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    # They signed other words in its place, which are offered the next time and never put in unasked.
    corrected = models.BooleanField(default=False)
    # The runs that rest on this signature, the signed ones included.
    runs = models.ManyToManyField(Run, related_name="signed_claims")
    withdrawn_at = models.DateTimeField(null=True)
    withdrawn_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)

    class Meta:
        indexes = [
            models.Index(fields=["project", "key"], condition=Q(withdrawn_at=None), name="signed_claim_standing"),
            models.Index(fields=["project", "-id"], name="signed_claim_by_age"),
        ]

    @property
    def verdict(self) -> StoredVerdict:
        assert self.decision.verdict is not None
        return self.decision.verdict

    @property
    def text(self) -> str:
        return self.verdict.answer[self.start : self.end]
