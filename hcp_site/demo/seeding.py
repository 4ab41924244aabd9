"""Builds the demo project, through the same functions and workers as any other."""

import json
import sys
import tomllib
from pathlib import Path
from typing import Any

from django.db import transaction

from accounts.models import ApiKey, Project, Role, Scope, User
from accounts.projects import create_project, new_password, set_roles
from core.localization import localized
from grounding.models import Run
from grounding.runs.drafts import Draft
from grounding.runs.lifecycle import submit_run
from hcp_site.demo.files import demo_files
from hcp_site.embedded.errors import StartError
from hcp_site.embedded.supervisor import Supervisor
from hcp_site.home import Home
from ingestion.documents.intake import add_documents
from ingestion.models import SnapshotStatus
from ingestion.snapshots.sealing import seal_snapshot
from ingestion.sources.whitelist import add_source, allow_pushes

SLUG = "demo"
CREDENTIALS = "demo-credentials.json"
MEMBERS = [
    ("demo-counsel", Role.COUNSEL, "法务甲"),
    ("demo-counsel2", Role.COUNSEL, "法务乙"),
    ("demo-assistant", Role.ASSISTANT, "演示助理"),
    ("demo-partner", Role.PARTNER, "演示合伙人"),
    ("demo-engineer", Role.ENGINEER, "演示工程师"),
    ("demo-admin", Role.ADMIN, "演示管理员"),
    ("demo-auditor", Role.AUDITOR, "演示审计员"),
]


def demo_answers() -> list[dict[str, Any]]:
    return list(tomllib.loads(Path(__file__).with_name("answers.toml").read_text(encoding="utf-8"))["answers"])


def seed_demo(supervisor: Supervisor) -> None:
    """Each step is one transaction, so a start that was cut short goes on where it stopped."""
    project = Project.objects.filter(slug=SLUG).first() or _create_project(supervisor.home)
    if not (supervisor.home.root / CREDENTIALS).exists():
        raise StartError(f"The database has a project “{SLUG}” that this home did not make; start without --demo.")
    if project.runs.exists():
        return
    print("Putting the demo's documents and answers through HCP", file=sys.stderr, flush=True)
    snapshots = project.snapshots.order_by("created_at")
    supervisor.wait_until(lambda: snapshots.all()[0].status != SnapshotStatus.BUILDING, "the demo's documents")
    if snapshots[0].error:
        raise StartError(localized(snapshots[0].error))
    documents = {Path(document.name).stem: document.pk for document in project.documents.all()}
    key = ApiKey.objects.filter(project=project).earliest("pk")
    with transaction.atomic():
        for case in demo_answers():
            draft, scope = Draft(case["answer"]), [documents[case["document"]]]
            submit_run(project, snapshots[0].pk, draft, actor=key, question=case["question"], scope=scope)
    supervisor.wait_until(lambda: not project.runs.filter(Run.UNFINISHED).exists(), "the demo's answers")


@transaction.atomic
def _create_project(home: Home) -> Project:
    logins = [{"username": username, "password": new_password(), "role": role} for username, role, _ in MEMBERS]
    users = [
        User.objects.create_user(login["username"], password=login["password"], display_name=name)
        for login, (_, _, name) in zip(logins, MEMBERS, strict=True)
    ]
    admin = next(user for user, login in zip(users, logins, strict=True) if login["role"] == Role.ADMIN)
    project = create_project("演示项目 Demo", SLUG, actor=admin)
    for user, login in zip(users, logins, strict=True):
        set_roles(project, user, [login["role"]], actor=admin)
    source = add_source(project, "合同档案库 Contract archive", actor=admin)
    secret = allow_pushes(source, ["127.0.0.1", "::1"], actor=admin, scopes=list(Scope))
    documents = [add_documents(source, name, content, actor=admin)[0] for name, content in demo_files()]
    snapshot = seal_snapshot(project, [document.pk for document in documents], actor=admin)
    home.write_private(CREDENTIALS, json.dumps({"api_key": secret, "snapshot": snapshot.pk, "users": logins}))
    return project
