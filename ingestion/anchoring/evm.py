"""Anchors on an EVM chain: a transaction from the operator's account to itself, whose data is the hash."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Any
from urllib.parse import urlsplit

from ingestion.anchoring.errors import AnchorError

TIMEOUT_SECONDS = 30


class DroppedError(AnchorError):
    """The chain does not know the transaction."""


def send_transaction(url: str, private_key: str, digest: str) -> dict[str, Any]:
    """Callers take turns, since each transaction needs the account's next nonce."""
    with _chain(url) as eth:
        account = eth.account.from_key(private_key)
        transaction = {"from": account.address, "to": account.address, "value": 0, "data": f"0x{digest}"}
        transaction |= {
            "gas": eth.estimate_gas(transaction),
            "gasPrice": eth.gas_price,
            "nonce": eth.get_transaction_count(account.address, "pending"),
            "chainId": eth.chain_id,
        }
        sent = eth.send_raw_transaction(account.sign_transaction(transaction).raw_transaction)
        return {"chain_id": transaction["chainId"], "account": account.address, "transaction": sent.to_0x_hex()}


def confirmed_block(receipt: dict[str, Any], url: str, confirmations: int) -> int | None:
    """The number of the transaction's block, or None while too few blocks confirm it."""
    with _chain(url) as eth:
        block: int | None = eth.get_transaction(receipt["transaction"])["blockNumber"]
        return None if block is None or eth.block_number - block + 1 < confirmations else block


def mined_at(receipt: dict[str, Any], url: str, digest: str, claimed: datetime | None = None) -> datetime:
    """The time of the block that holds the hash.

    Nodes find a transaction by its hash for only about a year, so it is looked for in its block. A receipt that
    names no block is found by the time `claimed` for it.
    """
    with _chain(url) as eth:
        for number in [receipt["block"]] if "block" in receipt else _blocks_at(eth, claimed):
            block = eth.get_block(number, full_transactions=True)
            for transaction in block["transactions"]:
                if transaction["hash"].to_0x_hex() != receipt["transaction"]:
                    continue
                if bytes(transaction["input"]).hex() != digest:
                    raise AnchorError(f"transaction {receipt['transaction']} holds another hash")
                return datetime.fromtimestamp(block["timestamp"], UTC)
    raise AnchorError(f"transaction {receipt['transaction']} is not in the block that its anchor gives")


def _blocks_at(eth: Any, moment: datetime | None) -> range:
    def time_of(number: int) -> int:
        return int(eth.get_block(number)["timestamp"])

    numbers, seconds = range(eth.block_number + 1), int(moment.timestamp()) if moment else 0
    return range(bisect_left(numbers, seconds, key=time_of), bisect_right(numbers, seconds, key=time_of))


@contextmanager
def _chain(url: str) -> Iterator[Any]:
    try:
        from web3 import HTTPProvider, Web3
        from web3.exceptions import TransactionNotFound, Web3RPCError
        from web3.middleware import ExtraDataToPOAMiddleware
    except ImportError:
        raise AnchorError("web3 is not installed; install hcp[evm]") from None
    web3 = Web3(HTTPProvider(url, {"timeout": TIMEOUT_SECONDS}, exception_retry_configuration=None))
    web3.middleware_onion.inject(ExtraDataToPOAMiddleware, layer=0)
    try:
        yield web3.eth
    except AnchorError:
        raise
    except TransactionNotFound:
        raise DroppedError("the chain does not know the transaction") from None
    except Exception as error:
        # Other errors may quote the URL, which often holds a key.
        cause = error.message[:200] if isinstance(error, Web3RPCError) else type(error).__name__
        raise AnchorError(f"{urlsplit(url).hostname}: {cause}") from None
