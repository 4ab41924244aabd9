import pytest

from tests.support.cast import RIGHT, WRONG


@pytest.fixture
def corrected(firm, snapshot):
    """A run that was held, and that two counsel then corrected."""
    from tests.support.desk import release

    run = firm.api.verify(snapshot, WRONG, question="借款金额是多少？")
    release(firm, run, RIGHT)
    run = firm.api.get(f"runs/{run['id']}/").json()
    assert (run["status"], run["answer"]) == ("released", RIGHT)
    return run
