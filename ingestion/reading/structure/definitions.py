"""Collects a document's parties and defined terms."""

import re
from collections.abc import Iterator, Sequence

from ingestion.reading.structure import vocabulary as words
from ingestion.reading.types import Chunk, Definition

_ROLE = re.compile(rf"(?:{words.ROLES}|(?i:{words.ENGLISH_ROLES}))")
_ROLE_FIELD = re.compile(
    rf"(?:^|(?<=[\s|;,。]))(?P<role>{_ROLE.pattern}|(?P<other>[{words.HAN}]{{2,8}}?))(?:名称|全称)? ?"
    r"(?P<aliases>(?:\([^()\n]{1,30}\) ?){0,2})(?:名称|全称)?(?::[ |]*| \| )"
)
_ALIAS = re.compile(rf"{_ROLE.pattern}|(?<=[(/、])[{words.HAN}]{{1,5}}(?:[方商]|单位|(?<!自然|.法)人)(?=[)/、])")
_NAME_END = re.compile(rf"[\n\t|;。]|(?<=[{words.HAN}])[ ,]| {{2}}|\((?:以下|下称|简称|盖章|签|公章|here|the )")
_QUOTED = re.compile(r"[“\"「‘]([^“”\"「」‘\n]{1,60}?)[,.]?[”\"」’](?![a-z])")
_ZH_SHORT_NAME = re.compile(r"\((?:以下|下文|下)?(?:[简统合]称|称)为?[:,]? ?(?P<names>[^()\n]{1,40})\)")
_ZH_MEANS = re.compile(
    r"所称的?“?(?P<called>[^,。;:“”\n]{1,20}?)”?(?:,|是指|系指|包括)"
    r"|(?:^|(?<=[\s)。;:.、]))“?(?P<term>(?:(?!所称)[^\s,。;:“”().、]){2,20}?)”?[,:]? ?(?:是指|系指|(?<=[,:”])指)"
)
_EN_MEANS = re.compile(rf"{_QUOTED.pattern},? (?:shall )?(?:means?|ha(?:s|ve) the meaning|refers? to|includes?)\b")
_EN_SHORT_NAME = re.compile(
    r"\((?:[a-z ,]{0,50}|Here[a-z ,]{0,40})[“\"‘][^()]{1,120}[”\"’] ?\)"
    r"|,? \(?[Hh]ereinafter (?:called|referred to as|known as) (?:the )?[“\"][^“”\"\n]{1,40}[”\"]"
)
_EN_DESCRIPTION = re.compile(r",? (?:an? |with |having |whose |located |incorporated |registered |organized )")
_EN_BEFORE_PARTY = re.compile(r".*(?:\b(?i:between)\b:?|[),;”\"] +(?i:and)\b|^(?i:and)\b|^\(?\w[.)] )", re.S)
_EN_NAME = re.compile(r"[A-Z][\w.&'’-]*(?:,?\s+(?:(?:of|&|and|de)\s+)?[A-Z(][\w.&'’()-]*)*")
_NOT_A_NAME = re.compile(r"盖章|签[字章名]|公章|全称|名称|姓名|自然人|法人|以下|[_{}\[\]□☐]|^\W*$|:")
_LOOK_BACK = 400


def find_definitions(original: str, text: str, chunks: Sequence[Chunk]) -> tuple[Definition, ...]:
    found: dict[frozenset[str], Definition] = {}
    for chunk in chunks:
        passage, written = text[chunk.start : chunk.end], original[chunk.start : chunk.end]
        for spans, is_party in _definitions_in(passage):
            names = tuple(dict.fromkeys(" ".join(written[start:end].split()) for start, end in spans))
            if names := tuple(name for name in names if any(map(str.isalnum, name))):
                found.setdefault(frozenset(names), Definition(names, is_party, chunk.start, chunk.end))
    return tuple(found.values())


Span = tuple[int, int]


def _definitions_in(passage: str) -> Iterator[tuple[list[Span], bool]]:
    if ":" in passage or "|" in passage:
        for match in _ROLE_FIELD.finditer(passage):
            if len(spans := _party_field(passage, match)) > 1:
                yield spans, True
    if "称" in passage or "指" in passage:
        for match in _ZH_SHORT_NAME.finditer(passage):
            yield _with_party_flag(passage, _chinese_short_name(passage, match))
        for match in _ZH_MEANS.finditer(passage):
            yield [match.span(match.lastgroup or 0)], False
    if "“" in passage or '"' in passage or "‘" in passage:
        for match in _EN_MEANS.finditer(passage):
            yield [match.span(1)], False
        for match in _EN_SHORT_NAME.finditer(passage):
            yield from _english_short_names(passage, match)


