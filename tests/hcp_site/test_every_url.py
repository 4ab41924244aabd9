"""Walks every URL as each role, as a stranger, and with another project's key. A new URL is walked by itself."""

import pytest
from django.test import Client
from django.urls import get_resolver
from django.utils import timezone
from django.utils.regex_helper import normalize

from accounts.keys import create_key
from grounding.generation.library import load_template
from grounding.generation.models import Batch
from grounding.memos.checks import submit_check
from grounding.policies import current_policy
from grounding.trials.replay import start_trial
from grounding.verifier import Policy
from hcp_site.demo.files import demo_files
from review.coach.models import Refit
from review.configuration import reason_codes
from review.integrations.jira.models import Ticket
from review.integrations.webhooks.models import Delivery, Endpoint
from review.models import ActionItem, SignedClaim, Suspension
from tests.support.cast import WRONG, Api, work
from tests.support.desk import task_of
from tests.support.incidents import reject, sign

ROLES = ("assistant", "counsel", "partner", "engineer", "admin", "auditor")
PAGES, API = "/p/%(project)s/", "/api/v1/"
ADMINS_ALONE = ("members/", "keys/", "sources/", "jira/", "webhooks/", "review-settings/")
# These are 404 unless the query says what to show.
NEED_A_QUERY = ("/compare/", "/source/", "/cases/", "/changes/")
# The hook is for Jira, which proves itself with a signature.
KEYLESS = ("/api/v1/schema/", "/api/v1/docs/", "/api/v1/jira/%(hook_id)s/")


def routes(prefix, patterns=None, above=""):
    for entry in get_resolver().url_patterns if patterns is None else patterns:
        pattern = above + entry.pattern.regex.pattern.removeprefix("^")
        if hasattr(entry, "url_patterns"):
            yield from routes(prefix, entry.url_patterns, pattern)
        elif (route := "/" + normalize(pattern)[0][0]).startswith(prefix) and route not in KEYLESS:
            yield route


@pytest.fixture
def ids(firm):
    """One real row of the firm's for each kind of id that a URL takes."""
    project, admin, today = firm.project, firm.users["admin"], timezone.localdate()
    document = firm.api.upload(*next(demo_files())).json()["id"]
    work()
    snapshot = firm.api.post("snapshots/", {"documents": [document]}).json()["id"]
    incident = reject(firm, snapshot, "本合同的借款金额为人民币500元。")
    run = firm.api.verify(snapshot, WRONG)
    signed = sign(firm, firm.api.verify(snapshot, "本合同的借款金额为人民币50元。"))
    task, policy = task_of(run), current_policy(project)
    endpoint = Endpoint.objects.create(project=project, url="https://app.example/", events=[], secret="", paused=True)
    rows = {
        "member_id": firm.users["engineer"].memberships.get(),
        "key_id": create_key(project, "App", ["verify"], actor=admin)[0],
        "reading_id": project.documents.get().reading,
        "source_id": firm.source,
        "trial_id": start_trial(project, policy, Policy(), ""),
        "batch_id": Batch.objects.create(
            project=project, snapshot_id=snapshot, template=load_template(project, "loan")
        ),
        "bulk-verification_id": project.bulks.create(snapshot_id=snapshot),
        "check_id": submit_check(project, snapshot, "memo.txt", WRONG.encode(), actor=admin),
        "task_id": task,
        "suspension_id": Suspension.objects.create(project=project, task=task, document_type="x", ordered_by=admin),
        "signed_id": SignedClaim.objects.create(project=project, decision=task_of(signed).decision, start=0, end=1),
        "item_id": ActionItem.objects.create(task=task, text="Check", owner=admin, due_on=today),
        "reason_id": reason_codes(project.pk)[0],
        "lesson_id": incident.lesson,
        "refit_id": Refit.objects.create(project=project, base=policy, weights={}, figures={}),
        "incident_id": incident,
        "ticket_id": Ticket.objects.get_or_create(incident=incident)[0],
        "endpoint_id": endpoint,
        "delivery_id": Delivery.objects.create(endpoint=endpoint, event="run.released", body="{}", wake_at=None),
    }
    chat = firm.api.post("answers/", {"snapshot": snapshot, "question": "借款金额是多少？"}).json()["id"]
    plain = {
        "run_id": run["id"],
        "chat_id": chat,
        "model": snapshot,
        "snapshot_id": snapshot,
        "year": today.year,
        "month": today.month,
    }
    words = {"number": 1, "position": 0, "extension": "csv", "layout": "chat", "section": "rules", "name": "loan"}
    documents = dict.fromkeys(("document_id", "document", "old_id"), document)
    return {"project": project.slug, **{name: row.pk for name, row in rows.items()}, **plain, **words, **documents}


