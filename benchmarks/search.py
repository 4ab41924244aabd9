"""Recall and speed of search, through the API.

    python -m benchmarks.search FOLDER [recall|graph|speed]

FOLDER holds cases/stard-articles.jsonl and cases/stard-queries.jsonl (STARD, MIT licence). docs/search.md gives the
method.
"""

import json
import random
import re
import statistics
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np

from benchmarks.database import scratch_database

CHUNKS = 200_000
CHUNKS_A_DOCUMENT = 200
TIMED_QUERIES = 300
# Enough to pass the size at which search starts to walk the graph.
GRAPH_CHUNKS = 24_000

Record = dict[str, Any]
# A file's name, and its text in pieces, each with the id of the article that it is, if it is one.
Files = dict[str, list[tuple[str | None, str]]]


def file_a_law(articles: list[Record]) -> Files:
    from ingestion.reading import article_number

    files: Files = defaultdict(list)
    for article in sorted(articles, key=lambda one: article_number(one["article"]) or ((), 0)):
        pieces = files[article["law"]]
        if not pieces:
            pieces.append((None, article["law"]))
        pieces.append((article["id"], f"{article['article']} {article['text']}"))
    return files


def one_file(articles: list[Record]) -> Files:
    return {"汇编": [piece for pieces in file_a_law(articles).values() for piece in pieces]}


def one_list(articles: list[Record]) -> Files:
    return {"汇编": [(article["id"], f"{article['id']}\n{article['text']}") for article in articles]}


def file_an_article(articles: list[Record]) -> Files:
    return {article["id"]: [(article["id"], f"{article['id']}\n{article['text']}")] for article in articles}


LAYOUTS: dict[str, Callable[[list[Record]], Files]] = {
    "A file for each law": file_a_law,
    "One file, law after law": one_file,
    "One file, each article under its full name": one_list,
    "A file for each article": file_an_article,
}


class Library:
    """A project that documents are added to, and searched with an API key."""

    def __init__(self) -> None:
        from django.test import Client

        from accounts.models import Scope, User
        from accounts.projects import create_project
        from ingestion.sources.whitelist import add_source, allow_pushes

        self.user = User.objects.create_user("benchmark")
        self.project = create_project("Benchmark", "benchmark", actor=self.user)
        self.source = add_source(self.project, "Statutes", actor=self.user)
        key = allow_pushes(self.source, ["127.0.0.1"], actor=self.user, scopes=list(Scope))
        self.client = Client(headers={"Authorization": f"Bearer {key}", "Host": "localhost"})

    def add(self, name: str, text: str) -> Any:
        from ingestion.documents.intake import add_documents, read_document
        from ingestion.index.postings import merge_segments

        [document] = add_documents(self.source, f"{name}.txt", text.encode(), actor=self.user)
        read_document(str(document.pk))
        merge_segments()
        return document.pk

    def seal(self, documents: Sequence[Any]) -> str:
        from ingestion.snapshots.sealing import seal_snapshot

        return str(seal_snapshot(self.project, documents, actor=self.user).pk)

    def search(self, snapshot: str, query: str, **more: Any) -> list[Record]:
        reply = self.client.get(f"/api/v1/snapshots/{snapshot}/search/", {"q": query, **more}).json()
        if "results" not in reply:
            raise RuntimeError(reply)
        return list(reply["results"])


