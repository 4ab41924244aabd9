import json
import threading
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer

import jsonschema
import pytest
from standardwebhooks import Webhook, WebhookVerificationError

from inference import entailment
from review.integrations.deliveries import MAX_ATTEMPTS
from review.integrations.webhooks.models import Delivery, Endpoint, Event
from review.integrations.webhooks.outbox import forget_delivered
from review.models import Notification
from tests.support.cast import RIGHT, WRONG, work
from tests.support.incidents import QUESTION, clock, escape, press, reject, text_of


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.calls.append((self.rfile.read(int(self.headers["Content-Length"])), dict(self.headers)))
        if self.server.status:
            self.send_response(self.server.status)
            for name, value in self.server.headers.items():
                self.send_header(name, value)
            self.end_headers()

    def log_message(self, *arguments):
        pass


@pytest.fixture
def app(firm, monkeypatch):
    """An upstream app, subscribed to every event. With no `status` it hangs up."""
    monkeypatch.setenv("HCP_PRIVATE_NETWORKS", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.calls, server.status, server.headers = [], 204, {}
        server.url = f"http://127.0.0.1:{server.server_port}/hook"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        server.secret = press(firm, "admin", "webhooks", url=server.url, events=Event.values).context["secret"]
        server.endpoint = Endpoint.objects.get().pk
        yield server
        server.shutdown()


def events(app, secret=None):
    return [Webhook(secret or app.secret).verify(body, headers) for body, headers in app.calls]


def test_each_ending_of_a_run_is_told_signed_and_with_no_text(firm, snapshot, app, monkeypatch):
    rejected = reject(firm, snapshot, question=QUESTION)
    work()
    escaped = escape(firm, snapshot)
    work()
    monkeypatch.setattr(entailment, "model_name", lambda: "/no/such/folder")
    failed = firm.api.verify(snapshot, "乙方逾期还款的，应当向甲方支付违约金20万元。")
    assert [(event["type"], event["data"]["id"]) for event in events(app)] == [
        ("run.held", str(rejected.run_id)),
        ("run.rejected", str(rejected.run_id)),
        ("run.released", str(escaped.run_id)),
        ("run.withdrawn", str(escaped.run_id)),
        ("run.failed", failed["id"]),
    ]
    assert json.dumps(events(app), ensure_ascii=False).isascii()


def test_another_projects_run_and_an_unwanted_event_are_not_told(firm, stranger, snapshot, app):
    stranger.api.verify(stranger.api.seal(note=RIGHT), RIGHT)
    press(firm, "admin", "webhook", app.endpoint, url=app.url, events=[Event.WITHDRAWN])
    firm.api.verify(snapshot, RIGHT)
    assert app.calls == []


@pytest.mark.parametrize("status", [None, 302, 500])
def test_a_failed_delivery_is_tried_again_later_under_the_same_id(firm, snapshot, app, status):
    app.status, app.headers = status, {"Location": app.url}
    with clock() as time:
        firm.api.verify(snapshot, RIGHT)
        assert len(app.calls) == 1
        assert "Trying again at" in text_of(firm, "admin", "webhook", app.endpoint)
        app.status = 200
        time.shift(timedelta(minutes=1))
        work()
        assert len(events(app)) == 2
    assert len({headers["webhook-id"] for _body, headers in app.calls}) == 1
    assert [attempt.status for attempt in Delivery.objects.get().log.all()] == [status, 200]


def test_retry_after_is_obeyed(firm, snapshot, app):
    app.status, app.headers = 429, {"Retry-After": "3600"}
    with clock() as time:
        firm.api.verify(snapshot, RIGHT)
        for minutes, calls in ((55, 1), (10, 2)):
            time.shift(timedelta(minutes=minutes))
            work()
            assert len(app.calls) == calls


def test_after_the_last_attempt_admins_are_told_and_the_event_is_kept_for_replay(firm, snapshot, app):
    app.status = 500
    with clock() as time:
        firm.api.verify(snapshot, RIGHT)
        for _ in range(MAX_ATTEMPTS + 2):
            time.shift(timedelta(days=5))
            work()
        assert len(app.calls) == MAX_ATTEMPTS
        assert Notification.objects.get().user == firm.users["admin"]
        forget_delivered()
        app.status = 200
        press(firm, "admin", "webhook-replay", app.endpoint)
        assert Delivery.objects.get().error is None
        forget_delivered()
    assert not Delivery.objects.exists()


def test_a_410_pauses_the_endpoint_and_later_events_wait_to_be_replayed(firm, snapshot, app):
    app.status = 410
    for _ in range(2):
        firm.api.verify(snapshot, RIGHT)
    assert len(app.calls) == 1
    app.status = 200
    press(firm, "admin", "webhook", app.endpoint, url=app.url, events=Event.values)
    press(firm, "admin", "webhook-replay", app.endpoint)
    assert len(app.calls) == 3


def test_a_rotated_secret_signs_beside_the_new_one_for_a_day(firm, snapshot, app):
    with clock() as time:
        new_secret = press(firm, "admin", "webhook-rotate", app.endpoint).context["secret"]
        firm.api.verify(snapshot, RIGHT)
        assert events(app) == events(app, new_secret) != []
        time.shift(timedelta(hours=25))
        app.calls.clear()
        press(firm, "admin", "webhook-replay", app.endpoint, Delivery.objects.get().pk, attempts=1)
        assert len(events(app, new_secret)) == 1
        with pytest.raises(WebhookVerificationError):
            events(app)


def test_the_outbound_guard_applies(firm, app, monkeypatch):
    monkeypatch.setattr("review.integrations.webhooks.pages.TEST_WAIT_SECONDS", 0)
    monkeypatch.delenv("HCP_PRIVATE_NETWORKS")
    press(firm, "admin", "webhook-test", app.endpoint)
    assert app.calls == []
    assert "HCP_PRIVATE_NETWORKS" in text_of(firm, "admin", "webhook", app.endpoint)


def test_endpoints_are_for_their_own_projects_admins(firm, stranger, app):
    assert app.secret not in Endpoint.objects.get().secret + text_of(firm, "admin", "webhook", app.endpoint)
    assert press(firm, "engineer", "webhook-remove", app.endpoint).status_code == 403
    assert press(stranger, "admin", "webhook-remove", app.endpoint).status_code == 404
    press(firm, "admin", "webhook-remove", app.endpoint)
    assert not Endpoint.objects.exists()


def test_an_endpoint_that_fails_slowly_is_rested_so_that_it_cannot_tie_up_the_workers(firm, snapshot, app, monkeypatch):
    monkeypatch.setattr("review.integrations.deliveries.SLOW_SECONDS", 0)
    app.status = None
    with clock() as time:
        for _ in range(3):
            firm.api.verify(snapshot, RIGHT)
        assert len(app.calls) == 1
        app.status = 200
        time.shift(timedelta(minutes=2))
        work()
    assert len(app.calls) == 4


def test_events_follow_the_openapi_schema(firm, snapshot, app):
    firm.api.verify(snapshot, WRONG, metadata={"chat": "c-1"})
    firm.api.verify(snapshot, RIGHT)
    schema = firm.api.get("schema/", format="json").json()
    assert set(schema["webhooks"]) == {*Event.values, "endpoint.test"}
    held, released = events(app)
    assert (held["data"]["metadata"], released["data"]["claims"][0]["status"]) == ({"chat": "c-1"}, "proven")
    for event in (held, released):
        body = schema["webhooks"][event["type"]]["post"]["requestBody"]["content"]["application/json"]["schema"]
        jsonschema.validate(event, body | {"components": schema["components"]})


def test_a_failing_endpoint_says_so_at_once_and_a_second_press_of_replay_sends_nothing(firm, snapshot, app):
    app.status = 500
    firm.api.verify(snapshot, RIGHT)
    listed = text_of(firm, "admin", "webhooks")
    assert ("Last attempt failed" in listed, "Not delivered 1" in listed, "In use" in listed) == (True, True, False)
    app.status = 200
    for _ in range(2):
        press(firm, "admin", "webhook-replay", app.endpoint, Delivery.objects.get().pk, attempts=1)
        press(firm, "admin", "webhook-replay", app.endpoint)
    assert len(app.calls) == 2
    assert "In use" in text_of(firm, "admin", "webhooks")


def test_replay_on_a_paused_endpoint_is_refused(firm, snapshot, app):
    press(firm, "admin", "webhook", app.endpoint, url=app.url, events=Event.values, paused=True)
    firm.api.verify(snapshot, RIGHT)
    reply = press(firm, "admin", "webhook-replay", app.endpoint).text
    assert ("nothing was sent" in reply, "Queued" in reply, app.calls) == (True, False, [])
