"""A figure typed into a blank is read without the blank's underscores. A blank left empty keeps them."""

import re

from ingestion.reading.blocks import Run, sliced

_DIGIT = "\\d零〇一二两三四五六七八九十壹贰叁肆伍陆柒捌玖"
_FIGURE = rf"[$¥￥£€]?[{_DIGIT}][{_DIGIT}拾百佰千仟万亿元圆角分整,.%‰]{{0,40}}"
_LINE = r"[_＿]{1,200}+"
_FILLED = re.compile(
    rf"(?<![_＿A-Za-z\d]){_LINE} ?(?P<within>{_FIGURE}) ?{_LINE}"
    rf"|(?<![_＿A-Za-z\d])[_＿]{_LINE}(?P<last>[1-9][\d,.]{{0,20}}+)(?![、)）])(?<!\.)"
    # 20__年 is a year still to be filled in.
    rf"|(?<![\w.,](?<![\u3400-\u9fff]))(?!(?:19|20)\d?[_＿])(?P<first>\d[\d,.]{{0,20}}+)(?<![.,])[_＿]{_LINE}(?!\d)"
)


def text_without_blanks(text: str) -> str:
    return "".join(run.text for run in without_blanks([Run(text)]))


def without_blanks(runs: list[Run]) -> list[Run]:
    text = "".join([run.text for run in runs])
    if "_" not in text and "＿" not in text:
        return runs
    edges = [0]
    for match in _FILLED.finditer(text):
        edges += [match.start(), *match.span(match.lastindex or 0), match.end()]
    kept = list(zip(edges[::2], [*edges[1::2], len(text)], strict=True))
    result, offset = [], 0
    for run in runs:
        spans = ((max(start - offset, 0), min(end - offset, len(run.text))) for start, end in kept)
        result += [sliced(run, start, end) for start, end in spans if start < end]
        offset += len(run.text)
    return result
