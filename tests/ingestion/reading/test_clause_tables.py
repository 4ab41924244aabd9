import pytest

from ingestion.reading import read_file, read_text
from tests.ingestion.reading.builders import Pdf, articles, docx, records, word_table


def read(*rows):
    return read_file(docx(word_table(*rows)), "a.docx")


def article_of(reading, words):
    return next(chunk.article for chunk in reading.chunks if words in reading.text[chunk.start : chunk.end])


@pytest.mark.parametrize(
    ("rows", "article"),
    [
        ([("3.1", "免赔额", "每次免赔五百元。"), ("3.2", "赔付比例", "按八成赔付。")], "3.2"),
        ([("条款", "名称", "内容"), ("3.1", "免赔额", "每次免赔五百元。"), ("3.2", "赔付比例", "按八成赔付。")], "3.2"),
        ([("第一条 免赔额", "每次免赔五百元。"), ("第二条 赔付比例", "按八成赔付。")], "第二条"),
        ([("1", "每次免赔五百元。"), ("2", "按八成赔付。")], "2"),
        ([("3", "赔付", ""), ("3.1", "比例", "按八成赔付。")], "3.1"),
        ([("条款", "内容", "备注"), ("3.1", "每次免赔五百元。", "无"), ("3.2", "按八成赔付。", "新增")], "3.2"),
    ],
)
def test_a_clause_in_a_row_keeps_its_number(rows, article):
    assert article_of(read(*rows), "八成") == article


def test_clauses_keep_their_numbers_in_typed_and_in_ruled_tables():
    typed = read_text("| 3.1 | 免赔额 | 每次免赔五百元。 |\n| 3.2 | 赔付比例 | 按八成赔付。 |")
    ruled = Pdf().table(100, ("3.1", "免赔额", "每次免赔五百元。"), ("3.2", "赔付比例", "按八成赔付。"))
    assert articles(typed) == articles(read_file(ruled.bytes(), "a.pdf")) == ["3.1", "3.2"]


@pytest.mark.parametrize(
    "rows",
    [
        [("序号", "设备", "数量"), ("1.1", "水泵", "3"), ("1.2", "阀门", "8")],
        [("序号", "要求"), ("1", "应当防水。"), ("2", "应当防尘。")],
        [
            ("条款", "原文", "修改后"),
            ("第三条", "十日内付款。", "五日内付款。"),
            ("第八条", "可以转让。", "不得转让。"),
        ],
        [("术语", "Term"), ("甲方", "Party A"), ("乙方", "Party B")],
    ],
)
def test_tables_of_data_stay_tables(rows):
    reading = read(*rows)
    assert (articles(reading), len(records(reading))) == ([], 2)


@pytest.mark.parametrize(
    ("rows", "chinese", "english"),
    [
        (
            [
                ("第一条 价款", "Article 1 Price"),
                ("价款为九万元。", "The price is RMB 90,000."),
                ("第二条 交付", "Article 2 Delivery"),
                ("卖方应于十日内交货。", "The Seller shall deliver in ten days."),
            ],
            "第二条",
            "Article 2",
        ),
        (
            [("1.1 The price is fixed.", "1.1 价款固定。"), ("1.2 Delivery is in ten days.", "1.2 十日内交货。")],
            "1.2",
            "1.2",
        ),
        ([("1", "价款固定。", "The price is fixed."), ("2", "十日内交货。", "Delivery is in ten days.")], "2", "2"),
    ],
)
def test_both_languages_of_a_two_column_contract_keep_their_numbers(rows, chinese, english):
    reading = read(*rows)
    assert (article_of(reading, "十日"), article_of(reading, "ten days")) == (chinese, english)
