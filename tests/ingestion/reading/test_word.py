from pathlib import Path

import pytest

from ingestion.reading import UnreadableFileError, read_file
from tests.ingestion.reading.builders import (
    codes,
    docx,
    marked,
    numbered,
    numbering,
    paragraph,
    records,
    run,
    texts,
    word_table,
)

ARTICLES = ("chineseCountingThousand", "第%1条")
DELETED = "<w:del w:id='1' w:author='A'><w:r><w:delText>{}</w:delText></w:r></w:del>"
INSERTED = "<w:ins w:id='2' w:author='A'><w:r><w:t>{}</w:t></w:r></w:ins>"
MERGE = '<w:vMerge w:val="restart"/>'


def read(*body, **parts):
    return read_file(docx(*body, **parts), "合同.docx")


def contract():
    """contract.doc is this, saved as Word 97 by LibreOffice."""
    return docx(
        numbered("价款"),
        numbered(run("违约金为") + DELETED.format("十") + INSERTED.format("五") + run("万元。"), 1),
        word_table(("付款方", "款项"), (("甲方", MERGE), "首付 30%"), (("", "<w:vMerge/>"), "尾款 70%")),
        numbered(run("期限三年。") + '<w:r><w:footnoteReference w:id="2"/></w:r>'),
        numbering=numbering(ARTICLES, ("lowerLetter", "(%2)")),
        footnotes=f'<w:footnote w:id="2">{paragraph("自交付起算。")}</w:footnote>',
    )


def test_doc_reads_the_same_as_docx():
    old, new = (
        read_file((Path(__file__).parent / "contract.doc").read_bytes(), "a.doc"),
        read_file(contract(), "a.docx"),
    )
    assert texts(new) == [
        "第一条 价款", "(a) 违约金为五万元。", "付款方 | 款项", "甲方 | 首付 30%", "甲方 | 尾款 70%",
        "第二条 期限三年。", "自交付起算。"
    ]  # fmt: skip
    assert (old.text, old.chunks, old.marks) == (new.text, new.chunks, new.marks)
    assert (new.chunks[-1].kind, new.chunks[-1].article) == ("note", "第二条")