def _with_party_flag(passage: str, spans: list[Span]) -> tuple[list[Span], bool]:
    names = [passage[start:end] for start, end in spans]
    return spans, any(_ROLE.fullmatch(name) or words.COMPANY.search(name) for name in names)


def _party_field(passage: str, match: re.Match[str]) -> list[Span]:
    """出租人（甲方）：某某公司. Any other word is a role if a known one explains it, or it names a company."""
    aliases = [alias.span() for alias in _ALIAS.finditer(passage, *match.span("aliases"))]
    limit = min(len(passage), match.end() + 100)
    stop = _NAME_END.search(passage, match.end(), limit)
    name = passage[match.end() : stop.start() if stop else limit].rstrip()
    is_company = words.COMPANY.search(name) is not None
    if match["other"] and not _ROLE.search(match["aliases"]):
        opens_line = not match.start() and ":" in match[0]
        if not (is_company and opens_line) or words.NOT_A_ROLE.search(match["other"]):
            return []
    spans = [match.span("role"), *aliases]
    # In a table, what follows a party may be anything about it, unless the cell asks for its name.
    is_asked_for = ":" in match[0] or "称" in match[0]
    is_name = is_company or (is_asked_for and (len(name) <= 3 or _EN_NAME.fullmatch(name)))
    if is_name and not _NOT_A_NAME.search(name) and not _ROLE.match(name):
        spans.append((match.end(), match.end() + len(name)))
    return spans


def _chinese_short_name(passage: str, match: re.Match[str]) -> list[Span]:
    """某某公司（以下简称“甲方”）"""
    spans = [quoted.span(1) for quoted in _QUOTED.finditer(passage, *match.span("names"))] or [match.span("names")]
    if len(spans) == 1 and (either := passage.find("或", *spans[0])) > spans[0][0]:
        spans = [(spans[0][0], either), (either + 1, spans[0][1])]
    end = len(passage[: match.start()].rstrip())
    if passage[:end].endswith("》"):
        return [*spans, (passage.rfind("《", 0, end) + 1, end - 1)]
    company = words.COMPANY.search(passage, max(0, end - 44), end)
    if (
        company
        and company.end() == end
        and (len(spans) == 1 or "或" in match[0])
        and "合称" not in match[0]
        and "统称" not in match[0]
    ):
        before = words.BEFORE_NAME.match(passage, company.start(), end - 2)
        spans.append((before.end() if before else company.start(), end))
    return spans


def _english_short_names(passage: str, match: re.Match[str]) -> Iterator[tuple[list[Span], bool]]:
    """Acme, Inc., a Delaware corporation (the “Company”)"""
    terms = [quoted.span(1) for quoted in _QUOTED.finditer(passage, *match.span())]
    shared = any(word in match[0] for word in ("each", "collectively", "together", "jointly", "individually"))
    if terms and not shared and (name := _english_party(passage, match.start())):
        alternatives = terms if " or " in match[0] else terms[:1]
        yield [*alternatives, name], True
        terms = terms[len(alternatives) :]
    for start, end in terms:
        yield [(start, end)], _ROLE.fullmatch(passage, start, end) is not None


def _english_party(passage: str, end: int) -> Span | None:
    start = max(0, end - _LOOK_BACK)
    lead = _EN_BEFORE_PARTY.match(passage[start:end])
    if not lead and start:
        return None
    start += lead.end() if lead else 0
    start += len(passage[start:end]) - len(passage[start:end].lstrip())
    name = _EN_NAME.match(passage, start, end)
    if not name or "“" in passage[start:end] or '"' in passage[start:end]:
        return None
    rest = passage[name.end() : end]
    described = not rest.strip(" ,\n") or _EN_DESCRIPTION.match(rest.replace("\n", " "))
    introduced = lead is not None and "between" in passage[:end].lower()
    return name.span() if described and (introduced or words.COMPANY.search(name[0])) else None
