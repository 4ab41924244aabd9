"""Tells ordinary prose, such as a news report, from the legal text that the adapter was trained on."""

import re

_LEGAL_MARKS = re.compile(
    r"第[一二三四五六七八九十百千零\d]+[条條]|应当|應當|不得|[甲乙]方|[当當]事人|本合同|本[协協][议議]"
    r"|^\s*(?:[一二三四五六七八九十]+、|（[一二三四五六七八九十]+）)"
    r"|\b(?:shall|must|agreement|hereby|part(?:y|ies)|section|article|clause)\b|§",
    re.MULTILINE | re.IGNORECASE,
)
# A few lines cut from a contract may have none of the marks.
_SHORTEST_PROSE = 80
_SAMPLED = 20_000


def is_prose(source: str) -> bool:
    return len(source) >= _SHORTEST_PROSE and not _LEGAL_MARKS.search(source, 0, _SAMPLED)