def test_a_truncated_doc_is_refused():
    data = (Path(__file__).parent / "contract.doc").read_bytes()
    with pytest.raises(UnreadableFileError) as refused:
        read_file(data[: len(data) // 2], "a.doc")
    assert refused.value.code == "damaged"


@pytest.mark.parametrize(
    ("level", "count", "label"),
    [
        (ARTICLES, 1, "第一条 "),
        (ARTICLES, 110, "第一百一十条 "),
        (("chineseCounting", "%1、"), 12, "十二、"),
        (("japaneseCounting", "（%1）"), 2, "（二）"),
        (("chineseLegalSimplified", "%1、"), 11, "壹拾壹、"),
        (("ideographTraditional", "%1、"), 3, "丙、"),
        (("decimalEnclosedCircleChinese", "%1"), 2, "② "),
        (("lowerLetter", "(%1)"), 27, "(aa) "),
        (("upperRoman", "ARTICLE %1"), 9, "ARTICLE IX "),
    ],
)
def test_automatic_numbers_read_as_word_shows_them(level, count, label):
    assert read(*[numbered("价款")] * count, numbering=numbering(level)).text.split("\n")[-1] == f"{label}价款"


def test_levels_restart_and_legal_numbering_uses_digits():
    restart = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="7"/></w:lvlOverride>'
    lists = numbering(
        ARTICLES,
        ("decimal", "%1.%2", "<w:isLgl/>"),
        more=f'<w:num w:numId="2"><w:abstractNumId w:val="0"/>{restart}</w:num>',
    )
    body = [numbered("甲。", *at) for at in ((0,), (1,), (1,), (0,), (1,), (0, 2), (0, 2))]
    labels = [text.split()[0] for text in texts(read(*body, numbering=lists))]
    assert labels == ["第一条", "1.1", "1.2", "第二条", "2.1", "第七条", "第八条"]


def test_numbering_comes_from_styles_and_skips_a_bare_section_break():
    styles = (
        '<w:style w:styleId="A"><w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr></w:style>'
        '<w:style w:styleId="B"><w:basedOn w:val="A"/></w:style>'
    )
    style = '<w:pStyle w:val="B"/>'
    body = paragraph("", style + "<w:sectPr/>"), paragraph("甲。", style), numbered("乙。", list_id=0)
    assert texts(read(*body, styles=styles, numbering=numbering(ARTICLES))) == ["第一条 甲。", "乙。"]


@pytest.mark.parametrize(
    ("content", "text", "revised"),
    [
        (run("违约金为") + DELETED.format("十") + INSERTED.format("五") + run("万元"), "违约金为五万元", ["为五"]),
        (run("乙方") + DELETED.format("不") + run("得转租"), "乙方得转租", ["方得"]),
        (run("乙方") + run("不", "<w:strike/>") + run("得转租"), "乙方不得转租", ["不"]),
    ],
)
def test_tracked_changes_read_as_accepted_and_are_marked(content, text, revised):
    reading = read(paragraph(content))
    assert (reading.text, marked(reading, "revised"), codes(reading)) == (text, revised, ["revised"])


def test_a_deleted_paragraph_takes_no_number():
    gone = paragraph(DELETED.format("旧。"), '<w:numPr><w:numId w:val="1"/></w:numPr><w:rPr><w:del/></w:rPr>')
    assert read(gone, numbered("新。"), numbering=numbering(ARTICLES)).text == "第一条 新。"


def field(instruction, result):
    begin, separate, end = (f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>' for kind in ("begin", "separate", "end"))
    return f"{begin}<w:r><w:instrText>{instruction}</w:instrText></w:r>{separate}{run(result)}{end}"


@pytest.mark.parametrize(
    ("content", "text"),
    [
        (run("期限") + f"<w:sdt><w:sdtPr/><w:sdtContent>{run('三年')}</w:sdtContent></w:sdt>", "期限三年"),
        (run("见") + field("REF clause", "第五条"), "见第五条"),
        (run("付款") + run("免付", "<w:vanish/>"), "付款"),
        (run("10") + run("6", '<w:vertAlign w:val="superscript"/>'), "10⁶"),
        ('<w:r><w:sym w:font="Wingdings 2" w:char="0052"/></w:r>' + run("甲方"), "☑甲方"),
    ],
)
def test_runs_read_as_word_shows_them(content, text):
    assert read(paragraph(content)).text == text


def test_a_text_box_is_read_once():
    box = f"<w:txbxContent>{paragraph('押金不退')}</w:txbxContent>"
    choices = f"<mc:Choice><w:drawing>{box}</w:drawing></mc:Choice><mc:Fallback><w:pict>{box}</w:pict></mc:Fallback>"
    assert read(paragraph(f"<w:r><mc:AlternateContent>{choices}</mc:AlternateContent></w:r>")).text == "押金不退"


@pytest.mark.parametrize(
    "embedded",
    [
        ("body.html", "<p>第一条 总则</p>"),
        ("body.mht", "MIME-Version: 1.0\nContent-Type: text/html\n\n<p>第一条 总则</p>"),
        ("body.docx", docx(paragraph("第一条 总则"))),
    ],
    ids=["html", "mht", "docx"],
)
def test_a_body_embedded_as_another_file_is_read(embedded):
    assert read('<w:altChunk r:id="aFChunk"/>', embedded=embedded).text == "第一条 总则"


def test_the_parties_names_never_run_together():
    reading = read(word_table(("甲方名称", "青禾有限公司", "乙方名称", "白杨有限公司"), ("电话", "1", "电话", "2")))
    assert texts(reading)[0] == "甲方名称 | 青禾有限公司 | 乙方名称 | 白杨有限公司"
    assert records(reading) == []
    assert [found.names for found in reading.definitions] == [("甲方", "青禾有限公司"), ("乙方", "白杨有限公司")]
