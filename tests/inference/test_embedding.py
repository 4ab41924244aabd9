import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inference import embedding, hub
from inference.hub import ModelUnavailableError, derived, locate
from tests.support.tiny_models import save_tiny_embedder

TEXTS = [
    "承租人逾期支付租金超过三十日的，出租人有权解除合同。",
    "The Recipient shall return all Confidential Information within ten days of a written demand.",
    "租客拖欠房租一个多月，房东可以解约。",
]


def test_vectors_have_unit_length_and_follow_meaning():
    vectors = embedding.embed(TEXTS)

    assert (vectors.shape, vectors.dtype) == ((3, 384), np.float32)
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-5)
    assert vectors[0] @ vectors[2] > vectors[0] @ vectors[1] + 0.2


def test_eight_bits_give_the_vectors_of_the_published_model():
    from sentence_transformers import SentenceTransformer

    published = SentenceTransformer(str(locate(embedding.DEFAULT_MODEL))).encode(TEXTS, normalize_embeddings=True)

    assert (embedding.embed(TEXTS) * published).sum(axis=1).min() > 0.99


def test_a_vector_does_not_depend_on_its_batch():
    together = embedding.embed([TEXTS[1], TEXTS[0], TEXTS[1] * 9, TEXTS[0]])

    np.testing.assert_allclose(together[[1, 3]], embedding.embed([TEXTS[0]])[[0, 0]], atol=1e-6)


def test_the_end_of_a_long_text_counts():
    opening = TEXTS[0] * 8
    about_patents, about_wages, query = embedding.embed(
        [opening + "专利权的期限为二十年。" * 15, opening + "工资应当按月支付给劳动者。" * 15, "专利权的期限"]
    )

    assert about_patents @ query > about_wages @ query + 0.1


def test_no_texts_give_no_rows():
    assert embedding.embed([]).shape == (0, 384)


@settings(derandomize=True, max_examples=15, deadline=None)
@given(st.text(max_size=300))
def test_any_text_gets_a_unit_vector(text):
    assert np.linalg.norm(embedding.embed([text])[0]) == pytest.approx(1, abs=1e-5)


def test_another_model_is_named_by_its_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HCP_EMBEDDING_MODEL", str(save_tiny_embedder(tmp_path)))
    embedding.prepare()

    vectors = embedding.embed(["rent is due", "rent is due " * 40 + "notice " * 40])

    assert vectors.shape == (2, 16)
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-5)


@pytest.mark.parametrize("step", [embedding.prepare, embedding.load])
def test_a_missing_folder_is_named_in_the_error(step, tmp_path, monkeypatch):
    monkeypatch.setenv("HCP_EMBEDDING_MODEL", str(tmp_path / "absent"))

    with pytest.raises(ModelUnavailableError, match=r"embedding model .*absent cannot be loaded: there is no such"):
        step()


def test_a_model_that_failed_loads_once_it_is_there(tmp_path, monkeypatch):
    monkeypatch.setenv("HCP_EMBEDDING_MODEL", str(tmp_path))
    with pytest.raises(ModelUnavailableError):
        embedding.load()

    save_tiny_embedder(tmp_path)

    assert embedding.embed(["rent"]).shape == (1, 16)


def test_a_downloaded_model_is_found_without_the_network(monkeypatch):
    folder = locate(embedding.DEFAULT_MODEL)
    monkeypatch.setattr(hub, "_download", lambda name: pytest.fail("The hub was asked again."))

    assert locate(embedding.DEFAULT_MODEL) == folder


@pytest.mark.skipif(hub.has_cuda(), reason="CUDA needs PyTorch")
def test_the_default_model_runs_without_importing_pytorch():
    program = "import sys; from inference.embedding import embed; embed(['租金']); sys.exit('torch' in sys.modules)"

    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0


class TestDerivedFolders:
    @pytest.fixture(autouse=True)
    def empty_cache(self, tmp_path, monkeypatch):
        monkeypatch.setattr(hub, "user_cache_path", lambda name: tmp_path)

    def test_an_interrupted_build_is_never_used(self):
        def interrupted(folder):
            (folder / "half").touch()
            raise OSError("disk full")

        with pytest.raises(OSError, match="disk full"):
            derived(("model",), interrupted)
        folder = derived(("model",), lambda folder: (folder / "whole").touch())

        assert [path.name for path in folder.iterdir()] == ["whole"]

    def test_simultaneous_starts_build_once(self):
        builds = []
        with ThreadPoolExecutor(4) as pool:
            folders = set(pool.map(lambda _: derived(("model",), builds.append), range(4)))

        assert (len(builds), len(folders)) == (1, 1)
