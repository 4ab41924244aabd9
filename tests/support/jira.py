"""A loopback Jira. It keeps Jira's limits, notes each request that breaks its rules, and misbehaves on demand."""

import json
import re
import threading
import time
from base64 import b64encode
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

API = "/rest/api/2/"
EMAIL = "hcp@firm.example"
CATEGORIES = {"待办": "new", "处理中": "indeterminate", "完成": "done"}
TRANSITIONS = {"11": "待办", "21": "处理中", "31": "完成"}
FIELDS = [
    {"id": "summary", "name": "Summary", "schema": {"type": "string"}},
    {"id": "labels", "name": "Labels", "schema": {"type": "array", "items": "string"}},
    {"id": "priority", "name": "Priority", "schema": {"type": "priority"}},
    {"id": "components", "name": "Components", "schema": {"type": "array", "items": "component"}},
    {"id": "customfield_10001", "name": "原因", "schema": {"type": "option"}},
    {"id": "customfield_10002", "name": "Incident", "schema": {"type": "number"}},
]
KNOWN_FIELDS = {"project", "issuetype", "description", *(each["id"] for each in FIELDS)}
LONGEST_LINE, LONGEST_TEXT = 255, 32_767


@dataclass
class Issue:
    number: int
    fields: dict
    created: float = field(default_factory=lambda: time.time())
    status: str = "待办"
    comments: list = field(default_factory=list)

    @property
    def id(self):
        return str(10_000 + self.number)

    @property
    def key(self):
        return f"LAW-{self.number}"

    def bean(self):
        fields = {"labels": self.fields["labels"], "status": _status(self.status)}
        return {"id": self.id, "key": self.key, "fields": fields}


def _status(name):
    return {"name": name, "statusCategory": {"key": CATEGORIES[name]}}


def _units(text):
    return len(text.encode("utf-16-le")) // 2


def _broken_limits(fields):
    problems = dict.fromkeys(fields.keys() - KNOWN_FIELDS, "Field cannot be set.")
    if not 0 < _units(fields["summary"]) <= LONGEST_LINE or re.search("[\r\n]", fields["summary"]):
        problems["summary"] = "One line of at most 255 characters."
    if _units(fields["description"]) > LONGEST_TEXT:
        problems["description"] = "The entered text is too long."
    if any(re.search(r"\s", label) or _units(label) > LONGEST_LINE for label in fields["labels"]):
        problems["labels"] = "A label has no spaces."
    return problems


