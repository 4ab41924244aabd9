"""Accepting a memo, and what may be done with it once it is checked."""

from collections.abc import Sequence
from pathlib import PurePosixPath
from uuid import UUID

from django.core.files.uploadedfile import UploadedFile
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _

from accounts.models import Actor, ApiKey, Project, User
from audit.hashing import sha256_of
from audit.log import record
from core.changes import changing
from core.characters import storable
from core.errors import RefusedError
from grounding.memos.checking.statements import language_of
from grounding.memos.models import Check, CheckStatus
from grounding.memos.word import commenting
from grounding.policies import current_policy
from grounding.runs.drafts import Draft
from grounding.runs.lifecycle import require_pinned, submit_run
from ingestion.snapshots.sealing import load_snapshot, require_sealed

LARGEST_FILE_MB = 20
MOST_REFERRED = 50  # statements of one memo: more would bury a lawyer's queue
PASTED_NAME = "text.txt"


def checks_of(project: Project) -> QuerySet[Check]:
    return project.checks.defer("file")


def load_check(project: Project, check_id: UUID | str) -> Check:
    return get_object_or_404(checks_of(project), pk=check_id)


def memo_given(file: "UploadedFile[bytes] | None", text: str) -> tuple[str, bytes]:
    """The name and the bytes of whichever of the two was sent."""
    if bool(file) == bool(text.strip()):
        raise RefusedError("invalid", _("Give either a file or its text."), 400)
    if file is None:
        return PASTED_NAME, storable(text).encode()
    if (file.size or 0) > LARGEST_FILE_MB * 2**20:
        raise RefusedError("too_large", _("A document to check may be at most %d MB.") % LARGEST_FILE_MB, 413)
    return storable(file.name or PASTED_NAME), file.read()


def submit_check(
    project: Project,
    snapshot_id: str,
    name: str,
    file: bytes,
    *,
    actor: Actor,
    scope: Sequence[UUID] = (),
    historical: bool = False,
    opens_tasks: bool = False,
) -> Check:
    with changing(project.pk):
        snapshot = load_snapshot(project, snapshot_id)
        require_sealed(snapshot)
        require_pinned(snapshot, scope)
        check = project.checks.create(
            snapshot=snapshot,
            policy=current_policy(project),
            api_key=actor if isinstance(actor, ApiKey) else None,
            user=actor if isinstance(actor, User) else None,
            scope=sorted(set(scope)),
            historical=historical,
            opens_tasks=opens_tasks,
            name=name,
            file=file,
            sha256=sha256_of(file),
        )
        record(project.pk, "check.submitted", check, actor=actor, snapshot=snapshot.pk, sha256=check.sha256)
        check.wake_worker()
    return check


def refer_to_review(check: Check, *, actor: Actor) -> None:
    """Verify each sentence that has an error as an answer of its own, which opens a task if it is held."""
    with changing(check.project_id):
        check.refresh_from_db(fields=["status", "runs"])
        _require_done(check)
        if check.runs is not None:
            return
        errors = (comment for comment in check.report.problems if comment.severity == "error")
        sentences = list(dict.fromkeys(check.text[slice(*comment.sentence)] for comment in errors))
        check.runs = [
            submit_run(
                check.project,
                check.snapshot_id,
                Draft(each),
                actor=actor,
                scope=check.scope,
                historical=check.historical,
            ).pk
            for each in sentences[:MOST_REFERRED]
        ]
        check.save(update_fields=["runs"])
        record(check.project_id, "check.referred", check, actor=actor, runs=list(map(str, check.runs)))


def word_file(check: Check, language: str | None) -> HttpResponse:
    _require_done(check)
    assert check.reading is not None
    language = language or language_of(check.text)
    content = commenting.commented(bytes(check.file), check.reading, check.report.problems, language)
    name = f"{PurePosixPath(check.name).stem}{'（批注）' if language == 'zh' else ' (comments)'}.docx"
    disposition = content_disposition_header(True, name) or ""
    return HttpResponse(content, commenting.CONTENT_TYPE, headers={"Content-Disposition": disposition})


def _require_done(check: Check) -> None:
    if check.status != CheckStatus.DONE:
        raise RefusedError("not_checked", _("This document has no finished check."))
