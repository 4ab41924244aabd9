import time

from core.periodic import every
from grounding.amendments.linking import link_again, unlinked_documents
from ingestion.documents.file_store import DamagedError
from ingestion.documents.standing import report_damage

# After this long it gives way to uploads that wait in the same queue.
TURN_SECONDS = 30
MOST_A_TURN = 5000


@every(TURN_SECONDS, queue="reading")
def link_older_documents() -> None:
    deadline = time.monotonic() + TURN_SECONDS
    for document in unlinked_documents()[:MOST_A_TURN]:
        try:
            link_again(document)
        except DamagedError as error:
            report_damage(error.document)
        if time.monotonic() > deadline:
            return
