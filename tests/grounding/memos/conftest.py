import pytest

from tests.grounding.memos.samples import CONTRACT, LAW


@pytest.fixture
def library(firm):
    """The id of a sealed snapshot of the contract and the law."""
    return firm.api.seal(contract=CONTRACT, law=LAW)
