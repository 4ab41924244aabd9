"""Nests paragraphs under their divisions, articles and lead-ins."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Literal

from core.characters import is_wide, with_ideographs
from ingestion.reading.structure import vocabulary as words
from ingestion.reading.structure.labels import LETTERED, ArticleNumber, Label, is_caption
from ingestion.reading.structure.languages import translated_style
from ingestion.reading.structure.paragraphs import Paragraph

Role = Literal["division", "article", "item"]
_SPACE_BY_HAN = re.compile(rf"(?<=[{words.HAN}（）]) | (?=[{words.HAN}（）])")
_ARTICLE_RANK = words.RANKS["article"]
_DEEPEST = 12


@dataclass(slots=True, eq=False)
class Node:
    role: Role
    style: str
    number: ArticleNumber
    name: str
    first: int  # index of the paragraph that opens it
    last: int  # index of its latest paragraph, not counting its items'
    captioned: bool
    rank: int | None = None
    level: int = 0
    lead_in: int | None = None
    paragraphs: int = 0
    has_content: bool = False
    siblings_have_bodies: bool = False


@dataclass(slots=True)
class Placement:
    ancestors: tuple[Node, ...] = ()
    lead_in: int | None = None
    paragraph: int = 0
    article: Node | None = None


@dataclass
class Tree:
    original: str
    text: str
    paragraphs: list[Paragraph]
    stack: list[Node] = field(default_factory=list)

    def __post_init__(self) -> None:
        body = [p for p in self.paragraphs if not p.cues.keys() & {"contents", "note"}]
        styles = {p.label.style for p in body if p.label}
        self.article_style = next((style for style in ("条", "§") if style in styles), None)
        labels = [p.label for p in body if p.label]
        self.translated_style = translated_style(labels) if self.article_style == "条" else None
        self.latest, self.latest_index = Placement(), -1
        self.next_labelled: list[int | None] = []
        following = None
        for index in reversed(range(len(self.paragraphs))):
            self.next_labelled.append(following)
            following = index if self.paragraphs[index].label else following
        self.next_labelled.reverse()

    def place(self, index: int) -> Placement:
        paragraph = self.paragraphs[index]
        if "title" in paragraph.cues:
            self._close_document(index)
        if paragraph.cues.get("note") and self.stack:
            return replace(self.latest, lead_in=None)
        if paragraph.cues.keys() & {"contents", "note", "title"}:
            return Placement()
        node = self._open(index)
        if node is None:
            self._close_lists(index)
        for ancestor in self.stack:
            ancestor.has_content = True
        lead_in = node.lead_in if node else self._shared_introduction(index)
        if node:
            self.stack.append(node)
        if self.stack and (node or not paragraph.row):
            self.stack[-1].last = index
            self.stack[-1].paragraphs += not (node and node.captioned)
        article = next((node for node in reversed(self.stack) if node.role == "article"), None)
        self.latest = Placement(tuple(self.stack), lead_in, article.paragraphs if article else 0, article)
        self.latest_index = index
        return self.latest

    def _close_document(self, index: int) -> None:
        """A title begins a new document, unless it is a running head left in the middle of one."""
        following = self._label_after(index)
        if following is None or following.rank is not None or following.number.parts == (1,):
            self.stack.clear()

    def _open(self, index: int) -> Node | None:
        paragraph = self.paragraphs[index]
        label = paragraph.label
        if label is None:
            return self._open_unnumbered(index)
        if label.rank == 0 and self._is_mention_of_annex(index):
            return None
        style, number = self._reading_of(label, index)
        written = self.original[paragraph.start : label.end].lstrip("| ")
        name = "•" if style == "•" else _tidy("".join(written.split()) if style == "条" else written)
        body = paragraph.body(self.text)
        captioned = _is_captioned(body, style) or ("heading" in paragraph.cues and len(body) < 80 and body[-1:] != "。")
        node = Node("item", style, number, name, index, index, captioned, label.rank)
        node.level = paragraph.cues.get("heading", 0)
        if label.rank is not None:
            self._nest_ranked(node, label.rank)
        elif self._heads_articles(node, index):
            node.role = "division"
            self._nest_grouping(node)
        else:
            self._nest_listed(node, index)
        if "article" in paragraph.cues:
            node.role = "article"
        if node.role == "division" and captioned:
            node.name = f"{name} {_tidy(self.original[label.end : paragraph.end]).strip('.:：-–—* ')}".strip()
        elif node.role == "article":
            node.name = name.rstrip(".．、 ")
        return node

    def _open_unnumbered(self, index: int) -> Node | None:
        paragraph = self.paragraphs[index]
        start, end = paragraph.start, paragraph.end
        name = _tidy(self.original[start : min(end, start + 80)])
        node = Node("division", "", ArticleNumber((0,)), name, index, index, captioned=True)
        if "article" in paragraph.cues:
            node.role, node.name, node.captioned = "article", name[:20], is_caption(self.text[start:end])
            self._pop_from(lambda other: other.role != "division")
        elif words.UNNUMBERED_DIVISION.match(self.text, start, end):
            node.rank = min((other.rank for other in self.stack if other.rank), default=words.RANKS["编"])
            self._nest_ranked(node, min(node.rank, words.RANKS["章"]))
        elif "heading" in paragraph.cues and is_caption(self.text[start:end].replace(",", "")):
            node.level = paragraph.cues["heading"]
            if any(other.style == self.article_style and 0 < other.level < node.level for other in self.stack):
                node.role = "item"
            self._pop_from(lambda other: other.rank != 0 and not 0 < other.level < node.level)
        else:
            return None
        return node

    def _pop_from(self, closes: Callable[[Node], bool]) -> None:
        del self.stack[next((at for at, node in enumerate(self.stack) if closes(node)), len(self.stack)) :]

    def _nest_ranked(self, node: Node, rank: int) -> None:
        is_article = node.style == self.article_style if self.article_style else rank >= _ARTICLE_RANK
        if node.style == self.translated_style:
            is_article = True
            node.rank = rank = words.RANKS["条"]
        if rank >= _ARTICLE_RANK and self.article_style and not is_article and node.style == "section":
            self._nest_listed(node, node.first)
            return
        node.role = "article" if is_article else "division"

        def closes(other: Node) -> bool:
            if other.rank is not None:
                deeper = node.style == other.style == "section" and len(other.number.parts) < len(node.number.parts)
                return other.rank >= rank and not deeper
            if other.role == "division" and other.level and node.level:
                return other.level >= node.level
            return other.role != "division" or (not is_article and not other.level) or rank == 0

        self._pop_from(closes)

    def _heads_articles(self, node: Node, index: int) -> bool:
        """Whether 一、 or （一） stands above articles, as in a judicial interpretation."""
        if self.article_style != "条" or node.style not in ("一、", "(一)") or not node.captioned:
            return False
        for other in reversed(self.stack):
            if other.style == node.style and node.number.follows(other.number):
                return other.role == "division"
        following = [p.label.style if p.label else "" for p in self.paragraphs[index + 1 : index + 3]]
        in_article = any(other.role == "article" for other in self.stack)
        return not in_article and (following[:1] == ["条"] or following == ["(一)", "条"])

    def _nest_grouping(self, node: Node) -> None:
        self._pop_from(lambda other: other.role != "division" or other.style == node.style)

    def _nest_listed(self, node: Node, index: int) -> None:
        at = self._sibling_position(node, index)
        if at is not None:
            sibling = self.stack[at]
            restarts = node.number.parts[-1] == 1 and sibling.style == node.style
            node.lead_in = self._introduction(index) if restarts else sibling.lead_in
            node.siblings_have_bodies = sibling.siblings_have_bodies or sibling.last != sibling.first
            del self.stack[at:]
        elif self._introduction(index) is not None:
            node.lead_in = self.latest_index
        elif self.stack and self.stack[-1].role != "division" and node.style != "1.1":
            parent = self.stack[-1]
            node.lead_in = parent.last if parent.paragraphs else None
        if self.article_style is None and self._is_outermost(node):
            node.role = "article"
            if node.lead_in is not None:
                opening = self.paragraphs[node.lead_in]
                if node.captioned or words.AGREES_TO_ALL.search(self.text, opening.start, opening.end):
                    node.lead_in = None

    def _is_outermost(self, node: Node) -> bool:
        """Where a document has no 第X条 or §, its clauses are its articles: 1., 1.1, 一、."""
        if node.style == "1.1" and len(node.number.parts) == 2:
            return all(other.role != "item" for other in self.stack)
        at_top = all(other.role == "division" for other in self.stack)
        return at_top and node.style in ("一、", "1.", "1.1", "I.")

    def _sibling_position(self, node: Node, index: int) -> int | None:
        """Where in the stack the node takes over, or None if it opens a list inside the latest node."""
        article_styles = (self.article_style, self.translated_style)
        open_lists = [(at, other) for at, other in enumerate(self.stack) if other.role != "division"]
        open_lists = [(at, other) for at, other in open_lists if other.style not in article_styles]
        if node.style == "1.1":
            parts = node.number.parts
            for at, other in open_lists:
                is_parent = other.number.parts == parts[: len(other.number.parts)] != parts
                if other.style in ("1.1", "1.", "section") and not is_parent:
                    return at
            parents = [at for at, other in enumerate(self.stack) if other.style in ("1.1", "1.", "article", "条")]
            beneath = parents[-1] + 1 if parents else next((at for at, o in open_lists if o.style != "一、"), None)
            return beneath if beneath is not None and beneath < len(self.stack) else None
        same = [(at, other) for at, other in reversed(open_lists) if other.style == node.style]
        for at, other in same:
            if node.number.follows(other.number):
                return at
        if not same:
            if node.style == "1." and node.number.parts != (1,):
                return next((at for at, other in open_lists if other.style == "1.1"), None)
            if (
                node.style in ("1.", "一、")
                and open_lists
                and open_lists[0][1].role == "item"
                and not self.article_style
            ):
                return open_lists[0][0]
            return None
        nested = node.number.parts == (1,) and self._introduction(index) == self.stack[-1].first
        return None if nested and len(self.stack) < _DEEPEST else same[0][0]

    def _reading_of(self, label: Label, index: int) -> tuple[str, ArticleNumber]:
        """(i) is the letter after (h), unless (ii) comes next."""
        if label.style not in LETTERED or not label.roman:
            return label.style, label.number
        following = self._label_after(index)
        continues = any(other.style == label.style and label.number.follows(other.number) for other in self.stack)
        if continues and not (following and following.roman == label.roman + 1):
            return label.style, label.number
        return label.style.replace("a", "i").replace("A", "I"), ArticleNumber((label.roman,))

    def _label_after(self, index: int) -> Label | None:
        following = self.next_labelled[index]
        return None if following is None else self.paragraphs[following].label

    def _introduction(self, index: int) -> int | None:
        """The paragraph before, if it ends in a colon."""
        if self.latest_index < 0:
            return None
        before = self.paragraphs[self.latest_index]
        return self.latest_index if self._ends_with(words.LEADS_IN, before) else None

    def _shared_introduction(self, index: int) -> int | None:
        """Unnumbered items, parted by semicolons, and a table's rows all hang from one lead-in."""
        before = self.paragraphs[self.latest_index]
        if before.row and self.paragraphs[index].row:
            return self.latest.lead_in
        if not before.label and self.latest.lead_in is not None and self._ends_with(words.GOES_ON, before):
            return self.latest.lead_in
        return self._introduction(index)

    def _ends_with(self, pattern: re.Pattern[str], paragraph: Paragraph) -> bool:
        return pattern.search(self.text, max(paragraph.start, paragraph.end - 12), paragraph.end) is not None

    def _is_mention_of_annex(self, index: int) -> bool:
        """An article may list the annexes, and the articles go on after it."""
        article = next((node for node in self.stack if node.style == "条"), None)
        following = (p.label for p in self.paragraphs[index + 1 : index + 40] if p.label and p.label.style == "条")
        label = next(following, None)
        return article is not None and label is not None and label.number.follows(article.number)

    def _close_lists(self, index: int) -> None:
        """An unnumbered paragraph after a list belongs to whatever holds the list."""
        paragraph = self.paragraphs[index]
        if words.CLOSING.match(self.text, paragraph.start, paragraph.end):
            self.stack.clear()
        if paragraph.row or self._introduction(index) is not None:
            return
        following = self._label_after(index)
        while self.stack and (top := self.stack[-1]).role == "item":
            goes_on = following and following.style == top.style and following.number.follows(top.number)
            has_body = top.captioned or top.siblings_have_bodies or top.last != top.first
            is_listed = top.lead_in is not None and (
                self._ends_with(words.LEADS_IN, self.paragraphs[top.lead_in]) or self.stack[-2:][0].style == "条"
            )
            if goes_on or (top.style != "•" and (has_body or not is_listed)):
                break
            self.stack.pop()


def _is_captioned(body: str, style: str) -> bool:
    """Whether the words after a label only name the provision."""
    body = body.strip()
    if body.endswith(":") and (style == "条" or words.OBLIGES.search(body)):
        return False
    if is_wide(body):
        return is_caption(body) and not body.endswith(":")
    if body.endswith((".", ":")):
        return is_caption(body) and all(word[0].isupper() for word in body.split() if len(word) > 4)
    is_short = len(body.split()) <= 12 and not words.OBLIGES.search(body) and not re.search(r"[.;:]", body[1:])
    return is_caption(body) or (is_short and style in ("article", "§", "section"))


def _tidy(name: str) -> str:
    return _SPACE_BY_HAN.sub("", " ".join(with_ideographs(name).split()))
