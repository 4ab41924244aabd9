import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.folding import fold
from ingestion.index.cutting import cut_passages
from ingestion.index.terms import terms_of
from ingestion.reading import read_text


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("違約，金", {"违", "约", "金", "违约"}),
        ("违\n约", {"违", "约", "违约"}),
        ("The Terminated Leases", {"termin", "leas", "termin leas"}),
        ("1,000.50元", {"1000.50", "元"}),
        ("？！", set()),
    ],
)
def test_terms(text, terms):
    assert set(terms_of(fold(text).text)) == terms


LINES = [
    "劳动合同法",
    "第一章 总则",
    "第一条 甲方应当：",
    "第二条 付款",
    "（一）按时付款；",
    "乙方应当交货。" * 60,
    "甲 | 乙",
    "5.1 The Buyer shall pay.",
    "",
]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from(LINES), max_size=14), st.sampled_from(["\n", "\r\n", "\n\n　"]))
def test_passages_hold_each_chunk_of_prose_once_and_rebuild_from_their_chunks(lines, separator):
    reading = read_text(separator.join(lines))
    passages = cut_passages(reading)
    held = [chunk for passage in passages for chunk in passage.chunks]
    prose = [chunk for chunk in reading.chunks if chunk.kind not in ("heading", "contents")]
    assert [chunk for chunk in held if chunk.kind != "heading"] == prose
    for passage in passages:
        pieces = zip(passage.chunks, [*passage.gaps, ""], strict=True)
        assert "".join(reading.text[chunk.start : chunk.end] + gap for chunk, gap in pieces) == passage.text
        assert reading.chunks[passage.first_chunk] == passage.chunks[0]
