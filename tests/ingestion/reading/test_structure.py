import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingestion.reading import ArticleNumber, article_number, outline, read_text
from ingestion.reading.numerals import chinese_numeral
from tests.ingestion.reading.builders import articles, texts

LAW = """仓储管理条例
目录
第一章 总则
第二章 保管
第一节 入库
第一章 总 则
第一条 为了规范仓储，制定本条例。
第二章 保 管
第一节 入 库
第二条 有下列情形之一的，保管人可以拒收：
（一）货物与单据不符；
（二）包装存在下列缺陷：
1.破损；
2.受潮。
保管人拒收的，应当当日通知存货人。
第二条之一 危险品另行存放。
附则
第三条 本条例自公布之日起施行。"""


@pytest.mark.parametrize(
    ("reference", "number"),
    [
        ("第一百八十八条", ((188,), 0)),
        ("第188条", ((188,), 0)),
        ("第 １８８ 條", ((188,), 0)),
        ("《民法典》第一千零一十条第二款", ((1010,), 0)),
        ("第一〇一条", ((101,), 0)),
        ("第五条之一", ((5,), 1)),
        ("第7.10条", ((7, 10), 0)),
        ("Section 5.01(a)", ((5, 1), 0)),
        ("5.1", ((5, 1), 0)),
        ("§ 106a", ((106,), 1)),
        ("ARTICLE XIV", ((14,), 0)),
        ("Article Seven", ((7,), 0)),
        ("十一", ((11,), 0)),
        ("第二款", None),
        ("第一章 总则", None),
        ("", None),
    ],
)
def test_labels_and_references_give_comparable_numbers(reference, number):
    assert article_number(reference) == (number and ArticleNumber(*number))


def test_every_chinese_article_number_reads_back():
    assert all(article_number(f"第{chinese_numeral(n)}条").parts == (n,) for n in range(1, 2100))


def test_chunks_know_their_path_and_items_their_lead_in():
    reading = read_text(LAW)
    chunks = dict(zip(texts(reading), reading.chunks, strict=True))
    assert reading.title == "仓储管理条例"
    assert chunks["2.受潮。"].path == ("第二章 保管", "第一节 入库", "第二条", "第一款", "（二）", "2.")
    assert texts(reading)[chunks["2.受潮。"].lead_in] == "（二）包装存在下列缺陷："
    assert texts(reading)[chunks["（二）包装存在下列缺陷："].lead_in].startswith("第二条 有下列")
    assert chunks["保管人拒收的，应当当日通知存货人。"].path[-2:] == ("第二条", "第二款")
    assert chunks["保管人拒收的，应当当日通知存货人。"].paragraph == 2
    assert reading.chunks[-1].path == ("附则", "第三条")


def test_the_outline_lists_divisions_and_articles_but_not_the_contents():
    assert [(entry.depth, entry.title) for entry in outline(read_text(LAW))] == [
        (0, "第一章 总则"), (1, "第一条"), (0, "第二章 保管"), (1, "第一节 入库"), (2, "第二条"), (2, "第二条之一"),
        (0, "附则"), (1, "第三条"),
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("第\u2f00条 甲\u2f45付款", ["第一条"]),
        ("第三条 依照本法\n第九条的规定处理。\n第四条 …", ["第三条", "第四条"]),
        ("第三条 违约的，适用本法\n第四条规定。\n第四条 乙方付款。", ["第三条", "第四条"]),
        ("第三条 甲方付款。\n第九条第二款另有规定的除外。", ["第三条"]),
        ("第五条 甲。\n第五条\n之一\n乙。", ["第五条", "第五条之一"]),
        ("第五条 甲。\n第五条 之二 乙。", ["第五条", "第五条之二"]),
        ("第一条为了付款。\n第二条所有权不变。\n第三条【价款】\n十元。", ["第一条", "第二条", "第三条"]),
        ("《著作权法》\n第二十三条 甲。\n第四十四条 乙。\n第九条 丙。", ["第二十三条", "第四十四条", "第九条"]),
        ("中华人民共和国民法典第四百二十七条\n设立质权，应当书面订立。", ["第四百二十七条"]),
        ("依照民法典第五条 的规定处理。", []),
        ("第一章 总则 第一条 甲。 第二条 （删去） 第三条 丙。", ["第一条", "第二条", "第三条"]),
        ("## 第一章 总则\n**第一条** 甲。\n**第二条** 乙。", ["第一条", "第二条"]),
        ("第一條 甲。\n第二條 乙。", ["第一條", "第二條"]),
        ("第一条 价款......1\n第二条 期限......2\n第三条 其他......2\n第一条 价款\n十元。", ["第一条"]),
        ("第一条 价款\n第二条 期限\n第三条 其他\n第一条 价款\n十元。\n第二条 期限\n一年。\n第三条 其他\n无。",
         ["第一条", "第二条", "第三条"]),
        ("一、租金\n每月十元。\n（一）先付。\n二、期限\n一年。", ["一", "二"]),
        ("5. Return of Material\nAll copies go back.\n5.1 Notes too.\n9. Term. One year.", ["5", "5.1", "9"]),
        ("1 Scope\nAll goods.\n2 Price\nTen dollars.\n30 Days is the limit.", ["1", "2"]),
        ("2.1 Rent is due as set out in\nSection 4.2 of this Lease.\n2.2 It is net.", ["2.1", "2.2"]),
        ("2.1 The cap is\n1.5 times the fees.", ["2.1"]),
        ("11.2 Breach. Cure within ten days. 11.3 Bankruptcy Events. Either may end it.", ["11.2", "11.3"]),
        ("4. RENT Rent is as stated herein. 5. REAL ESTATE TAXES Tenant pays them.", ["4", "5"]),
        ("§ 1. Words\nThey mean what they say.\n§ 2. Counties\nSee § 1.", ["§ 1", "§ 2"]),
        ("Regulation 6 Filing\nFile yearly.", ["Regulation 6"]),
    ],
)  # fmt: skip
def test_articles_are_found_and_references_are_not(text, expected):
    assert articles(read_text(text)) == expected


