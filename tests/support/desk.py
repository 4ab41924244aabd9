"""Reviewers at their task pages, without a browser."""

from html.parser import HTMLParser

from tests.support.cast import work


class _Form(HTMLParser):
    """What a browser would send for the first form with this id, or for a whole fragment."""

    def __init__(self, html, form_id=None):
        super().__init__()
        self.form_id, self.inside, self.values, self.reading, self.select = form_id, form_id is None, {}, None, None
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        name = attributes.get("name")
        if tag == "form":
            self.inside = attributes.get("id") == self.form_id
        elif not self.inside:
            return
        elif tag == "input" and (attributes.get("type") not in ("checkbox", "radio") or "checked" in attributes):
            self.values.setdefault(name, []).append(attributes.get("value", ""))
        elif tag == "textarea":
            self.reading, self.values[name] = name, [""]
        elif tag == "select":
            self.select = name
        elif tag == "option" and (self.select not in self.values or "selected" in attributes):
            self.values[self.select] = [attributes["value"]]

    def handle_data(self, data):
        if self.reading:
            self.values[self.reading][0] += data.replace("\n", "\r\n")

    def handle_endtag(self, tag):
        self.reading = None
        self.inside = self.inside and tag != "form"


def task_of(run):
    """The task that settles a run, given as the API's reply."""
    from review.models import Task

    return Task.objects.get(referrals__run=run["id"])


class Desk:
    """One member with one task's page open. `task` may be a run as the API gives it."""

    def __init__(self, firm, name, task):
        self.task = task_of(task) if isinstance(task, dict) else task
        self.task.refresh_from_db()
        self.client, self.url = firm.login(name), firm.url("task", self.task.pk)
        self.show(self.client.get(self.url))

    def show(self, response):
        self.response, self.html = response, response.content.decode()
        self.form = {"revision": self.task.revision} | _Form(self.html, "draft").values
        return response

    def shown(self, name):
        """What a reload of the page would be given under this name."""
        return self.client.get(self.url).context[name]

    @property
    def text(self):
        return self.shown("text")

    @property
    def states(self):
        """The state of each card, in order."""
        return [card.state for card in self.shown("cards")]

    def card(self, words):
        """The first card whose claim, as it came or as it is now, has these words, or whose field has this label."""
        cards = self.shown("cards")
        return next(c for c in cards if words in c.assessment.part.was + c.assessment.part.text or words == c.label)

    def rule(self, ruling, on=None, **values):
        """Rule on the card with these words, and wait for the result of the check."""
        part = {} if on is None else {"part": self.card(on).assessment.index}
        for sent in ({"ruling": ruling, **part, **values}, {}):
            reply = self.client.post(f"{self.url}check/", {"revision": self.form["revision"], **sent})
            self.response, self.html = reply, reply.content.decode()
            if reply.status_code != 200:
                break
            self.form["checked"] = _Form(self.html).values.get("checked", "")
            work()
        return self

    def take(self, on):
        return self.rule("edit", on, text=self.card(on).suggestion)

    def edit(self, answer):
        return self.rule("rewrite", text=answer)

    def type(self, **values):
        self.form |= values
        return self.client.post(f"{self.url}keep/", self.form)

    def leave(self):
        self.client.post(f"{self.url}leave/")

    def sign(self, answer=None, **values):
        if answer is not None:
            self.edit(answer)
        return self._post(self.form | {"action": "approve"} | values)

    def reject(self, reason_code="R1", **values):
        return self.act("reject", reason_code=reason_code, **values)

    def act(self, action, **values):
        sent = {name: self.form[name] for name in ("revision", "note") if name in self.form}
        return self._post(sent | {"action": action} | values)

    def _post(self, values):
        response = self.client.post(self.url, values)
        self.task.refresh_from_db()
        return response if response.status_code == 302 else self.show(response)


def release(firm, run, answer=None, **values):
    """Have counsel sign a held run, corrected to `answer` if that is given, until it is released."""
    for name in ("counsel", "counsel2"):
        if task_of(run).is_open:
            desk = Desk(firm, name, run)
            assert desk.sign(answer, **values).status_code == 302, desk.html
    return firm.api.get(f"runs/{run['id']}/").json()
