"""Any sentence-transformers model, in full precision and on CUDA where there is one."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sentence_transformers import SentenceTransformer

from inference.hub import device


class SentenceModel:
    def __init__(self, folder: Path) -> None:
        self._model = SentenceTransformer(str(folder), device=device(), local_files_only=True)
        self.width = int(self.encode([""]).shape[1])
        self.most_tokens = int(self._model.max_seq_length or 512)

    def token_starts(self, text: str) -> list[int]:
        tokens = self._model.tokenizer(text, add_special_tokens=False, return_offsets_mapping=True, verbose=False)
        return [start for start, _ in tokens["offset_mapping"]]

    def encode(self, texts: Sequence[str]) -> NDArray[np.float32]:
        return np.asarray(self._model.encode(list(texts), show_progress_bar=False), dtype=np.float32)
