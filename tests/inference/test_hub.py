import shutil
import sys
from types import SimpleNamespace

import huggingface_hub
import pytest

from inference import embedding, entailment, hub


@pytest.fixture
def downloads(tmp_path, monkeypatch):
    """The revisions asked of a hub whose newest commit is `newest`."""
    asked = []

    def snapshot_download(repository, revision, **_):
        asked.append(revision)
        folder = tmp_path / (revision or "newest")
        folder.mkdir(exist_ok=True)
        for name in ("config.json", "model.safetensors"):
            (folder / name).touch()
        return str(folder)

    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr(huggingface_hub, "snapshot_download", snapshot_download)
    return asked


def test_the_default_models_are_pinned():
    for name in (embedding.DEFAULT_MODEL, entailment.DEFAULT_MODEL):
        assert hub.locate(name).name == hub.PINNED_REVISIONS[name]


def test_a_download_of_another_commit_is_replaced_once(downloads, monkeypatch):
    assert hub.locate("firm/model").name == "newest"
    monkeypatch.setitem(hub.PINNED_REVISIONS, "firm/model", "abc")
    assert [hub.locate("firm/model").name for _ in range(2)] == ["abc", "abc"]
    assert hub.locate("firm/model@def").name == "def"
    assert downloads == [None, "abc", "def"]


@pytest.fixture
def card(monkeypatch):
    """No test machine is sure to have a card, so this one is only reported to be there."""
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "0")
    monkeypatch.setattr(shutil, "which", lambda name: name)
    monkeypatch.setitem(sys.modules, "torch", SimpleNamespace(cuda=SimpleNamespace(is_available=lambda: True)))
    monkeypatch.setattr(hub, "_forget_loaded", [])
    hub.has_cuda.cache_clear()
    yield
    hub.has_cuda.cache_clear()


def failing_on_the_card(message):
    load = hub.loads_model("test")(lambda name: hub.device())

    @hub.surviving_the_card
    def run():
        if load("model") == "cuda":
            raise RuntimeError(message)
        return load("model")

    return run


def test_when_the_card_fails_the_model_is_loaded_again_on_the_processor(card):
    assert failing_on_the_card("CUDA out of memory.")() == hub.device() == "cpu"


def test_any_other_error_is_raised_and_the_card_is_kept(card):
    with pytest.raises(RuntimeError, match="shapes"):
        failing_on_the_card("The shapes differ.")()
    assert hub.device() == "cuda"