def upload(library: Library, files: Files, beside: Sequence[Any] = ()) -> Callable[[str], list[str | None]]:
    """Seal the files, with any documents `beside`. Returns a search that gives the article at each hit's middle."""
    owners = {}
    for name, pieces in files.items():
        document = library.add(name, "\n".join(text for _, text in pieces))
        owners[document] = [article for article, text in pieces for _ in f"{text}\n"]
    snapshot, by_id = library.seal([*owners, *beside]), {str(pk): owner for pk, owner in owners.items()}

    def article_of(hit: Record) -> str | None:
        owner = by_id.get(hit["document"])
        return owner[(hit["start"] + hit["end"]) // 2] if owner else f"{hit['document']}:{hit['start']}"

    return lambda query: [article_of(hit) for hit in library.search(snapshot, query)]


def recall(find: Callable[[str], list[str | None]], queries: list[Record]) -> float:
    return statistics.mean(
        len(set(query["relevant"]).intersection(find(query["query"]))) / len(set(query["relevant"]))
        for query in queries
    )


def report_recall(library: Library, articles: list[Record], queries: list[Record]) -> None:
    print("| Layout | Recall@10, held-out half | Tuning half | Cited article first |\n|---|---|---|---|")
    for name, layout in LAYOUTS.items():
        find = upload(library, layout(articles))
        first = statistics.mean(find(article["id"])[0] == article["id"] for article in articles[::5])
        print(f"| {name} | {recall(find, queries[1::2]):.3f} | {recall(find, queries[::2]):.3f} | {first:.3f} |")


def invented_laws(articles: list[Record], chunks: int, chance: random.Random) -> Iterator[tuple[str, str]]:
    """Laws of one-paragraph articles, each made of three clauses of real ones, so that common words stay common."""
    clauses = [clause for article in articles for clause in re.findall(r"[^，。；：\s]{4,}", article["text"])]
    titles = sorted({article["law"] for article in articles})
    for number in range(chunks // CHUNKS_A_DOCUMENT):
        title = titles[number % len(titles)]
        lines = [f"第{n + 1}条 {'，'.join(chance.sample(clauses, 3))}。" for n in range(CHUNKS_A_DOCUMENT)]
        yield f"{title}{number}", "\n".join([title, *lines])


def build_large(library: Library, articles: list[Record], chunks: int) -> tuple[str, list[Any]]:
    from django.db import connection

    from inference import embedding
    from ingestion.index.models import Sketch

    real, noise = embedding.embed([article["text"] for article in articles[::7]]), np.random.default_rng(0)

    def blend(texts: Sequence[str]) -> Any:
        vectors = real[noise.integers(len(real), size=(len(texts), 3))].sum(axis=1)
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    # Building the graph once is quicker than growing it.
    [graph] = Sketch._meta.indexes
    with connection.schema_editor() as editor:
        editor.remove_index(Sketch, graph)
    with patch.object(embedding, "embed", blend):
        documents = [library.add(name, text) for name, text in invented_laws(articles, chunks, random.Random(0))]
    with connection.schema_editor() as editor:
        editor.add_index(Sketch, graph)
    with connection.cursor() as cursor:
        cursor.execute("VACUUM ANALYZE")
    return library.seal(documents), documents


def report_graph(library: Library, articles: list[Record], queries: list[Record]) -> None:
    """What walking the HNSW graph loses, against scanning every sketch of the same snapshot."""
    from ingestion.index import vectors

    find = upload(library, file_a_law(articles), build_large(library, articles, GRAPH_CHUNKS)[1])
    questions, nearest, shares = [query["query"] for query in queries[1::2][:TIMED_QUERIES]], vectors.nearest, []

    def scan(*arguments: Any, many: bool) -> list[tuple[int, int]]:
        scanned = nearest(*arguments, many=False)
        shares.append(len(set(scanned).intersection(nearest(*arguments, many=many))) / len(scanned))
        return scanned

    walked = [set(find(question)) for question in questions]
    with patch.object(vectors, "nearest", scan):
        scanned = [set(find(question)) for question in questions]
    results = statistics.mean(len(one & other) / len(other) for one, other in zip(walked, scanned, strict=True))
    print("| The walk finds, of the scan's | Share |\n|---|---|")
    print(f"| Nearest sketches | {statistics.mean(shares):.3f} |\n| Ten results | {results:.3f} |")


def report_speed(library: Library, snapshot: str, documents: list[Any], queries: list[Record]) -> None:
    questions = [query["query"] for query in queries[1::2][:TIMED_QUERIES]]
    kinds: dict[str, tuple[list[str], Record]] = {
        "Questions, whole snapshot": (questions, {}),
        "Questions, three documents": (questions, {"documents": documents[::400]}),
        "Cited articles": ([f"民法典第{number}条" for number in range(1, 101)], {}),
    }
    library.search(snapshot, "违约金")
    print("| Search | Median, ms | p95, ms |\n|---|---|---|")
    for name, (asked, more) in kinds.items():
        times = []
        for query in asked:
            started = time.perf_counter()
            library.search(snapshot, query, **more)
            times.append((time.perf_counter() - started) * 1000)
        print(f"| {name} | {np.median(times):.0f} | {np.percentile(times, 95):.0f} |")


def load(folder: str, name: str) -> list[Record]:
    lines = Path(folder, "cases", f"stard-{name}.jsonl").read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines]


def main(folder: str, *parts: str) -> None:
    articles, queries = load(folder, "articles"), load(folder, "queries")
    with scratch_database():
        library = Library()
        if "recall" in parts or not parts:
            report_recall(library, articles, queries)
        if "graph" in parts or not parts:
            report_graph(library, articles, queries)
        if "speed" in parts or not parts:
            report_speed(library, *build_large(library, articles, CHUNKS), queries)


if __name__ == "__main__":
    main(*sys.argv[1:])