def test_a_compilation_keeps_each_laws_articles_apart():
    reading = read_text(
        "法规汇编\n旅游法第九条\n甲。\n《水法》第九条 乙。\n【税法第十条】丙。\n个体工商户条例\n第二条 丁。"
    )
    assert articles(reading) == ["第九条", "第九条", "第十条", "第二条"]
    assert all(len(chunk.path) <= 1 for chunk in reading.chunks)


def test_numbered_headings_may_stand_above_articles():
    reading = read_text(
        "一、关于保证\n（一）一般规定\n第一条 下列无效：\n（一）甲；\n（二）乙\n（二）期间\n第二条 丙。"
    )
    assert [chunk.path for chunk in reading.chunks[-3:]] == [
        ("一、 关于保证", "（一） 一般规定", "第一条", "（二）"),
        ("一、 关于保证", "（二） 期间"),
        ("一、 关于保证", "（二） 期间", "第二条"),
    ]


def test_a_list_of_annexes_stays_in_its_article_and_signatures_leave_it():
    reading = read_text(
        "第一条 附件如下：\n附件一：清单\n第二条 一式两份。\n（以下无正文）\n甲方签字\n附件一：清单\n桌子两张。"
    )
    assert [chunk.article for chunk in reading.chunks] == ["第一条", "第一条", "第二条", None, None, None, None]
    assert reading.chunks[-1].path == ("附件一 清单",)


def test_roman_items_nest_under_lettered_ones():
    letters = "".join(f"({letter}) Item.\n" for letter in "abcdefg")
    reading = read_text(f"ARTICLE I\nTERMS\n1.1 Duties:\n{letters}(h) Two parts:\n(i) one;\n(ii) two.\n(i) Ninth.")
    assert [chunk.path[2:] for chunk in reading.chunks[-3:]] == [("(h)", "(i)"), ("(h)", "(ii)"), ("(i)",)]


@pytest.mark.parametrize("width", [17, 23, 30])
def test_hard_wrapped_chinese_gives_the_same_tree(width):
    lines = [
        f"第{chinese_numeral(n)}条 保管人应当依照本条例第九条的规定验收货物；验收不合格的，按照第十条第二款处理。"
        for n in range(1, 9)
    ]
    wrapped = "\n".join(line[at : at + width] for line in lines for at in range(0, len(line), width))
    assert [text.replace("\n", "") for text in texts(read_text(wrapped))] == lines


@pytest.mark.parametrize("width", range(40, 80, 3))
def test_hard_wrapped_english_gives_the_same_tree(width):
    clause = (
        "Tenant shall pay each invoice within thirty (30) days, as provided in Section 9.2 of this Lease, and "
        "shall (a) keep the receipts and (b) show them to Landlord on request."
    )
    clauses = [f"{n}.1 {clause}" for n in range(1, 5)]
    reading = read_text("\n\n".join(textwrap.fill(text, width) for text in clauses))
    assert [" ".join(text.split()) for text in texts(reading)] == clauses


