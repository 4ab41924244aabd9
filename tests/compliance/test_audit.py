import pytest
from django.db import DatabaseError, connection, transaction

from audit.checkpoints import write_checkpoint
from audit.hashing import canonical_sha256
from audit.log import record
from compliance.workers import audit_projects
from grounding.models import StoredVerdict
from grounding.runs.verdicts import verdict_sha256
from tests.support.cast import LOAN
from tests.support.tampering import alerts_to, assert_audit_passes, hcp_audit, overwrite_file, past_triggers

LAST_EVENTS = "DELETE FROM audit_auditevent WHERE sequence > (SELECT max(sequence) - 2 FROM audit_auditevent)"
# Each change, made past the triggers, and words that the audit must say of it.
CHANGES = {
    "chunk": ("UPDATE ingestion_storedchunk SET text = '无息' WHERE position = 4", "Chunk 4 of loan.txt has changed"),
    "chunk's article": (
        "UPDATE ingestion_storedchunk SET article = '第九条' WHERE position = 4",
        "Chunk 4 of loan.txt",
    ),
    "deleted chunk": ("DELETE FROM ingestion_storedchunk WHERE position = 2", "Chunk 2 of loan.txt"),
    "reading": (
        "UPDATE ingestion_storedreading SET content = content || ' '::bytea",
        "reading of loan.txt has changed",
    ),
    "manifest": ("""UPDATE ingestion_manifest SET content = content || '{"sealed_at": "2020"}'""", "manifest does not"),
    "garbled manifest": ("UPDATE ingestion_manifest SET content = '[1e30]'", "manifest does not match"),
    "deleted manifest": ("DELETE FROM ingestion_manifest", "its manifest or status is not the one that was logged"),
    "deleted pin": ("DELETE FROM ingestion_pin", "The record of loan.txt does not match the manifest"),
    "snapshot's id": ("UPDATE ingestion_snapshot SET id = 'JSV-20200101-001'", "was deleted or renamed"),
    "document's hash": ("UPDATE ingestion_document SET sha256 = repeat('0', 64)", "(loan.txt) was changed: its hash"),
    "document's name": ("UPDATE ingestion_document SET name = 'lease.txt'", "record of loan.txt does not match"),
    "false purge": ("UPDATE ingestion_document SET status = 'purged'", "its standing is not the one that was logged"),
    "source": ("UPDATE ingestion_source SET revoked_at = now()", "(Archive) was added or changed"),
    "request": ("UPDATE grounding_run SET question = '利率是多少？'", "run {run} was changed"),
    "run's status": ("UPDATE grounding_run SET status = 'rejected'", "it is rejected, but the log says released"),
    "released text": ("UPDATE grounding_run SET release_id = verdict_id", "run {run} was changed: it points to"),
    "policy": ("""UPDATE grounding_policyversion SET settings = settings || '{"x": 1}'""", "policy "),
    "verdict": (
        """UPDATE grounding_storedverdict SET draft = draft || '{"answer": "无"}'""",
        "of run {run} was changed",
    ),
    "verdict's summary": ("UPDATE grounding_storedverdict SET passed = true", "its summary disagrees"),
    "deleted verdict": ("DELETE FROM grounding_storedverdict WHERE NOT passed", "was deleted"),
    "signature": ("UPDATE review_signature SET note = '未曾说过'", "signature "),
    "decision": ("UPDATE review_decision SET reason_code = 'R9'", "decision "),
    "deleted decision": ("DELETE FROM review_decision", "decision "),
    "event": (
        "UPDATE audit_auditevent SET actor = 'user:999' WHERE sequence = 3",
        "audit event 3 (member.roles_set) was",
    ),
    "middle events": ("DELETE FROM audit_auditevent WHERE sequence IN (3, 4)", "audit events 3 to 4 were deleted"),
    "first event": ("DELETE FROM audit_auditevent WHERE sequence = 1", "audit event 1 was deleted"),
    "last events": (LAST_EVENTS, "deleted from the end, behind a signed checkpoint"),
    "checkpoint": ("UPDATE audit_checkpoint SET last = last - 1", "the checkpoint at audit event"),
}
APPEND_ONLY = [
    *("audit_auditevent", "audit_checkpoint", "ingestion_manifest", "ingestion_pin", "ingestion_storedreading"),
    *(
        "ingestion_storedchunk",
        "grounding_storedverdict",
        "grounding_policyversion",
        "review_signature",
        "review_decision",
    ),
]
FROZEN = {
    "ingestion_snapshot": "id = 'JSV-20200101-001'",
    "ingestion_document": "sha256 = repeat('0', 64)",
    "grounding_run": "question = 'other'",
}


