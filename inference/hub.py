"""Where a model's files are, and where what is derived from them is kept."""

import hashlib
import logging
import os
import re
import shutil
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, wraps
from pathlib import Path
from typing import ParamSpec, TypeVar

from filelock import FileLock
from platformdirs import user_cache_path

Model = TypeVar("Model")
Result = TypeVar("Result")
Arguments = ParamSpec("Arguments")

logger = logging.getLogger(__name__)

# The commits that HCP's adapter and weights were fitted to. A newer upload would change verdicts without a word.
PINNED_REVISIONS = {
    "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7": "b5113eb38ab63efdd7f280f8c144ea8b13f978ce",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
}

# Hub repositories often hold the same weights several times over, for other runtimes.
_OTHER_RUNTIMES = ["onnx/*", "openvino/*", "*.onnx", "*.h5", "*.ot", "*.msgpack", "*.md", "*.jpg", "*.webp"]

# PyTorch raises a plain RuntimeError for most of these.
_CARD_FAULT = re.compile("CUDA|CUBLAS|cuDNN")
_forget_loaded: list[Callable[[], None]] = []


class ModelUnavailableError(RuntimeError):
    """A model cannot be found or loaded. The message names the model and the cause."""


@contextmanager
def naming_failures(role: str, name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        raise ModelUnavailableError(f"The {role} model {name} cannot be loaded: {error}") from error


def loads_model(role: str) -> Callable[[Callable[[str], Model]], Callable[[str], Model]]:
    """Makes a loader run once a process for each name. A failure is not remembered, so it can be repaired."""

    def decorate(load: Callable[[str], Model]) -> Callable[[str], Model]:
        cached, lock = cache(load), threading.Lock()
        _forget_loaded.append(cached.cache_clear)

        @wraps(load)
        def load_once(name: str) -> Model:
            with lock, naming_failures(role, name):
                return cached(name)

        return load_once

    return decorate


def locate(name: str) -> Path:
    """The folder of a model given by folder, hub name or `name@revision`. Only its first use needs the network."""
    path = Path(name).expanduser()
    if path.is_dir():
        return path.resolve()
    if path.is_absolute() or name.startswith("."):
        raise FileNotFoundError("there is no such folder")
    # The hub's own cache cannot tell a finished download from an interrupted one without asking the network.
    note = derived(("download", name), lambda folder: (folder / "path").write_text(_download(name)))
    folder = Path((note / "path").read_text())
    # The hub names a download's folder after its commit.
    if not (folder / "config.json").exists() or folder.name != PINNED_REVISIONS.get(name, folder.name):
        shutil.rmtree(note)
        return locate(name)
    return folder


def _download(name: str) -> str:
    from huggingface_hub import errors, snapshot_download

    repository, _, given = name.partition("@")
    revision = given or PINNED_REVISIONS.get(repository)
    try:
        folder = snapshot_download(repository, revision=revision, ignore_patterns=[*_OTHER_RUNTIMES, "*.bin"])
        if not any(Path(folder).glob("*.safetensors")):
            snapshot_download(repository, revision=revision, ignore_patterns=_OTHER_RUNTIMES)
    except errors.RepositoryNotFoundError as error:
        raise FileNotFoundError("Hugging Face has no such model, or it is private") from error
    except errors.RevisionNotFoundError as error:
        raise FileNotFoundError(f"Hugging Face has no revision {revision} of it") from error
    except (errors.LocalEntryNotFoundError, errors.HfHubHTTPError) as error:
        remedy = "check the network, or name a mirror in HF_ENDPOINT"
        raise ConnectionError(f"the download from Hugging Face failed; {remedy}.") from error
    if not (Path(folder) / "config.json").exists():
        raise FileNotFoundError("it has no config.json")
    if name in PINNED_REVISIONS and Path(folder).name != revision:
        raise FileNotFoundError(f"the hub or its mirror gave another revision than {revision}")
    return folder


def fingerprint(folder: Path) -> str:
    """Tells models apart, whatever they are called, from sixteen samples of each weights file."""
    digest = hashlib.sha256()
    for weights in sorted(folder.glob("*.safetensors")) or sorted(folder.glob("*.bin")):
        size = weights.stat().st_size
        with weights.open("rb") as file:
            for sample in range(16):
                file.seek(size * sample // 16)
                digest.update(file.read(65536))
    return digest.hexdigest()[:16]


def derived(key: tuple[str, ...], build: Callable[[Path], object]) -> Path:
    """A folder in the user's cache that `build` fills once for `key`. It appears whole or not at all."""
    digest = hashlib.sha256(repr(key).encode()).hexdigest()[:16]
    folder = user_cache_path("hcp") / "models" / f"{key[0]}-{digest}"
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_suffix(".lock")):
            if not folder.exists():
                with _draft_of(folder) as draft:
                    build(draft)
    return folder


@contextmanager
def _draft_of(folder: Path) -> Iterator[Path]:
    draft = folder.with_suffix(".draft")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir()
    yield draft
    draft.rename(folder)


@cache
def has_cuda() -> bool:
    # Importing PyTorch costs seconds and memory, so it is asked only where a driver is installed.
    if not shutil.which("nvidia-smi") or os.environ.get("CUDA_VISIBLE_DEVICES") == "":
        return False
    import torch

    return torch.cuda.is_available()


def device() -> str:
    """CUDA runs in full precision and the processor in 8 bits, so a verdict records which made it."""
    return "cuda" if has_cuda() else "cpu"


def surviving_the_card(run: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """If the card fails or runs out of memory, this process goes over to the processor for good."""

    @wraps(run)
    def run_somewhere(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        started_on_card = has_cuda()
        try:
            return run(*args, **kwargs)
        except RuntimeError as error:
            if not started_on_card or not _CARD_FAULT.search(str(error)):
                raise
            logger.exception("The GPU failed; going on with the processor")
        os.environ["CUDA_VISIBLE_DEVICES"] = ""
        for forget in (has_cuda.cache_clear, *_forget_loaded):
            forget()
        return run(*args, **kwargs)

    return run_somewhere
