"""The outside witnesses that the operator has set."""

from dataclasses import dataclass, field

import environ

from ingestion.anchoring.antchain import DEFAULT_URL, Account
from ingestion.anchoring.models import Method


@dataclass(frozen=True)
class Witnesses:
    authority_url: str
    authority_roots: str
    chain_url: str = field(repr=False)
    chain_key: str = field(repr=False)
    confirmations: int
    antchain: Account | None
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
            antchain=_antchain_account(env),
            checkpoint_minutes=env.float("HCP_ANCHOR_MINUTES", default=10),
        )

    @property
    def methods(self) -> list[Method]:
        places = {Method.TIME_STAMP: self.authority_url, Method.CHAIN: self.chain_url, Method.ANTCHAIN: self.antchain}
        return [method for method, place in places.items() if place]


def _antchain_account(env: environ.Env) -> Account | None:
    if not (access_key := env.str("HCP_ANTCHAIN_ACCESS_KEY", default="")):
        return None
    return Account(
        url=env.str("HCP_ANTCHAIN_URL", default="") or DEFAULT_URL,
        access_key=access_key,
        secret=env.str("HCP_ANTCHAIN_SECRET", default=""),
        customer=env.dict("HCP_ANTCHAIN_CUSTOMER", default={}),
        instance=env.str("HCP_ANTCHAIN_INSTANCE", default=""),
    )
