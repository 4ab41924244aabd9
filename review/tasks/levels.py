"""Which level a text needs, and who may sign at each."""

from collections.abc import Iterable
from typing import NamedTuple

from accounts.models import Membership, Role
from grounding.models import Risk
from grounding.verifier.gate import highest
from grounding.verifier.verdict import Verdict
from review.decisions.findings import risk_of
from review.models import Level, Task

LAWYERS = (Role.COUNSEL, Role.PARTNER)
REVIEWERS = (Role.ASSISTANT, *LAWYERS, Role.ENGINEER)
SUPERVISORS = (Role.PARTNER, Role.ADMIN)
# Whom a level's tasks go to first.
OWN_ROLE = {Level.L1: Role.ASSISTANT, Level.L2: Role.COUNSEL, Level.L3: Role.PARTNER, Level.L4: Role.ENGINEER}

Seat = tuple[Role, ...]


class Demands(NamedTuple):
    level: Level
    signatures: int
    risk: str


def demands_at(risk: str) -> Demands:
    return Demands(Level.L1 if risk == Risk.LOW else Level.L2, 2 if risk == Risk.HIGH else 1, risk)


def demands_of(verdict: Verdict) -> Demands:
    """What it takes to release a held text as it stands."""
    return demands_at(highest(map(risk_of, verdict.findings)))


def seats(level: int, signatures: int) -> list[Seat]:
    """The roles that may give each signature, with the narrowest first."""
    first: Seat = (Role.ASSISTANT, *LAWYERS) if level == Level.L1 else (OWN_ROLE[Level(level)],)
    return [LAWYERS if level == Level.L2 else first] + [LAWYERS] * (signatures - 1)


def free_seats(level: int, signatures: int, signed_as: Iterable[str]) -> list[Seat]:
    free = seats(level, signatures)
    for role in signed_as:
        if seat := next((seat for seat in free if role in seat), None):
            free.remove(seat)
    return free


def roles_in(free: Iterable[Seat]) -> list[str]:
    return sorted({str(role) for seat in free for role in seat})


def role_for(membership: Membership, free: Iterable[Seat]) -> Role | None:
    """The role in which this member would fill the narrowest seat that they can."""
    return next((role for seat in free for role in reversed(seat) if membership.has(role)), None)


def is_up_next(task: Task, membership: Membership) -> bool:
    """Whether this member can give the signature that the task is waiting for."""
    return task.is_open and membership.has(*task.roles) and membership.user_id not in task.barred


def may_decide(task: Task, membership: Membership) -> bool:
    """As `is_up_next`, but someone who has signed may still think again."""
    if not task.signed:
        return is_up_next(task, membership)
    return task.is_open and membership.has(*roles_in(seats(task.signing_level, task.signatures_required)))