def test_a_very_long_paragraph_is_cut_only_between_sentences():
    pieces = texts(read_text("第一条 " + "乙方应当按期付款，不得拖延。" * 400))
    assert len(pieces) > 3
    assert all(piece.endswith("。") for piece in pieces)


def test_the_splitter_leaves_the_text_alone():
    source = "2. Rent is due. 不得转租。"
    reading = read_text(source)
    assert (reading.text, texts(reading)) == (source, [source])


@pytest.mark.parametrize(
    ("text", "names", "is_party"),
    [
        ("出租人（甲方）：青禾置业有限公司", {"出租人", "甲方", "青禾置业有限公司"}, True),
        ("供應商（甲方）：青禾股份有限公司", {"供應商", "甲方", "青禾股份有限公司"}, True),
        ("维保单位：青禾电梯有限公司", {"维保单位", "青禾电梯有限公司"}, True),
        ("乙方：张三  身份证号：略", {"乙方", "张三"}, True),
        ("本合同由青禾置业有限公司（以下简称“青禾”）签订。", {"青禾", "青禾置业有限公司"}, True),
        ("依据《仓储管理条例》（以下简称条例）制定。", {"条例", "仓储管理条例"}, False),
        ("本法所称不动产，是指土地和房屋。", {"不动产"}, False),
        ("Between Fir, Inc., a Delaware corporation (the “Company”), and you.", {"Company", "Fir, Inc."}, True),
        ("“Business Day” means a weekday.", {"Business Day"}, False),
    ],
)  # fmt: skip
def test_parties_and_defined_terms_are_collected(text, names, is_party):
    assert [(set(found.names), found.is_party) for found in read_text(text).definitions] == [(names, is_party)]


@pytest.mark.parametrize(
    "text", ["开户银行：青禾银行", "甲方：（盖章）", "甲方 | 首付 | 30%", "乙方：应当按期付款并且承担运费。"]
)
def test_other_fields_name_no_party(text):
    assert read_text(text).definitions == ()


FRAGMENTS = (
    "第一条", "第二条", "第五条", "之一", "第一章", "第一节", "目录", "附件一", "附则", "一、", "（一）", "（二）",
    "1.", "1.1", "2 ", "(a)", "(i)", "§ 3", "Section 2", "ARTICLE I", "Exhibit A", "•", "甲方：", "某某公司",
    "（以下简称“甲”）", "依照本法", "的规定", "《水法》", "Rent", "due", "“A” means", "。", "；", "：", ".",
    "......3", " | ", "|", "\n", "\n", "\n\n", "\r\n", " ", "\t", "\u3000",
)  # fmt: skip


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=2), max_size=40).map("".join))
def test_chunks_are_ordered_spans_that_lose_no_word(text):
    reading = read_text(text)
    assert reading.text == text
    position = 0
    for index, chunk in enumerate(reading.chunks):
        assert position <= chunk.start < chunk.end
        assert not any(map(str.isalnum, text[position : chunk.start]))
        assert chunk.lead_in is None or chunk.lead_in < index
        assert all(chunk.start <= cell.start <= cell.end <= chunk.end for cell in chunk.cells)
        position = chunk.end
    assert not any(map(str.isalnum, text[position:]))
    assert len(outline(reading)) >= len(articles(reading))


@pytest.mark.parametrize(
    "labels",
    [
        ["§ 210", "§ 210A", "§ 210B"],
        ["§ 450e", "§ 450e-1", "§ 450e-2", "§ 450aa"],
        ["Section 4", "Section 4A", "Section 5"],
        ["5", "5A", "6"],
        ["2.1", "2.1A", "2.2"],
        ["第5条", "第5A条", "第6条"],
    ],
)
def test_an_inserted_article_keeps_its_whole_label(labels):
    lines = (f"{label} 甲方付款。" if "条" in label else f"{label}. The fee is due." for label in labels)
    assert articles(read_text("\n".join(lines))) == labels
    assert len(set(map(article_number, (f"§ {label}" for label in labels)))) == len(labels)


@pytest.mark.parametrize("title", ["AMENDMENT NO. 1 TO HOSTING AGREEMENT", "Addendum No. 12"])
def test_a_title_may_have_a_number(title):
    assert read_text(f"{title}\nThe parties agree as follows.\n1. The fee is $90.").title == title
