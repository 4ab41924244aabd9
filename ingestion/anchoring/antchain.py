"""Anchors with AntChain's notary service (可信存证), through its makers' SDK. Each is a case that holds one hash."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from ingestion.anchoring.errors import AnchorError

DEFAULT_URL = "https://twc-openapi.antchain.antgroup.com"
PHASE = "hcp-anchor"
SERVICE_ZONE = ZoneInfo("Asia/Shanghai")


@dataclass(frozen=True)
class Account:
    url: str
    access_key: str
    secret: str = field(repr=False)
    # The firm, as the SDK's `Identity` describes it. The service opens no case without one.
    customer: dict[str, str] = field(repr=False)
    instance: str = ""


def lodge(account: Account, digest: str) -> dict[str, Any]:
    case = _call(account, "create_trans", "CreateTransRequest", customer=account.customer).get("transaction_id")
    text = {"notary_content": digest, "text_notary_type": "TEXT_HASH", "hash_algorithm": "SHA256", "tsr": True}
    lodged = _call(account, "create_text", "CreateTextRequest", transaction_id=case, phase=PHASE, **text)
    if not lodged.get("tx_hash"):
        raise AnchorError("AntChain gave no receipt")
    return {"case": case, "transaction": lodged["tx_hash"], "trusted_time": lodged.get("tsr")}


def lodged_at(receipt: dict[str, Any], account: Account, digest: str) -> datetime:
    """Read the hash back, and give the service's trusted time for it."""
    place = {"tx_hash": receipt.get("transaction"), "transaction_id": receipt.get("case"), "phase": PHASE}
    stored = _call(account, "get_text", "GetTextRequest", **place)
    if stored.get("content") != digest:
        raise AnchorError(f"transaction {place['tx_hash']} holds another hash")
    return _time(str((stored.get("tsr") or receipt.get("trusted_time") or {}).get("ts")))


def _time(text: str) -> datetime:
    """The SDK says only that it is a string, so milliseconds and a written time are both taken."""
    try:
        moment = datetime.fromtimestamp(int(text) / 1000, UTC) if text.isdecimal() else datetime.fromisoformat(text)
    except (ValueError, OverflowError):
        raise AnchorError("AntChain gave no trusted time") from None
    return moment if moment.tzinfo else moment.replace(tzinfo=SERVICE_ZONE)


def _call(account: Account, method: str, request: str, **fields: Any) -> dict[str, Any]:
    try:
        from antchain_sdk_twc import models
        from antchain_sdk_twc.client import Client
    except ImportError:
        raise AnchorError("the AntChain SDK is not installed; install hcp[antchain]") from None
    address = urlsplit(account.url)
    config = models.Config(account.access_key, account.secret, protocol=address.scheme, endpoint=address.netloc)
    try:
        asked = getattr(models, request)().from_map(fields | {"product_instance_id": account.instance or None})
        reply: dict[str, Any] = getattr(Client(config), method)(asked).to_map()
    except Exception as error:
        # The SDK's errors quote the signed URL and the firm's identity.
        raise AnchorError(f"{address.hostname}: {type(error).__name__}") from None
    # The SDK hands a refusal back like any other reply.
    if str(reply.get("result_code")).upper() != "OK":
        raise AnchorError(f"{address.hostname}: {str(reply.get('result_code'))[:100]}")
    return reply
