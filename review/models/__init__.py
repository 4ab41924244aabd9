from review.models.configuration import DeskSettings, ReasonCode
from review.models.decisions import Decision, Signature
from review.models.drafts import UnsentForm, WorkingCopy
from review.models.notifications import Notification
from review.models.oversight import ActionItem, Suspension
from review.models.signed_claims import SignedClaim
from review.models.tasks import Level, Note, Outcome, Referral, Task, TaskKind

__all__ = [
    "ActionItem",
    "Decision",
    "DeskSettings",
    "Level",
    "Note",
    "Notification",
    "Outcome",
    "ReasonCode",
    "Referral",
    "Signature",
    "SignedClaim",
    "Suspension",
    "Task",
    "TaskKind",
    "UnsentForm",
    "WorkingCopy",
]