class LoopbackJira(ThreadingHTTPServer):
    """`trouble(method, path)` may return "drop" (before acting), "drop_after", "500_after", "429" or "503"."""

    def __init__(self, *, cloud=True, check=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.cloud, self.token, self.lag, self.retry_after = cloud, "first-token", 0, 600
        self.transitions, self.longest_page = dict(TRANSITIONS), 100
        self.trouble = lambda method, path: None
        # Takes a request and its reply, and returns what is wrong with their shapes.
        self.check = check or (lambda *exchange: [])
        self.issues, self.requests, self.violations = [], [], []
        self.lock = threading.Lock()
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *exception):
        self.shutdown()
        self.server_close()

    def fail_once(self, method, path, how):
        waiting = [how]
        self.trouble = lambda m, p: waiting.pop() if waiting and m == method and p.endswith(path) else None

    def accepts(self, authorization):
        basic = "Basic " + b64encode(f"{EMAIL}:{self.token}".encode()).decode()
        return authorization == (basic if self.cloud else f"Bearer {self.token}")

    def answer(self, method, path, query, body, signed_in):
        if path == "serverInfo":
            return 200, {"baseUrl": self.url, "deploymentType": "Cloud" if self.cloud else "Server"}
        if path == "field":
            return 200, FIELDS
        if path in ("search", "search/jql"):
            return self._search(path, query, signed_in)
        if not signed_in:
            # Jira treats a bad token as no token, and so blames the project.
            return (400, {"errors": {"project": "valid project is required"}}) if path == "issue" else (401, None)
        if path == "myself":
            return 200, {"displayName": "HCP Robot"}
        if path == "project/LAW":
            return 200, {"key": "LAW", "issueTypes": [{"id": "10001", "name": "Task"}, {"id": "10002", "name": "Bug"}]}
        if (method, path) == ("POST", "issue"):
            return self._create(body["fields"])
        kind, name, *part = path.split("/")
        issue = next((each for each in self.issues if kind == "issue" and name in (each.id, each.key)), None)
        return self._on_issue(issue, method, "".join(part), body) if issue else (404, {"errorMessages": ["Not found."]})

    def _create(self, fields):
        if problems := _broken_limits(fields):
            self.violations.append(problems)
        elif fields["project"] != {"key": "LAW"} or fields["issuetype"] not in ({"name": "Task"}, {"id": "10002"}):
            problems = {"issuetype": "Specify a valid issue type"}
        if problems:
            return 400, {"errorMessages": [], "errors": problems}
        self.issues.append(issue := Issue(len(self.issues) + 1, fields))
        return 201, {"id": issue.id, "key": issue.key, "self": f"{self.url}{API}issue/{issue.id}"}

    def _search(self, path, query, signed_in):
        if self.cloud != (path == "search/jql"):
            self.violations.append(f"{path} does not exist here")
            return 410, None
        labels = set(re.findall(r'"([^"]+)"', re.fullmatch(r"labels in \((.+)\) ORDER BY.*", query["jql"][0])[1]))
        indexed = [issue for issue in self.issues if signed_in and issue.created + self.lag <= time.time()]
        found = [issue.bean() for issue in indexed if labels & set(issue.fields["labels"])]
        start = int(query.get("nextPageToken" if self.cloud else "startAt", [0])[0])
        end = start + min(int(query.get("maxResults", [50])[0]), self.longest_page)
        if not self.cloud:
            return 200, {"issues": found[start:end], "total": len(found)}
        more = {"nextPageToken": str(end)} if end < len(found) else {}
        return 200, {"issues": found[start:end], "isLast": not more, **more}

    def _on_issue(self, issue, method, part, body):
        if (method, part) == ("GET", "comment"):
            return 200, {"comments": [{"id": str(n), "body": text} for n, text in enumerate(reversed(issue.comments))]}
        if (method, part) == ("POST", "comment"):
            issue.comments.append(body["body"])
            return 201, {"id": str(len(issue.comments)), "body": body["body"]}
        if (method, part) == ("GET", "transitions"):
            return 200, {"transitions": [{"id": id, "to": _status(name)} for id, name in self.transitions.items()]}
        if (method, part) == ("POST", "transitions"):
            if not isinstance(body["transition"]["id"], str):
                self.violations.append("A transition's id is a string")
            issue.status = self.transitions[str(body["transition"]["id"])]
            return 204, None
        return 200, issue.bean()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        jira, url = self.server, urlsplit(self.path)
        path, query = url.path.removeprefix(API), parse_qs(url.query)
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"] or 0)) or "null")
        signed_in = jira.accepts(self.headers["Authorization"])
        with jira.lock:
            jira.requests.append((self.command, path, body))
            trouble = jira.trouble(self.command, path)
            if trouble in ("429", "503"):
                return self._send(int(trouble), None, {"Retry-After": jira.retry_after} if trouble == "429" else {})
            if trouble == "drop":
                return None
            status, reply = jira.answer(self.command, path, query, body, signed_in)
            jira.violations += jira.check(self.command, url.path, query, body, status, reply)
        if trouble == "500_after":
            return self._send(500, None, {})
        if trouble == "drop_after":
            return None
        return self._send(status, reply, {} if signed_in else {"X-Seraph-LoginReason": "AUTHENTICATED_FAILED"})

    do_POST = do_GET

    def _send(self, status, reply, headers):
        content = b"" if reply is None else json.dumps(reply).encode()
        self.send_response(status)
        for name, value in (headers | {"Content-Type": "application/json", "Content-Length": len(content)}).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *arguments):
        pass


def connect(firm, jira, mapping=(), **changes):
    """Save the connection in its page, as the admin."""
    values = {
        "enabled": "on",
        "deployment": "cloud" if jira.cloud else "data_center",
        "url": jira.url,
        "email": EMAIL if jira.cloud else "",
        "new_token": jira.token,
        "project_key": "law",
        "issue_type": "Task",
        "form-TOTAL_FORMS": len(mapping),
        "form-INITIAL_FORMS": 0,
    }
    for number, row in enumerate(mapping):
        values |= {f"form-{number}-{name}": each for name, each in zip(("field", "fact", "text"), row, strict=True)}
    return firm.login("admin").post(firm.url("jira"), values | changes, follow=True)
