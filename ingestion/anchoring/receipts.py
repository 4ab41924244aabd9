"""Checking an anchor's receipt against witnesses that the checker trusts."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from ingestion.anchoring import evm, time_stamps
from ingestion.anchoring.errors import AnchorError
from ingestion.anchoring.models import Method


@dataclass(frozen=True)
class Trusted:
    """A PEM file of time-stamp authorities' roots, and a chain's RPC address. Either may be empty."""

    authority_roots: str = ""
    chain_url: str = ""

    def can_check(self, method: str) -> bool:
        return bool(self.authority_roots if method == Method.TIME_STAMP else self.chain_url)


def receipt_fault(method: str, digest: str, receipt: Any, claimed: datetime | None, trusted: Trusted) -> str | None:
    """What is wrong with a receipt. None if it holds, or if there is nothing to check it against."""
    if not trusted.can_check(method):
        return None
    try:
        if method == Method.TIME_STAMP:
            witnessed: datetime | None = time_stamps.stamped_at(receipt, trusted.authority_roots, digest)
        else:
            witnessed = evm.mined_at(receipt, trusted.chain_url, digest)
    except AnchorError as error:
        return str(error)
    return None if witnessed == claimed else f"the witness gives the time {witnessed}, not {claimed}"
