"""The `jira` package, set up to send each request once, with its failures sorted by what they mean."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from http import HTTPStatus
from typing import Any, NamedTuple

import requests
from jira import JIRA, JIRAError
from jira.resilientsession import parse_errors

from audit.encryption import UndecryptableError, decrypt
from core.bilingual import Bilingual
from core.outbound import guard
from review.integrations import deliveries
from review.integrations.deliveries import DeliveryError
from review.integrations.jira.models import DONE, Connection, Deployment

LABELS_A_SEARCH = 50
PAGE_SIZE = MOST_PAGES = 100

UNAUTHORISED = Bilingual(
    "Jira 不接受该账号或令牌，令牌可能已过期。",
    "Jira does not accept the account or token. The token may have expired.",
)
RATE_LIMITED = Bilingual("Jira 要求降低请求频率。", "Jira asked for fewer requests.")
REDIRECTED = Bilingual(
    "该地址跳转到了别处，请填写 Jira 的最终地址。", "The address redirects elsewhere. Enter Jira's final address."
)
REFUSED = Bilingual("Jira 返回 HTTP {status}。{detail}", "Jira answered HTTP {status}. {detail}")
NOT_JIRA = Bilingual("该地址的回复不像来自 Jira。", "The reply from this address does not look like Jira's.")


class RefusalError(DeliveryError):
    """The request certainly took no effect. After any other DeliveryError it may have."""


class Issue(NamedTuple):
    id: str
    key: str
    labels: Sequence[str] = ()
    status: str = ""
    is_done: bool = False

    @classmethod
    def of(cls, raw: dict[str, Any]) -> "Issue":
        fields = raw.get("fields") or {}
        status = fields.get("status") or {}
        is_done = status.get("statusCategory", {}).get("key") == DONE
        return cls(str(raw["id"]), raw["key"], fields.get("labels") or (), status.get("name", "")[:255], is_done)


class Jira:
    def __init__(self, connection: Connection) -> None:
        token, is_cloud = decrypt(connection.token), connection.deployment == Deployment.CLOUD
        self.api = JIRA(
            connection.url,
            basic_auth=(connection.email, token) if is_cloud else None,
            token_auth=None if is_cloud else token,
            get_server_info=False,
            # The package would repeat a creation whose reply was lost.
            max_retries=0,
            timeout=deliveries.TIMEOUT_SECONDS,
            logging=False,
        )
        # Left unset, the package calls a search that Cloud has removed.
        self.api.deploymentType = "Cloud" if is_cloud else "Server"
        guard(self.api._session).hooks["response"].append(_check)

    def create(self, fields: dict[str, Any]) -> Issue:
        return Issue.of(self.api.create_issue(fields, prefetch=False).raw)

    def issue(self, issue_id: str) -> Issue:
        """Unlike a search, this is never behind."""
        return Issue.of(self.api.issue(issue_id, fields="status").raw)

    def labelled(self, labels: Sequence[str]) -> list[Issue]:
        """The issues that bear any of these labels of ours, oldest first."""
        query = "labels in ({}) ORDER BY created ASC".format(", ".join(f'"{label}"' for label in labels))
        issues: list[Issue] = []
        token = None
        # Jira may cut a page short at any length.
        for _page in range(MOST_PAGES):
            found = self._search(query, len(issues), token)
            issues += map(Issue.of, found["issues"])
            token = None if found.get("isLast") else found.get("nextPageToken")
            if not token and not (found["issues"] and len(issues) < found.get("total", 0)):
                return issues
        raise DeliveryError("not_jira", NOT_JIRA)

    def _search(self, query: str, start: int, token: str | None) -> Any:
        """Cloud pages by token, and Data Center by position."""
        options: dict[str, Any] = {"maxResults": PAGE_SIZE, "fields": "status,labels", "json_result": True}
        if self.api.deploymentType == "Cloud":
            return self.api.enhanced_search_issues(query, nextPageToken=token, **options)
        return self.api.search_issues(query, startAt=start, **options)

    def comment_once(self, issue_id: str, mark: str, body: str) -> None:
        newest = self.api.comments(issue_id, max_results=100, order_by="-created")
        if not any(mark in comment.body for comment in newest):
            self.api.add_comment(issue_id, f"{body}\n\n{mark}")

    def reopen(self, issue_id: str) -> bool:
        """False if the workflow has no way back. Names differ from site to site, so this goes by category."""
        ways = {way["to"]["statusCategory"]["key"]: way["id"] for way in reversed(self.api.transitions(issue_id))}
        if not (way := ways.get("new") or ways.get("indeterminate")):
            return False
        # `transition_issue` sends the id as a number, where Jira's schema asks for a string.
        self.api._session.post(self.api._get_url(f"issue/{issue_id}/transitions"), {"transition": {"id": str(way)}})
        return True


@contextmanager
def connected(connection: Connection) -> Iterator[Jira]:
    """Whatever goes wrong with Jira inside the block comes out as a DeliveryError."""
    try:
        jira = Jira(connection)
    except UndecryptableError:
        raise RefusalError("lost_secret", deliveries.LOST_SECRET, final=True) from None
    try:
        yield jira
    except (JIRAError, requests.JSONDecodeError, KeyError, TypeError, AttributeError) as error:
        raise DeliveryError("not_jira", NOT_JIRA) from error
    except requests.RequestException as error:
        raise deliveries.network_failure(error) from error
    finally:
        jira.api.close()


def _check(response: requests.Response, **_: Any) -> None:
    status = response.status_code
    # With an expired token Jira may carry on as if nobody had signed in, and answer 200 with nothing found.
    login = response.headers.get("X-Seraph-LoginReason", "")
    if status == HTTPStatus.UNAUTHORIZED or "FAILED" in login or "DENIED" in login:
        raise (DeliveryError if status == HTTPStatus.CREATED else RefusalError)("unauthorised", UNAUTHORISED)
    if status == HTTPStatus.TOO_MANY_REQUESTS:
        raise RefusalError("rate_limited", RATE_LIMITED, pause=deliveries.asked_pause(response) or deliveries.REST)
    if HTTPStatus.MULTIPLE_CHOICES <= status < HTTPStatus.BAD_REQUEST:
        raise DeliveryError("redirected", REDIRECTED, final=True)
    if response.ok:
        return
    message = REFUSED.format(status=status, detail=_complaints(response))
    if status >= HTTPStatus.INTERNAL_SERVER_ERROR or status in (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.CONFLICT):
        raise DeliveryError("unavailable", message, pause=deliveries.asked_pause(response))
    raise RefusalError("not_found" if status == HTTPStatus.NOT_FOUND else "refused", message, final=True)


def _complaints(response: requests.Response) -> str:
    """What Jira says is wrong. Anything else, such as a proxy's error page, is left out."""
    if "json" not in response.headers.get("Content-Type", ""):
        return ""
    return "".join(filter(str.isprintable, " ".join(map(str, parse_errors(response)))[:500]))