def test_the_audit_names_each_change_made_past_the_triggers(firm, corrected, subtests):
    write_checkpoint(firm.project.pk)
    assert_audit_passes()
    for name, (statement, words) in CHANGES.items():
        with subtests.test(name), transaction.atomic():
            past_triggers(statement)
            code, output = hcp_audit()
            transaction.set_rollback(True)
            assert (code, words.format(run=corrected["id"]) in output) == (1, True), output
    assert_audit_passes()


def test_the_audit_names_a_changed_file_and_its_snapshot(firm, snapshot):
    overwrite_file(firm.project.documents.get(), LOAN.replace("500", "900"))
    code, output = hcp_audit()
    assert (code, f"firm: snapshot {snapshot}: The file of loan.txt has changed" in output) == (1, True)
    assert firm.project.snapshots.get().status == "quarantined"


def test_recomputing_every_hash_hides_nothing_without_the_key(firm, corrected):
    stored = StoredVerdict.objects.get(passed=True)
    stored.draft["answer"] = "无"
    forged = verdict_sha256(stored)
    past_triggers(
        """UPDATE grounding_storedverdict SET draft = draft || '{"answer": "无"}', sha256 = %s WHERE passed""", forged
    )
    assert f"verdict {stored.pk} of run {corrected['id']} was changed" in hcp_audit()[1]

    event = firm.project.events.get(action="verdict.stored", data__verdict=stored.pk)
    event.data["sha256"] = forged
    change = (
        "UPDATE audit_auditevent SET data = data || jsonb_build_object('sha256', %s::text), sha256 = %s WHERE id = %s"
    )
    past_triggers(change, forged, canonical_sha256(event.statement()), event.pk)
    assert f"audit event {event.sequence} (verdict.stored) was changed" in hcp_audit()[1]


def test_deleting_the_checkpoint_too_is_still_named_even_after_the_chain_regrows(
    firm, django_capture_on_commit_callbacks
):
    with django_capture_on_commit_callbacks(execute=True):
        last = write_checkpoint(firm.project.pk).last
    past_triggers(LAST_EVENTS)
    past_triggers("DELETE FROM audit_checkpoint")
    assert f"audit events {last - 1} to {last} were deleted from the end" in hcp_audit()[1]

    for _ in range(3):
        with django_capture_on_commit_callbacks(execute=True):
            record(firm.project.pk, "test.written", firm.project, actor=None)
            write_checkpoint(firm.project.pk)
    assert f"the checkpoint at audit event {last} was deleted" in hcp_audit()[1]


def test_with_the_triggers_on_sealed_rows_cannot_be_updated_deleted_or_truncated(firm, corrected, subtests):
    write_checkpoint(firm.project.pk)
    updates = dict.fromkeys(APPEND_ONLY, "sha256 = sha256") | FROZEN
    updates |= {"ingestion_pin": "id = id", "grounding_policyversion": "id = id"}
    with connection.cursor() as cursor:
        cursor.execute("SET CONSTRAINTS ALL IMMEDIATE")
        for table, change in updates.items():
            for statement in (f"UPDATE {table} SET {change}", f"DELETE FROM {table}", f"TRUNCATE {table} CASCADE"):
                with subtests.test(statement), pytest.raises(DatabaseError, match="pgtrigger"), transaction.atomic():
                    cursor.execute(statement)


def test_one_projects_damage_is_not_anothers(firm, stranger):
    past_triggers("DELETE FROM audit_auditevent WHERE sequence = 2 AND project_id = %s", stranger.project.pk)
    assert [hcp_audit("--project", slug)[0] for slug in ("firm", "stranger", "nobody")] == [0, 1, 2]
    audit_projects()
    assert (alerts_to(firm), "daily audit found" in alerts_to(stranger)[0]) == ([], True)