def url_of(route, ids):
    if route.startswith(API) and "%(id)s" in route:
        kind = route.split("/")[3].removesuffix("es" if "batches" in route else "s")
        return route % (ids | {"id": ids[f"{kind}_id"]})
    return route % (ids | ({"section": "overview", "name": "loss"} if "/reports/%(section)s/%(name)s" in route else {}))


def statuses(client, urls, methods=("get", "post")):
    return {(method, url): getattr(client, method)(url).status_code for url in urls for method in methods}


def other_than(found, *expected):
    return {request: status for request, status in found.items() if status not in expected}


def test_every_page_opens_for_the_roles_that_it_is_for(firm, ids):
    urls = [url_of(route, ids) for route in routes(PAGES) if not route.endswith(NEED_A_QUERY)]
    assert len(urls) > 80
    for role in ROLES:
        found = statuses(firm.login(role), urls, ["get"])
        assert other_than(found, 200, 302, 405, *([] if role == "admin" else [403])) == {}, role
        if role != "admin":
            guarded = {
                key: status
                for key, status in found.items()
                if key[1].startswith(tuple(PAGES % ids + each for each in ADMINS_ALONE))
            }
            assert other_than(guarded, 403) == {}, role


@pytest.mark.parametrize("role", ROLES)
def test_an_empty_form_breaks_no_page_and_an_auditor_changes_nothing(firm, ids, role):
    before = firm.actions()
    found = statuses(firm.login(role), [url_of(route, ids) for route in routes(PAGES)], ["post"])
    assert other_than(found, 200, 204, 302, 400, 403, 404, 405, 409) == {}
    assert role != "auditor" or firm.actions() == before


def test_no_page_opens_for_a_visitor_or_a_stranger(firm, stranger, ids):
    urls, before = [url_of(route, ids) for route in routes(PAGES)], firm.actions()
    assert {Client().get(url)["Location"].partition("?")[0] for url in urls} == {"/accounts/login/"}
    assert other_than(statuses(stranger.login("admin"), urls), 404) == {}
    assert firm.actions() == before


def test_a_strangers_own_project_is_no_way_to_the_firms_ids(firm, stranger, ids):
    stranger.users["admin"].memberships.update(roles=list(ROLES))
    urls = [url_of(route, ids | {"project": "stranger"}) for route in routes(PAGES) if "_id)s" in route]
    before = firm.actions()
    assert other_than(statuses(stranger.login("admin"), urls), 404, 405) == {}
    assert firm.actions() == before


def test_the_api_opens_to_the_firms_key_alone(firm, stranger, ids):
    urls = [url_of(route, ids) for route in routes(API)]
    assert other_than(statuses(Client(), urls), 401) == {}
    assert other_than(statuses(firm.login("admin"), urls), 401) == {}
    assert other_than(statuses(Api(create_key(firm.project, "None", [], actor=None)[1]).client, urls), 403, 405) == {}
    assert other_than(statuses(firm.api.client, urls, ["get"]), 200, 400, 405, 409) == {}

    with_ids = [url_of(route, ids) for route in routes(API) if "%(" in route]
    assert other_than(statuses(stranger.api.client, with_ids), 404, 405) == {}
    for url in set(urls) - set(with_ids):
        listed = stranger.api.client.get(url).text
        assert not any(str(ids[name]) in listed for name in ("run_id", "snapshot_id", "document_id"))
