"""Where to send a user whose request cannot be answered with a page."""

from pathlib import PurePosixPath
from urllib.parse import urlsplit

from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponseBase, HttpResponseRedirect
from django.urls import is_valid_path
from django.utils.http import url_has_allowed_host_and_scheme
from django_htmx.http import HttpResponseClientRedirect
from django_htmx.middleware import HtmxDetails


def to_login(request: HttpRequest) -> HttpResponseBase:
    if htmx := HtmxDetails(request):
        return HttpResponseClientRedirect(redirect_to_login(urlsplit(htmx.current_url or "/").path).url)
    return redirect_to_login(request.get_full_path())


def back(request: HttpRequest) -> HttpResponseBase:
    referrer = request.headers.get("Referer", "")
    url = referrer if url_has_allowed_host_and_scheme(referrer, request.get_host()) else "/"
    return HttpResponseClientRedirect(url) if HtmxDetails(request) else HttpResponseRedirect(url)


def to_page_above(request: HttpRequest) -> HttpResponseBase:
    """From /p/firm/keys/7/rotate/, which only takes a form, to /p/firm/keys/."""
    above = (f"{path}/" for path in PurePosixPath(request.path).parents)
    return HttpResponseRedirect(next(filter(is_valid_path, above), "/"))
