from datetime import date, timedelta

import pytest

from tests.support.cast import WRONG


@pytest.fixture
def held_run(firm, snapshot):
    return firm.project.runs.get(pk=firm.api.verify(snapshot, WRONG)["id"])


@pytest.fixture
def march(firm, held_run):
    """March 2025: 40 runs just after midnight on the 4th, of which 12 were held, and 10 released just before it."""
    from review.incidents.filters import start_of
    from tests.support.history import Case, add_history

    tuesday = start_of(date(2025, 3, 4))
    firm.project.documents.update(document_type="借款合同")
    place = {"document": firm.project.documents.get(), "reason_code": "R4", "field": "=1+1"}
    swap = {"rules": ("party",), "outcome": "rejected", "words": ("甲方", "乙方"), "minutes": 90}
    closed = {"closed_at": tuesday + timedelta(hours=6), "status": "closed"}
    cases = [
        *[Case()] * 18,
        *[Case(outcome="confirmed", level=1, minutes=10)] * 9,
        Case(outcome="rejected", level=1, minutes=10, incident={"stage": "rule", "loss": 500}),
        Case(("confidence",), confidence=0.80, outcome="confirmed"),
        Case(("confidence", "wording"), ("wording",), confidence=0.789, outcome="confirmed"),
        Case(("confidence",), confidence=0.70, outcome="corrected"),
        Case(("confidence",), confidence=0.57, outcome="confirmed", missed=True),
        Case(("confidence",), confidence=0.20, outcome="rejected"),
        Case(("confidence", "value"), confidence=0.40, outcome="confirmed"),
        Case(("party",), outcome="confirmed"),
        Case(("value",)),
        Case(**swap, incident={**place, "article": "第五条", "loss": 1000, **closed}),
        *[Case(**swap, incident={**place, "article": "第五条"})] * 2,
        Case(**swap, incident={**place, "article": "第六条", "loss": 200}),
    ]
    add_history(held_run, tuesday + timedelta(minutes=1), cases)
    add_history(held_run, tuesday - timedelta(minutes=1), [Case()] * 10)
    return {"first": "2025-03-01", "last": "2025-03-31"}
