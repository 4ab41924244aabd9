"""A run as a chat message. It is made from the run's API reply alone, so it can hold nothing that was not released."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from django.utils import timezone

from core.bilingual import Bilingual
from core.localization import localized
from grounding.models import UNDER_WAY, RunStatus

Reply = Mapping[str, Any]

CHECKING = Bilingual("**仍在核验中。**", "**Still being checked.**")
HEADLINES: dict[str, Bilingual] = {
    RunStatus.QUEUED: CHECKING,
    RunStatus.RUNNING: CHECKING,
    RunStatus.PENDING_REVIEW: Bilingual("**待法务确认**", "**Awaiting legal review** (待法务确认)"),
    RunStatus.REJECTED: Bilingual(
        "**法务复核认为该回答有误，未予放行。**", "**A reviewer found the answer wrong, and it was not released.**"
    ),
    RunStatus.NO_EVIDENCE: Bilingual(
        "**文档中未找到依据。** 这并不表示答案是否定的。",
        "**The documents are silent on this.** That does not mean that the answer is no.",
    ),
    RunStatus.WITHDRAWN: Bilingual(
        "**该回答已被撤回，请勿再使用。**", "**This answer was withdrawn. Do not rely on it.**"
    ),
    RunStatus.SHADOWED: Bilingual(
        "**影子模式：** 核验结果已记录，不放行任何回答。",
        "**Shadow mode:** the verdict was recorded, and nothing is released.",
    ),
}
SOURCES = Bilingual("**依据**（快照 {snapshot}）", "**Sources** (snapshot {snapshot})")
PROVISIONS = Bilingual("**相关条款原文**（快照 {snapshot}）", "**What the documents say** (snapshot {snapshot})")
QUOTED = Bilingual("{place}：{quote}", "{place}: {quote}")
PAGE = Bilingual("第{page}页", "p. {page}")
ROLES = {
    "amendment": Bilingual("（修改）", "(amendment)"),
    "exception": Bilingual("（例外）", "(exception)"),
    "definition": Bilingual("（定义）", "(definition)"),
}
SIGNED = Bilingual("已由法务确认。", "Confirmed by a legal reviewer.")
OUTDATED = Bilingual("**注意，依据已有变化：** {cause}", "**Its sources have since changed:** {cause}")
DUE = Bilingual("复核期限为 {due}。", "The review is due by {due}.")
LATER = Bilingual("稍后发送“查询 {id}”即可获知结果。", "For the outcome, send “status {id}” later.")

RULE = "\n\n---\n\n"
_HEADINGS = [text.partition("{")[0] for heading in (SOURCES, PROVISIONS) for text in (heading.zh, heading.en)]
_NOTES = re.compile("|".join(re.escape(RULE + heading) for heading in _HEADINGS))
_MARKUP = re.compile(r"[\\`*_\[\]<>~&]")


def message_of(reply: Reply) -> str:
    """The answer or what stands for it, and under a rule HCP's notes on it."""
    return RULE.join("\n\n".join(part) for part in (list(_body(reply)), list(_notes(reply))) if part)


def without_notes(message: str) -> str:
    return _NOTES.split(message, maxsplit=1)[0]


def _body(reply: Reply) -> Iterator[str]:
    if reply["status"] == RunStatus.RELEASED:
        yield reply["answer"]
        return
    yield localized(HEADLINES[reply["status"]])
    if reply["provisional"]:
        yield reply["provisional"]
    if reply["withdrawal"]:
        yield _plain(reply["withdrawal"]["message"])
    if reply["status"] == RunStatus.PENDING_REVIEW:
        yield from dict.fromkeys(_plain(finding["message"]) for finding in reply["findings"])


def _notes(reply: Reply) -> Iterator[str]:
    if reply["status"] == RunStatus.RELEASED:
        # Unmarked, an amendment and the old words that it changes would seem to contradict each other.
        roles = {(each["document"], each["start"]): each["role"] for each in reply["provisions"]}
        cited = (citation for claim in reply["claims"] for citation in claim["citations"])
        citations = [each | {"role": roles.get((each["document"], each["start"]), "")} for each in cited]
        yield from _listed(SOURCES, citations, reply)
    else:
        yield from _listed(PROVISIONS, reply["provisions"], reply)
    if reply["released_by"] == "reviewer":
        yield localized(SIGNED)
    if reply["outdated"]:
        yield localized(OUTDATED.format(cause=_plain(reply["outdated"]["message"])))
    if reply["review"]:
        due = timezone.localtime(reply["review"]["due_at"])
        yield localized(DUE.format(due=f"{due:%Y-%m-%d %H:%M} (UTC{due:%z})"))
    if reply["status"] in (*UNDER_WAY, RunStatus.PENDING_REVIEW):
        yield localized(LATER.format(id=reply["id"]))


def _listed(heading: Bilingual, citations: Sequence[Reply], reply: Reply) -> Iterator[str]:
    # Provisions that are themselves the answer need not be quoted twice.
    said = reply["answer"] if reply["quoted"] else ""
    if lines := dict.fromkeys(_cited(citation, said) for citation in citations):
        yield localized(heading.format(snapshot=reply["snapshot"]))
        yield "\n".join(f"{number}. {line}" for number, line in enumerate(lines, start=1))


def _cited(citation: Reply, said: str) -> str:
    page = localized(PAGE.format(page=citation["page"])) if citation["page"] else ""
    parts = (citation["document_name"], citation["article"], page, localized(ROLES.get(citation.get("role", ""))))
    place = _plain(" ".join(filter(None, parts)))
    quote = citation["quote"]
    return place if quote in said else localized(QUOTED.format(place=place, quote=_plain(quote)))


def _plain(text: str) -> str:
    """Chat apps render Markdown, in which a document's words could otherwise become an image or a link."""
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))
