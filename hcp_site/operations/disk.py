"""A disk that is nearly full. Uploads stop first, because PostgreSQL shuts down when it cannot write its log."""

import errno
import shutil
import tempfile
from collections.abc import Callable

import psycopg
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from core.api.problems import problem

RESERVE_BYTES = 256 * 2**20
FULL = "less than 256 MB is free, so uploads are refused"


def has_room(size: int = 0) -> bool:
    home = settings.HCP_HOME.root
    in_home = not home.exists() or shutil.disk_usage(home).free >= RESERVE_BYTES + size
    # A large upload waits in the temporary folder before it is stored.
    return in_home and shutil.disk_usage(tempfile.gettempdir()).free > size


def is_disk_full(error: BaseException | None) -> bool:
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT)
    return error is not None and isinstance(error.__cause__, psycopg.errors.DiskFull)


def disk_full(request: HttpRequest) -> HttpResponse:
    detail = _(
        "The server's disk is full, so this was not saved. Ask its operator to free some space, then send it again."
    )
    if request.path.startswith("/api/"):
        return problem(507, "disk_full", detail)
    return render(None, "parts/disk_full.html", {"detail": detail}, status=507)


def upload_room_middleware(
    get_response: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    def middleware(request: HttpRequest) -> HttpResponse:
        # Sizes are capped at the reserve, which is above the largest upload: such a file is refused for its size.
        size = request.headers.get("Content-Length", "")
        if (
            request.content_type != "multipart/form-data"
            or not size.isdecimal()
            or has_room(min(int(size), RESERVE_BYTES))
        ):
            return get_response(request)
        # A browser shows no reply until it has sent everything.
        for _megabyte in range(RESERVE_BYTES // 2**20):
            if not request.read(2**20):
                break
        return disk_full(request)

    return middleware
