"""Keeps the live server's requests within their test.

Closing a page does not stop the request that it has just sent. One that is still running when the test's tables are
emptied can deadlock with that, and leave the rows to the next test.
"""

import threading

import pytest


class Door:
    """A WSGI application that lets requests through while it is open, and counts those inside."""

    def __init__(self, application):
        self.application, self.is_open, self.inside, self.changed = application, False, 0, threading.Condition()

    def __call__(self, environ, start_response):
        with self.changed:
            is_admitted = self.is_open
            self.inside += is_admitted
        if not is_admitted:
            start_response("503 Service Unavailable", [("Content-Length", "0")])
            return
        try:
            response = self.application(environ, start_response)
            try:
                yield from response
            finally:
                response.close()
        finally:
            with self.changed:
                self.inside -= 1
                self.changed.notify_all()

    def shut(self):
        with self.changed:
            self.is_open = False
            assert self.changed.wait_for(lambda: not self.inside, timeout=150), "A request outlived its test"


@pytest.fixture(scope="session")
def door(live_server):
    httpd = live_server.thread.httpd
    httpd.set_app(Door(httpd.get_app()))
    return httpd.get_app()


@pytest.fixture(autouse=True)
def _requests_end_with_their_test(request):
    if "live_server" not in request.fixturenames:
        yield
        return
    # Asked for first, so that it is torn down after this.
    request.getfixturevalue("transactional_db")
    door = request.getfixturevalue("door")
    door.is_open = True
    yield
    door.shut()
