"""What Jira tickets, webhooks and report emails share: failures that have a name, and trying again later."""

import random
from dataclasses import asdict
from datetime import datetime, timedelta
from typing import Any

import requests
from django.utils import timezone
from urllib3.exceptions import ConnectTimeoutError, InvalidHeader, NewConnectionError
from urllib3.util import Retry

from core.bilingual import Bilingual
from core.jobs import Job
from core.outbound import AddressRefusedError

# Pauses double from the first to the longest, so that the attempts span about two days.
MAX_ATTEMPTS = 18
FIRST_PAUSE = timedelta(seconds=30)
LONGEST_PAUSE = timedelta(hours=6)
TIMEOUT_SECONDS = 15
SLOW_SECONDS = 5
REST = timedelta(minutes=1)

PRIVATE_ADDRESS = Bilingual(
    "{address} 是内网地址，须由运维人员将其加入 HCP_PRIVATE_NETWORKS。",
    "{address} is a private address. The operator must list it in HCP_PRIVATE_NETWORKS.",
)
BAD_CERTIFICATE = Bilingual("无法建立可信的 TLS 连接。", "No trusted TLS connection could be made.")
NO_REPLY = Bilingual("连接失败、中断或超时。", "The connection failed, dropped or timed out.")
LOST_SECRET = Bilingual(
    "HCP_SECRET_KEY 已更换，无法解密已保存的密钥，请重新设置。",
    "The stored secret cannot be decrypted, as HCP_SECRET_KEY has changed. Set it again.",
)


class DeliveryError(Exception):
    """`final` means that only a person can mend it. `pause` is how long the other side asked to be left alone."""

    def __init__(self, code: str, message: Bilingual, *, final: bool = False, pause: timedelta | None = None) -> None:
        super().__init__(message.en)
        self.code, self.message, self.final, self.pause = code, message, final, pause

    def as_json(self) -> dict[str, str]:
        return {"code": self.code, **asdict(self.message)}


def network_failure(error: requests.RequestException) -> DeliveryError:
    if isinstance(error, AddressRefusedError):
        return DeliveryError("private_address", PRIVATE_ADDRESS.format(address=error.address), final=True)
    if isinstance(error, requests.exceptions.SSLError):
        return DeliveryError("tls", BAD_CERTIFICATE)
    return DeliveryError("no_reply", NO_REPLY)


def asked_pause(response: requests.Response) -> timedelta | None:
    try:
        seconds = Retry().parse_retry_after(response.headers.get("Retry-After", ""))
    except (InvalidHeader, ValueError, OverflowError):
        return None
    return timedelta(seconds=min(seconds, LONGEST_PAUSE.total_seconds()))


def rest_until(error: DeliveryError, seconds_taken: float) -> datetime | None:
    """Until when to leave the whole destination alone. One that fails slowly would tie up every worker."""
    pause = error.pause or (REST if seconds_taken >= SLOW_SECONDS else None)
    return timezone.now() + pause if pause else None


def never_connected(error: requests.RequestException) -> bool:
    cause = getattr(error.args[0], "reason", None)
    return isinstance(error, AddressRefusedError) or isinstance(cause, ConnectTimeoutError | NewConnectionError)


def retry_or_give_up(job: Job, error: DeliveryError) -> bool:
    """Put the job off and show why. False means that it has failed for good instead."""
    if error.final or job.attempts >= MAX_ATTEMPTS:
        return not job.finish((error.code, error.message))
    # The spread keeps a backlog from coming back all at once.
    pause = min(FIRST_PAUSE * 2 ** (job.attempts - 1), LONGEST_PAUSE) * random.uniform(1, 1.2)
    job.put_off(timezone.now() + max(pause, error.pause or pause), error=error.as_json())
    return True


def wait_until(job: Job, moment: datetime) -> None:
    """Put the job off without counting this attempt."""
    job.put_off(moment, attempts=max(job.attempts - 1, 0))


def afresh() -> dict[str, Any]:
    """The columns of a job that starts again now."""
    return {"attempts": 0, "error": None, "wake_at": timezone.now()}
