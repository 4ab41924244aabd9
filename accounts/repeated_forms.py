"""A form that is sent again, by a reload or a second click, acts once.

Django masks the CSRF token afresh for each page that it draws. So the same token with the same contents is the same
form sent twice, and no template or view needs anything of its own.
"""

import hashlib
import json
import time
from base64 import urlsafe_b64encode
from collections.abc import Callable
from datetime import timedelta
from functools import wraps
from typing import Any

from cryptography.fernet import Fernet, InvalidToken
from django.contrib import messages
from django.db import connection
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect
from django.middleware.csrf import CSRF_TOKEN_LENGTH
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from accounts.models import SentForm
from accounts.redirects import back

# Long enough for an impatient second click, after which the browser never shows the first reply.
PAGE_IS_KEPT = timedelta(minutes=2)
# Longer than a session, after which the form's token is refused anyway.
FORM_IS_REMEMBERED = timedelta(days=30)
LONGEST_WAIT_SECONDS = 60

View = Callable[..., HttpResponseBase]


def acts_once(view: View) -> View:
    """For a signed-in user's view. Every `project_page` has it already."""

    @wraps(view)
    def once(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        if not _is_from_a_page(request):
            return view(request, **arguments)
        fingerprint, cipher = _identify(request)
        if earlier := _claim(fingerprint):
            return _reply_again(request, earlier, cipher)
        sent, writes = SentForm.objects.filter(pk=fingerprint), _Writes()
        try:
            with connection.execute_wrapper(writes):
                response = view(request, **arguments)
        except Exception:
            sent.delete()
            raise
        if writes.seen and (reply := _reply_to_keep(response, cipher)):
            sent.update(is_finished=True, **reply)
        else:
            # A preview, a download or a form with errors may run as often as it is sent.
            sent.delete()
        return response

    return once


def forget_old_forms() -> None:
    now = timezone.now()
    SentForm.objects.filter(sent_at__lt=now - FORM_IS_REMEMBERED).delete()
    SentForm.objects.filter(sent_at__lt=now - PAGE_IS_KEPT).exclude(page=b"").update(page=b"")


class _Writes:
    seen = False

    def __call__(self, execute: Callable[..., Any], sql: Any, *arguments: Any) -> Any:
        self.seen = self.seen or str(sql).lstrip().startswith(("INSERT", "UPDATE", "DELETE"))
        return execute(sql, *arguments)


def _is_from_a_page(request: HttpRequest) -> bool:
    """A page's scripts send the same request again on purpose, for instance to renew a lease."""
    by_script = "HX-Request" in request.headers or request.headers.get("Sec-Fetch-Mode", "navigate") != "navigate"
    return not by_script and len(request.POST.get("csrfmiddlewaretoken", "")) == CSRF_TOKEN_LENGTH


def _identify(request: HttpRequest) -> tuple[str, Fernet]:
    """The reply may show a new secret, so it is kept under a key that only the form itself gives."""
    files = []
    for field, uploads in request.FILES.lists():
        for upload in uploads:
            digest = hashlib.sha256()
            for chunk in upload.chunks():
                digest.update(chunk)
            upload.seek(0)
            files.append((field, upload.name, digest.hexdigest()))
    form = json.dumps([request.user.pk, request.get_full_path(), sorted(request.POST.lists()), files])
    name, key = (salted_hmac(f"sent form {use}", form, algorithm="sha256") for use in ("name", "key"))
    return name.hexdigest(), Fernet(urlsafe_b64encode(key.digest()))


def _claim(fingerprint: str) -> SentForm | None:
    """None if this request is the one to act. Otherwise the earlier one, once it has finished."""
    deadline = time.monotonic() + LONGEST_WAIT_SECONDS
    while True:
        form, is_first = SentForm.objects.get_or_create(pk=fingerprint)
        if is_first:
            return None
        if form.is_finished or time.monotonic() > deadline:
            return form
        time.sleep(0.1)


def _reply_to_keep(response: HttpResponseBase, cipher: Fernet) -> dict[str, bytes]:
    if isinstance(response, HttpResponseRedirect):
        return {"location": cipher.encrypt(response.url.encode())}
    is_page = response.get("Content-Type", "").startswith("text/html") and "Content-Disposition" not in response
    if isinstance(response, HttpResponse) and response.status_code == 200 and is_page:
        return {"page": cipher.encrypt(response.content)}
    return {}


def _reply_again(request: HttpRequest, form: SentForm, cipher: Fernet) -> HttpResponseBase:
    try:
        return HttpResponse(cipher.decrypt(bytes(form.page), ttl=PAGE_IS_KEPT.seconds))
    except InvalidToken:
        messages.info(request, _("You had already sent this form, so it was not carried out a second time."))
        return HttpResponseRedirect(cipher.decrypt(bytes(form.location)).decode()) if form.location else back(request)
