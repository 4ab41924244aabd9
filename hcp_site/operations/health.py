from django.db import DatabaseError, connection
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache
from redis import RedisError

from hcp_site.operations import disk
from hcp_site.operations.heartbeat import OK, queue_states


@never_cache
def healthz(request: HttpRequest) -> JsonResponse:
    checks = {"database": OK, "redis": OK, "disk": OK if disk.has_room() else disk.FULL}
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except DatabaseError:
        checks["database"] = "unreachable"
    try:
        checks |= queue_states()
    except RedisError:
        checks["redis"] = "unreachable"
    ready = all(state == OK for state in checks.values())
    return JsonResponse({"ready": ready, "checks": checks}, status=200 if ready else 503)
