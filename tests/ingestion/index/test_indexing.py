import io

import pytest
from django.core.management import CommandError, call_command

from core.jobs import MAX_ATTEMPTS
from inference import embedding
from inference.hub import locate
from ingestion.index import vectors, workers
from ingestion.index.indexing import embed_reading, forget_reading, forget_unused_vectors, stale_readings
from ingestion.index.models import Embedding, Passage, Posting, Segment, Sketch
from ingestion.models import Manifest, StoredChunk, StoredReading
from ingestion.reading import read_text
from tests.support.cast import work
from tests.support.statutes import CODE, LABOUR, PROCEDURE, found


@pytest.fixture
def embedded(monkeypatch):
    """The texts that reach the real model."""
    texts, embed = [], embedding.embed
    monkeypatch.setattr(embedding, "embed", lambda batch: texts.extend(batch) or embed(batch))
    return texts


@pytest.fixture
def merged(firm):
    """A snapshot of nine documents, whose segments have been merged."""
    goods = ["钢材", "水泥", "木材", "玻璃", "砂石", "油漆", "电缆", "瓷砖", "沥青"]
    texts = {name: f"第一条 乙方供应{name}。\n第二条 争议提交仲裁。" for name in goods}
    snapshot = firm.api.seal(**texts)
    before = found(firm, snapshot, "供应钢材", limit=20)
    workers.merge_segments()
    assert Segment.objects.count() == 1
    assert found(firm, snapshot, "供应钢材", limit=20) == before
    return snapshot


def test_unchanged_text_is_embedded_once_even_when_renumbered(firm, embedded):
    firm.api.seal(labour=LABOUR)
    embedded.clear()
    firm.api.seal(amended=LABOUR.replace("第六条", "第六条 加班应当付酬。\n第七条"))
    assert embedded == ["加班应当付酬。"]


def test_projects_do_not_share_vectors(firm, stranger, embedded):
    firm.api.seal(procedure=PROCEDURE)
    stranger.api.seal(procedure=PROCEDURE)
    assert len(embedded) == 2


def test_an_interrupted_import_resumes(firm, embedded, monkeypatch):
    monkeypatch.setattr(vectors, "BATCH", 2)
    embed = embedding.embed
    with monkeypatch.context() as failing, pytest.raises(ZeroDivisionError):
        failing.setattr(embedding, "embed", lambda batch: 1 / 0 if embedded else embed(batch))
        embed_reading(firm.project.pk, read_text(CODE))
    assert Embedding.objects.count() == 2
    embed_reading(firm.project.pk, read_text(CODE))
    assert len(embedded) == len(set(embedded)) == Embedding.objects.count() == 5


def test_a_purge_erases_the_vectors_of_an_import_that_never_finished(firm, stranger, snapshot):
    kept = Embedding.objects.count()
    document = firm.api.upload("code.txt", CODE).json()["id"]
    for project in (firm.project, stranger.project):
        embed_reading(project.pk, read_text(CODE))
    firm.project.documents.filter(pk=document).update(attempts=MAX_ATTEMPTS)
    work()
    firm.login("admin").post(firm.url("document-purge", document), {"understood": "on"})
    assert [Embedding.objects.filter(project=each.project).count() for each in (firm, stranger)] == [kept, 5]


def test_a_merged_segment_shows_a_snapshot_only_its_own_documents(firm, merged):
    cement = firm.project.documents.get(name="水泥.txt")
    snapshot = firm.api.post("snapshots/", {"documents": [str(cement.pk)]}).json()["id"]
    assert [hit["document_name"] for hit in found(firm, snapshot, "钢材 第一条")] == ["水泥.txt"] * 2


def test_a_forgotten_reading_leaves_no_trace_and_spoils_no_other(firm, merged):
    steel = firm.project.documents.get(name="钢材.txt").reading
    vectors_before = Embedding.objects.count()
    forget_reading(steel)
    forget_reading(steel)
    forget_unused_vectors(firm.project.pk)
    assert not Posting.objects.filter(term__contains="钢").exists()
    assert Embedding.objects.count() == vectors_before - 1
    hits = found(firm, merged, "供应水泥", limit=100)
    assert (len(hits), hits[0]["text"]) == (16, "第一条 乙方供应水泥。")
    assert not stale_readings().exists()
    for reading in StoredReading.objects.all():
        forget_reading(reading)
    forget_unused_vectors(firm.project.pk)
    assert not any(model.objects.exists() for model in (Embedding, Passage, Posting, Segment, Sketch))


def test_a_new_model_reindexes_by_itself_and_leaves_sealed_rows_alone(firm, monkeypatch, tmp_path):
    from sentence_transformers import SentenceTransformer

    snapshot = firm.api.seal(labour=LABOUR, code=CODE)
    sealed = [list(model.objects.order_by("pk").values()) for model in (Manifest, StoredChunk)]
    narrower = SentenceTransformer(str(locate(embedding.model_name())), truncate_dim=128)
    narrower.save(str(tmp_path))
    monkeypatch.setenv("HCP_EMBEDDING_MODEL", str(tmp_path))

    assert found(firm, snapshot, "试用期")[0]["article"] == "第六条"
    workers.reindex_stale()

    assert not stale_readings().exists()
    assert not any("1" in bits[128:] for bits in Sketch.objects.values_list("bits", flat=True))
    assert found(firm, snapshot, "How long can probation last?")[0]["article"] == "第六条"
    assert [list(model.objects.order_by("pk").values()) for model in (Manifest, StoredChunk)] == sealed


def test_the_command_rebuilds_a_lost_index_without_embedding_again(firm, embedded):
    snapshot = firm.api.seal(code=CODE)
    before = found(firm, snapshot, "违约金")
    Posting.objects.all().delete()
    embedded.clear()
    output = io.StringIO()
    call_command("reindex", "--all", stdout=output)
    assert embedded == []
    assert "1/1 code.txt" in output.getvalue()
    assert found(firm, snapshot, "违约金") == before


def test_the_command_names_a_model_that_cannot_load(snapshot, monkeypatch, tmp_path):
    monkeypatch.setenv("HCP_EMBEDDING_MODEL", str(tmp_path / "missing"))
    with pytest.raises(CommandError, match="no such folder"):
        call_command("reindex", stdout=io.StringIO())
