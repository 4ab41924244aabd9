"""A project's policy, kept as versions so that each verdict can name the one it was made under."""

from functools import lru_cache

from accounts.models import Project, User
from audit.hashing import canonical_sha256
from audit.log import record
from core.changes import changing
from grounding.models import PolicyVersion
from grounding.verifier import Policy


def current_policy(project: Project) -> PolicyVersion:
    versions = project.policies.order_by("-number")
    if version := versions.first():
        return version
    with changing(project.pk):
        return versions.first() or save_policy(project, Policy(), actor=None)


def save_policy(project: Project, policy: Policy, *, actor: User | None, note: str = "") -> PolicyVersion:
    with changing(project.pk):
        number = project.policies.count() + 1
        version = project.policies.create(number=number, settings=policy.to_dict(), note=note, author=actor)
        record(
            project.pk,
            "policy.saved",
            version,
            actor=actor,
            number=number,
            sha256=canonical_sha256(version.settings),
        )
    return version


@lru_cache(maxsize=64)
def load_policy(version_id: int) -> Policy:
    return Policy.from_dict(PolicyVersion.objects.get(pk=version_id).settings)
