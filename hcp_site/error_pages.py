"""Errors raised outside any view: problem details for the API, a page for everyone else."""

import sys

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.views import defaults

from core.api.problems import problem
from hcp_site.operations.disk import disk_full, is_disk_full


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if request.path.startswith("/api/"):
        return problem(400, "bad_request", _("The request could not be read."))
    return defaults.bad_request(request, exception)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if request.path.startswith("/api/"):
        return problem(404, "not_found", _("There is no such address in this API."))
    return defaults.page_not_found(request, exception)


def server_error(request: HttpRequest) -> HttpResponse:
    if is_disk_full(sys.exception()):
        return disk_full(request)
    if request.path.startswith("/api/"):
        return problem(500, "server_error", _("Something went wrong on the server. Nothing was released."))
    return defaults.server_error(request)
