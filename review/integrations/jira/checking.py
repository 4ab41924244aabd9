"""The "test connection" button. It creates nothing in Jira."""

from collections.abc import Iterator
from typing import Any

from django.contrib.messages import ERROR, SUCCESS, WARNING
from django.utils.translation import gettext as _

from core.localization import localized
from review.integrations.deliveries import DeliveryError
from review.integrations.jira.client import Jira, RefusalError, connected
from review.integrations.jira.content import find_field
from review.integrations.jira.models import Connection, Deployment

# A message's level, and its text.
Result = tuple[int, str]


def check_connection(connection: Connection) -> Iterator[Result]:
    try:
        with connected(connection) as jira:
            if (jira.api.server_info()["deploymentType"] == "Cloud") != (connection.deployment == Deployment.CLOUD):
                yield ERROR, _("The Jira at this address is of the other kind. Change “Kind of Jira”.")
                return
            yield SUCCESS, _("Signed in to Jira as %s.") % jira.api.myself()["displayName"]
            yield _check_project(jira, connection)
            known_fields = jira.api.fields()
            for row in connection.mapping:
                find_field(row["field"], known_fields)
    except DeliveryError as error:
        yield ERROR, localized(error.message)


def _check_project(jira: Jira, connection: Connection) -> Result:
    names = {"project": connection.project_key, "type": connection.issue_type}
    try:
        issue_types: list[dict[str, Any]] = jira.api.project(connection.project_key).raw["issueTypes"]
    except RefusalError as error:
        if error.code != "not_found":
            raise
        return WARNING, _("This account sees no project %(project)s.") % names
    if any(connection.issue_type in (each["id"], each["name"]) for each in issue_types):
        return SUCCESS, _("Project %(project)s has the issue type %(type)s.") % names
    names["known"] = ", ".join(each["name"] for each in issue_types)
    return ERROR, _("Project %(project)s has no issue type %(type)s. It has: %(known)s.") % names
