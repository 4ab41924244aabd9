"""Runs converted models on the processor, and reads the files that come with them."""

import json
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from onnxruntime import InferenceSession, SessionOptions
from safetensors import safe_open
from tokenizers import Tokenizer

from inference.pools import shared_pool

Item = TypeVar("Item")
Result = TypeVar("Result")

WORD_TABLE = "embeddings.word_embeddings.weight"


def cores() -> int:
    """How many cores the models use: OMP_NUM_THREADS, as for PyTorch, or else all that are allowed."""
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return int(os.environ.get("OMP_NUM_THREADS") or allowed)


def open_session(graph: Path | bytes, threads: int = 1) -> InferenceSession:
    options = SessionOptions()
    options.intra_op_num_threads = threads
    # Every sequence has its own length, so a plan of memory would be made for each and kept for ever.
    options.enable_mem_pattern = False
    options.enable_cpu_mem_arena = False
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    # The fused normalisation is slower than the two operations that it replaces.
    return InferenceSession(
        graph, options, providers=["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
    )


def in_parallel(run: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """One sequence a core, which scales better than splitting each small matrix product."""
    if len(items) < 2:
        return [run(item) for item in items]
    return list(shared_pool("sequences", cores()).map(run, items))


def read_json(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))


def read_tokenizer(folder: Path) -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    # "[SEP]" in a user's text is just text.
    tokenizer.encode_special_tokens = True
    return tokenizer


def read_weights(folder: Path, prefix: str = "") -> dict[str, NDArray[np.float32]]:
    """All weights but the word table, which is most of a multilingual model and is mapped instead."""
    with safe_open(folder / "model.safetensors", "np") as file:
        names = [name for name in file.keys() if name != prefix + WORD_TABLE]  # noqa: SIM118
        return {name.removeprefix(prefix): file.get_tensor(name).astype(np.float32) for name in names}


class WordTable:
    """Maps the table from the weights file, so that only the words in use take memory."""

    def __init__(self, folder: Path, prefix: str = "") -> None:
        path = folder / "model.safetensors"
        with path.open("rb") as file:
            header_size = int.from_bytes(file.read(8), "little")
            entry = json.loads(file.read(header_size))[prefix + WORD_TABLE]
        dtype = {"F16": "<f2", "F32": "<f4"}[entry["dtype"]]
        offset = 8 + header_size + entry["data_offsets"][0]
        self._table = np.memmap(path, dtype, "r", offset, tuple(entry["shape"]))

    def look_up(self, ids: Sequence[int]) -> NDArray[np.float32]:
        return np.asarray(self._table[list(ids)], dtype=np.float32)
