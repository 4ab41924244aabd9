import io
import zipfile

import docx as python_docx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.bilingual import Bilingual
from grounding.memos.checking.comments import Comment
from grounding.memos.word.commenting import commented
from ingestion.reading import read_file
from tests.grounding.memos.samples import comments_in
from tests.ingestion.reading.builders import Pdf, docx, numbered, numbering, paragraph, run, word_table

CHANGE = 'w:author="Lin" w:date="2031-01-01T00:00:00Z"'


def comment_on(data, *spans, name="memo.docx"):
    reading = read_file(data, name)
    spans = [
        (reading.text.rindex(each), reading.text.rindex(each) + len(each)) if isinstance(each, str) else each
        for each in spans
    ]
    comments = [
        Comment(*span, reading.text[slice(*span)], span, "error", "value", Bilingual("有误", "Wrong")) for span in spans
    ]
    return commented(data, reading, comments, "en")


def test_a_comment_covers_exactly_its_words_and_leaves_formatting_and_tracked_changes():
    deleted = f'<w:del w:id="1" {CHANGE}><w:r><w:delText>十</w:delText></w:r></w:del>'
    inserted = f'<w:ins w:id="2" {CHANGE}>{run("三十")}</w:ins>'
    original = docx(
        paragraph(run("应于", "<w:b/>") + deleted + inserted + run("日内付款，另见三十日的宽限期。", "<w:i/>"))
    )
    result = comment_on(original, (1, 5), "三十日")
    assert comments_in(result) == [("于三十日", "Error: Wrong"), ("三十日", "Error: Wrong")]
    before, after = read_file(original, "a.docx"), read_file(result, "a.docx")
    assert (after.text, after.marks) == (before.text, before.marks)
    body = zipfile.ZipFile(io.BytesIO(result)).read("word/document.xml").decode()
    assert (body.count('w:author="Lin"'), body.count("<w:delText>十")) == (2, 1)
    runs = python_docx.Document(io.BytesIO(result)).paragraphs[0].runs
    assert "".join(each.text for each in runs if each.bold) == "应于"
    assert "".join(each.text for each in runs if each.italic) == "日内付款，另见三十日的宽限期。"


def test_words_are_found_under_automatic_numbers_in_tables_and_among_repeats():
    original = docx(
        numbered("押金为九元。"),
        numbered("押金为九元。"),
        word_table(("项目", "金额"), ("押金", "九元")),
        numbering=numbering(("decimal", "%1.")),
    )
    second = read_file(original, "a.docx").text.index("九元", 10)
    result = comment_on(original, (second, second + 2), "九元")
    assert [words for words, _ in comments_in(result)] == ["九元", "九元"]
    assert [len(each.runs) for each in python_docx.Document(io.BytesIO(result)).paragraphs] == [1, 4]


def test_a_comment_on_a_footnote_stands_at_its_mark_and_names_its_words():
    mark = '<w:r><w:footnoteReference w:id="2"/></w:r>'
    note = f'<w:footnote w:id="2">{paragraph("见第九条。")}</w:footnote>'
    assert comments_in(comment_on(docx(paragraph(run("不得转租。") + mark), footnotes=note), "第九条")) == [
        ("", "[第九条] Error: Wrong")
    ]


def test_earlier_comments_stay():
    once = comment_on(docx(paragraph("押金九元，租金五元。")), "九元")
    assert [words for words, _ in comments_in(comment_on(once, "五元"))] == ["九元", "五元"]


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("memo.pdf", Pdf().lines("押金为九元。").bytes()),
        ("memo.txt", "押金为\n九元。".encode()),
        ("memo.docx", docx('<w:altChunk r:id="aFChunk"/>', embedded=("body.html", "<p>押金为九元。</p>"))),
    ],
    ids=["pdf", "text", "embedded"],
)
def test_other_files_come_back_as_a_new_word_file(name, data):
    assert comments_in(comment_on(data, "九元", name=name)) == [("九元", "Error: Wrong")]


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.text("甲乙ab", min_size=1, max_size=4), min_size=1, max_size=5), st.data())
def test_any_spans_of_any_runs_are_covered_exactly(runs, data):
    text = "".join(runs)
    edges = st.lists(st.integers(0, len(text)), min_size=2, max_size=2, unique=True).map(sorted).map(tuple)
    spans = data.draw(st.lists(edges, min_size=1, max_size=3))
    result = comment_on(docx(paragraph("".join(map(run, runs)))), *spans)
    assert sorted(words for words, _ in comments_in(result)) == sorted(text[start:end] for start, end in spans)
    assert read_file(result, "a.docx").text == text
