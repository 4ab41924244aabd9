"""Embeds the same chunks with HCP and with a default SentenceTransformer.encode, turn about.

python -m benchmarks.embedding SHARED_FOLDER
"""

import argparse
import time
from pathlib import Path

import numpy as np
from sentence_transformers import SentenceTransformer

from inference import embedding
from inference.hub import locate
from ingestion.reading import read_text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--document", default="zh_civil_code.md", help="a text file in the folder's documents/")
    parser.add_argument("--chunks", type=int, default=600, help="how many to embed")
    parser.add_argument("--rounds", type=int, default=2)
    options = parser.parse_args()
    reading = read_text((options.shared / "documents" / options.document).read_text(encoding="utf-8"))
    texts = list(dict.fromkeys(reading.text[chunk.start : chunk.end] for chunk in reading.chunks))[: options.chunks]
    published = SentenceTransformer(str(locate(embedding.model_name())))
    encoders = {"SentenceTransformer.encode": published.encode, "hcp": embedding.embed}
    best, vectors = dict.fromkeys(encoders, float("inf")), {}
    for encode in encoders.values():
        encode(texts[:8])
    for _ in range(options.rounds):
        for name, encode in encoders.items():
            started = time.perf_counter()
            vectors[name] = encode(texts)
            best[name] = min(best[name], time.perf_counter() - started)
    for name, seconds in best.items():
        print(f"{name:<28}{len(texts) / seconds:7.1f} chunks a second")
    (theirs, ours), (exact, coarse) = best.values(), vectors.values()
    cosines = (exact * coarse).sum(axis=1) / np.linalg.norm(exact, axis=1)
    print(f"{theirs / ours:.2f} times the rate on {len(texts)} chunks; median cosine {np.median(cosines):.4f}")


if __name__ == "__main__":
    main()
