"""Noticing evidence that speaks almost only of one party."""

import re
from collections import Counter
from collections.abc import Sequence

from core.bilingual import Bilingual
from core.folding import fold
from grounding.generation.drafting.lines import Paper
from grounding.generation.drafting.words import SIDES, any_word
from grounding.verifier import Policy

LOPSIDED = Bilingual(
    "依据严重偏向一方：{first}出现 {most} 次，{second}仅 {fewer} 次，因此未生成回答。"
    "请补充载明{second}权利义务的文档（如合同全文、附件或补充协议），封存新快照后再问。",
    "The evidence is lopsided: {first} is named {most} times and {second} only {fewer}, so nothing was generated. "
    "Add the documents that set out the rights and duties of {second} (the whole contract, its annexes or "
    "amendments), seal a new snapshot, and ask again.",
)


def lopsidedness(papers: Sequence[Paper], policy: Policy) -> Bilingual | None:
    """Whole documents are counted, since a fair question about one party finds passages about that party.

    The first paper is the one that the answer would rest on. The others can only make up for it.
    """
    if not policy.lopsided_ratio or not papers:
        return None
    total = _mentions(papers[0])
    if len(total) < 2 or not _is_lopsided(total, policy):
        return None
    for paper in papers[1:]:
        total.update({party: count for party, count in _mentions(paper).items() if party in total})
    if not _is_lopsided(total, policy):
        return None
    (first, most), (second, fewer) = total.most_common(2)
    return LOPSIDED.format(first=first, most=most, second=second, fewer=fewer)


def _is_lopsided(mentions: Counter[str], policy: Policy) -> bool:
    (_, most), (_, fewer) = mentions.most_common(2)
    return most >= policy.lopsided_mentions and most >= policy.lopsided_ratio * fewer


def _mentions(paper: Paper) -> Counter[str]:
    text = fold(paper.reading.text).text
    parties = {min(each.names, key=len): each.names for each in paper.reading.definitions if each.is_party}
    defined = {fold(name).text for names in parties.values() for name in names}
    for sides in SIDES:
        if any(re.search(any_word((side,)), text) for side in sides):
            parties |= {side.title(): (side,) for side in sides if side not in defined}
    return Counter({party: len(re.findall(any_word(names), text)) for party, names in parties.items()})
