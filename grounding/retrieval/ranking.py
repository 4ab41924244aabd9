"""Ranks the passages that keywords or vectors put forward, by both."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from grounding.retrieval.balancing import balanced_scores
from grounding.retrieval.keywords import KeywordScores
from grounding.retrieval.scope import Rows, Scope
from inference import embedding
from ingestion.index import sql, vectors

CANDIDATES = 80
# Standardising alone would blow up a stray shared character.
KEYWORD_NOISE = 0.02
# Against 1 for keywords, which find more than the default model does.
MEANING_WEIGHT = 0.65
COMPLETE_BONUS = 5.0
COMPLETE_RELEVANCE = 0.5
WHITENING = 0.15
SAME_LAW_WEIGHT = 1.5
LAW_TEMPERATURE = 1.0
NEIGHBOUR_WEIGHT = 0.2
NEIGHBOUR_TEMPERATURE = 2.0
# In passages. A chapter on one subject runs to about this many articles.
NEIGHBOUR_REACH = 15

# These matrices are tiny, and threads that wait for one another on a busy machine take many times as long.
threadpool_limits(1, "blas")

Scores = NDArray[np.float64]


class StoredPassage(NamedTuple):
    reading: int
    position: int
    provision: int
    title: str
    first_chunk: int
    gaps: list[str]
    sha256: str
    vector: bytes | None


@dataclass(frozen=True, slots=True)
class Candidate:
    row: int
    passage: StoredPassage
    score: float
    relevance: float


def rank(scope: Scope, folded: str, keywords: KeywordScores, included: Rows, count: int) -> list[Candidate]:
    """At least `count` passages, if the scope has so many, and those `included`; best first."""
    count = max(count, CANDIDATES)
    [vector] = embedding.embed([folded])
    near = np.array(vectors.nearest(scope.sketched, vector, count, many=scope.is_large), np.intp).reshape(-1, 2)
    complete = keywords.complete[best_rows(keywords.by_row[keywords.complete], count // 2)]
    rows = np.unique(np.concatenate([best_rows(keywords.by_row, count), complete, scope.rows(*near.T), included]))
    passages = _load(scope, rows)
    rows = scope.rows(*np.array([passage[:2] for passage in passages], np.intp).reshape(-1, 2).T)
    if not passages:
        return []
    cosines, meaning = _compare(vector, passages)
    coverage = keywords.by_row[rows] / keywords.full_marks
    is_complete = np.isin(rows, keywords.complete)
    rest = MEANING_WEIGHT * meaning + COMPLETE_BONUS * is_complete
    balanced = balanced_scores(keywords.by_term(rows), _standardised(coverage, KEYWORD_NOISE) + rest)
    scores = _standardised(balanced / keywords.full_marks, KEYWORD_NOISE) + rest
    support = SAME_LAW_WEIGHT * _support_of_law(scores, passages)
    scores += support + NEIGHBOUR_WEIGHT * _standardised(_support_of_neighbours(scores, passages))
    relevance = np.maximum(_relevance(coverage, cosines), COMPLETE_RELEVANCE * is_complete)
    return [
        Candidate(int(rows[place]), passages[place], float(scores[place]), float(relevance[place]))
        for place in np.argsort(-scores, kind="stable")
    ]


def best_rows(scores: Scores, count: int) -> Rows:
    return np.argpartition(-scores, count)[:count] if count < len(scores) else np.arange(len(scores))


def _load(scope: Scope, rows: Rows) -> list[StoredPassage]:
    found = sql.fetch(
        """
        SELECT reading_id, position, provision, title, first_chunk, gaps, sha256, (
            SELECT halfvec_send(vector) FROM index_embedding
            WHERE key = passage.key AND project_id = %(project)s AND model = %(model)s)
        FROM unnest(%(readings)b::int8[], %(positions)b::int[]) AS wanted (reading_id, position)
        JOIN index_passage passage USING (reading_id, position) ORDER BY reading_id, position
        """,
        {**scope.passages(rows), "project": scope.project_id, "model": embedding.model_name()},
    )
    return [StoredPassage(*passage) for passage in found]


def _compare(query: NDArray[np.float32], passages: list[StoredPassage]) -> tuple[Scores, Scores]:
    """Each passage's cosine, and its standing in meaning. One that awaits re-indexing has neither."""
    cosines, standing = np.full(len(passages), np.nan), np.zeros(len(passages))
    known = {place: vectors.unpack(passage.vector) for place, passage in enumerate(passages) if passage.vector}
    if known:
        matrix = np.array(list(known.values()), np.float32)
        cosines[list(known)] = matrix @ query
        is_many = len(known) >= CANDIDATES / 2
        standing[list(known)] = _standardised(_whitened_cosines(query, matrix) if is_many else matrix @ query)
    return cosines, standing


def _whitened_cosines(query: NDArray[np.float32], matrix: NDArray[np.float32]) -> Scores:
    """Cosines after damping what the candidates have in common. To a general model, all legal prose sounds alike."""
    mean = matrix.mean(axis=0)
    centred = matrix - mean
    energies, axes = np.linalg.eigh(centred @ centred.T)
    energies = energies.clip(1e-4)
    gains = (energies + 0.3 * energies.sum() / len(query)) ** (-2 * WHITENING)
    products = axes @ (gains * (axes.T @ (centred @ (query - mean))))
    cosines: Scores = products / np.sqrt(axes**2 @ (gains * energies))
    return cosines


def _support_of_law(scores: Scores, passages: list[StoredPassage]) -> Scores:
    """The share of the best candidates that come from each passage's own law or contract."""
    shares = np.exp((scores - scores.max()) / LAW_TEMPERATURE)
    laws = [passage.title or passage.reading for passage in passages]
    support: defaultdict[str | int, float] = defaultdict(float)
    for law, share in zip(laws, shares / shares.sum(), strict=True):
        support[law] += share
    return np.array([support[law] for law in laws])


def _support_of_neighbours(scores: Scores, passages: list[StoredPassage]) -> Scores:
    """How near each passage stands to other good candidates in its document."""
    readings, positions = np.array([passage[:2] for passage in passages]).T
    nearness = np.exp(-np.abs(positions[:, None] - positions) / NEIGHBOUR_REACH) * (readings[:, None] == readings)
    np.fill_diagonal(nearness, 0)
    support: Scores = nearness @ np.exp((scores - scores.max()) / NEIGHBOUR_TEMPERATURE)
    return support


def _relevance(coverage: Scores, cosines: Scores) -> Scores:
    wording = coverage.clip(0, 1)
    return np.where(np.isnan(cosines), wording, 0.3 * wording + 0.7 * cosines.clip(0, 1))


def _standardised(scores: NDArray[np.floating], noise: float = 1e-6) -> Scores:
    return np.asarray((scores - scores.mean()) / (scores.std() + noise), np.float64)
