"""Finding the provisions of a snapshot that bear on a query."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from uuid import UUID

import numpy as np

from core.folding import fold
from grounding.retrieval import reranking
from grounding.retrieval.hits import Hit, load_hits
from grounding.retrieval.keywords import score_keywords
from grounding.retrieval.query import weigh_terms
from grounding.retrieval.ranking import Candidate, best_rows, rank
from grounding.retrieval.references import cited_rows
from grounding.retrieval.scope import Scope
from ingestion.models import Snapshot
from ingestion.snapshots.sealing import require_sealed

__all__ = ["LONGEST_QUERY", "RELEVANT", "Hit", "search"]

# A hit of lower relevance is only the least bad that the scope holds.
RELEVANT = 0.37
LONGEST_QUERY = 2000
SHORT_QUERY = 12


def search(snapshot: Snapshot, query: str, documents: Sequence[UUID] = (), limit: int = 10) -> list[Hit]:
    """One hit a provision, best first; articles that the query cites come before all others.

    Raises DamagedError if a hit's stored text has changed, and ModelUnavailableError if a model cannot load.
    """
    require_sealed(snapshot)
    scope, folded = Scope(snapshot, documents), fold(query[:LONGEST_QUERY]).text
    if not scope.size or not folded:
        return []
    keywords = score_keywords(scope, weigh_terms(folded))
    # Every document may have an Article 5. In a query that says more than that, they leave room for the rest.
    share = limit if len(folded) <= SHORT_QUERY else (limit + 1) // 2
    cited = [rows[best_rows(keywords.by_row[rows], share)] for rows in cited_rows(scope, folded)]
    included = np.concatenate([np.empty(0, np.intp), *cited])
    wanted = max(limit, reranking.DEPTH) if reranking.model_name() else limit
    # Long provisions can fill the candidates with their parts, so look further until there are enough.
    for count in (wanted * 4**step for step in range(1, 10)):
        ranked = rank(scope, folded, keywords, included, count)
        direct = [replace(one, relevance=1.0) for rows in cited for one in ranked if one.row in rows]
        chosen = _one_a_provision([*direct, *ranked])[:wanted]
        if len(chosen) == wanted or count >= scope.size:
            break
    hits = load_hits(chosen)
    first = len(_one_a_provision(direct))
    others = reranking.rerank(query, hits[first:]) if reranking.model_name() and hits[first:] else hits[first:]
    top = max((hit.score for hit in others), default=0.0) + 1
    return [*(replace(hit, score=top) for hit in hits[:first]), *others][:limit]


def _one_a_provision(candidates: Iterable[Candidate]) -> list[Candidate]:
    best: dict[tuple[int, int], Candidate] = {}
    for candidate in candidates:
        best.setdefault((candidate.passage.reading, candidate.passage.provision), candidate)
    return list(best.values())
