from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingestion.reading import (
    Confirm,
    InvalidEditError,
    Join,
    Replace,
    SetArticle,
    Split,
    highlight,
    read_file,
    read_text,
    revise,
)
from ingestion.reading.types import Mark
from tests.ingestion.reading.builders import Pdf, articles, codes, marked, records, texts


@pytest.fixture(scope="module")
def paged():
    pdf = (
        Pdf()
        .lines("第一条 租金孔500元。")
        .table(130, ("期次", "全额"), ("1", "100"))
        .new_page()
        .lines("第二条 押金十元。")
    )
    reading = read_file(pdf.bytes(), "a.pdf")
    marks = (
        Mark(0, len(reading.text), "ocr"),
        Mark(*span(reading, "孔500"), "doubtful"),
        Mark(*span(reading, "十"), "revised"),
    )
    return replace(reading, marks=marks)


def span(reading, words):
    return (start := reading.text.index(words)), start + len(words)


def test_a_replacement_keeps_pages_boxes_and_other_marks_in_place(paged):
    revised = revise(paged, [Replace(*span(paged, "孔500"), "9,500")])
    assert texts(revised)[0] == "第一条 租金9,500元。"
    assert (marked(revised, "doubtful"), marked(revised, "revised"), marked(revised, "ocr")) == (
        [],
        ["十"],
        [revised.text],
    )
    assert highlight(revised, *span(revised, "9,500")) == highlight(paged, *span(paged, "孔500"))
    assert highlight(revised, *span(revised, "押金")) == highlight(paged, *span(paged, "押金"))
    assert revised.text[revised.pages[1].start :] == "第二条 押金十元。"


def test_a_corrected_header_renames_its_column(paged):
    revised = revise(paged, [Replace(*span(paged, "期次 | 全额"), "期次 | 金额"), Replace(*span(paged, "100"), "1000")])
    assert records(revised) == [{"期次": "1", "金额": "1000"}]


def test_confirming_clears_marks_and_their_warnings_but_ocr_is_still_ocr(paged):
    assert codes(revise(paged, [Confirm(*span(paged, "十"))])) == ["doubtful"]
    revised = revise(paged, [Confirm(0, len(paged.text))])
    assert ([mark.kind for mark in revised.marks], codes(revised)) == (["ocr"], [])


def test_cuts_can_be_fixed_and_the_fixes_last():
    reading = read_text("第一条 甲方付款 第二条 乙方交货。\n第九条 除外。\n违约责任\n赔偿损失。\n另计利息。")
    edits = [
        Split(reading.text.index(" 第二条")),
        SetArticle(reading.text.index("第九条"), False),
        SetArticle(reading.text.index("违约责任"), True),
        Join(reading.text.index("另计")),
    ]
    revised = revise(revise(reading, edits), [Replace(4, 6, "买受人")])
    assert articles(revised) == ["第一条", "第二条", "违约责任"]
    assert texts(revised) == [
        "第一条 买受人付款",
        "第二条 乙方交货。",
        "第九条 除外。",
        "违约责任",
        "赔偿损失。\n另计利息。",
    ]


@pytest.mark.parametrize(
    "edits",
    [
        lambda reading: [Replace(0, 999, "")],
        lambda reading: [Replace(0, 3, "甲"), Replace(2, 5, "乙")],
        lambda reading: [Replace(0, len(reading.text), " ")],
        lambda reading: [Replace(*span(reading, "1 | 100"), "2 200")],
        lambda reading: [Split(reading.text.index("100"))],
        lambda reading: [Join(0)],
    ],
    ids=["outside", "overlapping", "everything", "across cells", "splitting a row", "joining the first"],
)
def test_an_impossible_edit_is_refused(paged, edits):
    with pytest.raises(InvalidEditError):
        revise(paged, edits(paged))


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.integers(0, 38), st.integers(0, 12), st.text("甲9 \n", max_size=4))
def test_offsets_stay_sound_after_any_replacement(paged, start, length, text):
    end = min(start + length, len(paged.text))
    try:
        revised = revise(paged, [Replace(start, end, text)])
    except InvalidEditError:
        return
    assert revised.text == paged.text[:start] + text + paged.text[end:]
    assert "".join(revised.text[page.start : page.end] for page in revised.pages) == revised.text
    assert "".join("".join(texts(revised)).split()) == "".join(revised.text.split())
    assert all(0 <= mark.start < mark.end <= len(revised.text) for mark in revised.marks)
    assert all(chunk.start <= cell.start <= cell.end <= chunk.end for chunk in revised.chunks for cell in chunk.cells)
