"""Which search results are text that has since been amended."""

from collections.abc import Sequence
from dataclasses import replace

from grounding.amendments.changes import changes_in, papers_of
from grounding.retrieval.hits import Hit
from ingestion.models import Document, Snapshot


def with_changes(snapshot: Snapshot, hits: Sequence[Hit]) -> list[Hit]:
    """Give each hit the changes made to its words, by every amendment in force."""
    documents = Document.objects.filter(pk__in={hit.document for hit in hits})
    # A law has no riders, and is long to look through.
    unamended_laws = documents.filter(reading__profile__kind="law", amendments=None, superseded_by=None)
    changes = {each.pk: changes_in(papers_of(each, snapshot.pk)) for each in documents.exclude(pk__in=unamended_laws)}

    def amended(hit: Hit) -> Hit:
        its = changes.get(hit.document, ())
        place = str(hit.document), hit.start, hit.end
        return replace(hit, changes=tuple(each for each in its if each.old and each.old.overlaps(*place)))

    return list(map(amended, hits))
