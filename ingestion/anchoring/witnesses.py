"""The outside witnesses that the operator has set."""

from dataclasses import dataclass, field

import environ

from ingestion.anchoring.models import Method


@dataclass(frozen=True)
class Witnesses:
    authority_url: str
    authority_roots: str
    chain_url: str = field(repr=False)
    chain_key: str = field(repr=False)
    confirmations: int
    checkpoint_minutes: float

    @classmethod
    def from_environment(cls) -> "Witnesses":
        env = environ.Env()
        return cls(
            authority_url=env.str("HCP_TSA_URL", default=""),
            authority_roots=env.str("HCP_TSA_ROOTS", default=""),
            chain_url=env.str("HCP_EVM_URL", default=""),
            chain_key=env.str("HCP_EVM_PRIVATE_KEY", default=""),
            confirmations=env.int("HCP_EVM_CONFIRMATIONS", default=1),
            checkpoint_minutes=env.float("HCP_ANCHOR_MINUTES", default=10),
        )

    @property
    def methods(self) -> list[Method]:
        urls = {Method.TIME_STAMP: self.authority_url, Method.CHAIN: self.chain_url}
        return [method for method, url in urls.items() if url]
