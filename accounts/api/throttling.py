import time
from typing import TYPE_CHECKING

from django.conf import settings
from django.core.cache import cache
from redis import RedisError
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

if TYPE_CHECKING:
    from rest_framework.views import APIView


class KeyThrottle(BaseThrottle):
    """Counts each key's requests by the minute. DRF's own throttles keep a list, which is slow at our rate."""

    def allow_request(self, request: Request, view: "APIView") -> bool:
        if request.auth is None:
            return True
        counter = f"requests:{request.auth.pk}:{int(time.time() // 60)}"
        try:
            return cache.add(counter, 1, 120) or cache.incr(counter) <= settings.HCP_REQUESTS_A_MINUTE
        except (RedisError, ValueError):
            # Redis is away or was flushed. Requests are rows, so they can still be accepted.
            return True

    def wait(self) -> float:
        return 60 - time.time() % 60
