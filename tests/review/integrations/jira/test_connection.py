import pytest

from review.integrations.jira.models import Connection
from tests.support.incidents import text_of
from tests.support.jira import connect


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({}, "Project LAW has the issue type Task."),
        ({"new_token": "stale"}, "token may have expired"),
        ({"project_key": "NOPE"}, "sees no project NOPE"),
        ({"issue_type": "Epic"}, "It has: Task, Bug."),
        ({"mapping": [("Severity", "fixed", "1")]}, "Jira has no field “Severity”"),
        ({"mapping": [("Summary", "fixed", "1")]}, "cannot be mapped"),
    ],
)
def test_testing_the_connection_names_what_is_wrong_and_creates_nothing(firm, jira, changes, said):
    assert said in connect(firm, jira, test="", **changes).content.decode()
    assert {method for method, _path, _body in jira.requests} == {"GET"}


def test_a_private_address_is_refused_unless_the_operator_lists_it(firm, jira, monkeypatch):
    monkeypatch.delenv("HCP_PRIVATE_NETWORKS")
    assert "HCP_PRIVATE_NETWORKS" in connect(firm, jira, test="").content.decode()
    assert jira.requests == []


def test_the_token_is_stored_encrypted_never_shown_and_not_carried_to_a_new_address(firm, jira):
    connect(firm, jira)
    assert jira.token not in Connection.objects.get().token + text_of(firm, "admin", "jira")
    assert "Enter the token" in connect(firm, jira, url=f"{jira.url}/other", new_token="").content.decode()
    assert Connection.objects.get().url == jira.url


def test_only_admins_open_the_page(firm, stranger):
    assert firm.login("engineer").get(firm.url("jira")).status_code == 403
    assert stranger.login("admin").get(firm.url("jira")).status_code == 404
