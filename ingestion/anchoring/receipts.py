"""Checking an anchor's receipt against witnesses that the checker trusts."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from ingestion.anchoring import evm, time_stamps
from ingestion.anchoring.antchain import Account, lodged_at
from ingestion.anchoring.errors import AnchorError
from ingestion.anchoring.models import Method


@dataclass(frozen=True)
class Trusted:
    """A PEM file of time-stamp authorities' roots, a chain's RPC address and an AntChain account. Any may be empty."""

    authority_roots: str = ""
    chain_url: str = ""
    antchain: Account | None = None

    def can_check(self, method: str) -> bool:
        places = {Method.TIME_STAMP: self.authority_roots, Method.CHAIN: self.chain_url, Method.ANTCHAIN: self.antchain}
        return any(place for its_method, place in places.items() if its_method == method)


def receipt_fault(method: str, digest: str, receipt: Any, claimed: datetime | None, trusted: Trusted) -> str | None:
    """What is wrong with a receipt. None if it holds, or if there is nothing to check it against."""
    if not trusted.can_check(method):
        return None
    try:
        if method == Method.TIME_STAMP:
            witnessed = time_stamps.stamped_at(receipt, trusted.authority_roots, digest)
        elif method == Method.ANTCHAIN and trusted.antchain:
            witnessed = lodged_at(receipt, trusted.antchain, digest)
        else:
            witnessed = evm.mined_at(receipt, trusted.chain_url, digest, claimed)
    except AnchorError as error:
        return str(error)
    return None if witnessed == claimed else f"the witness gives the time {witnessed}, not {claimed}"
