"""Which words of a memo draw a comment."""

import pytest

from grounding.memos.checking.checker import check_statement
from grounding.memos.checking.comments import Report
from grounding.memos.checking.statements import Memo
from grounding.verifier import PRESETS, MemoryCorpus, Source
from ingestion.reading import read_text
from tests.grounding.memos.samples import AMENDMENT, CONTRACT, LAW

CHARTER = """BOAT CHARTER AGREEMENT
This Agreement is between Alder Marine Limited ("Owner") and Birch Tours Limited ("Charterer").
1. Charterer shall pay hire of $900 per day.
2. Owner shall keep the vessel seaworthy and insured throughout the charter.
3. Either party may cancel on fourteen (14) days' written notice.
"""
CORPUS = MemoryCorpus(Source.from_text(str(key), text) for key, text in enumerate([CONTRACT, LAW, CHARTER]))
AMENDED = MemoryCorpus(Source.from_text(str(key), text) for key, text in enumerate([CONTRACT, AMENDMENT]))


def report_on(text, corpus=CORPUS):
    memo, report = Memo(read_text(text)), Report()
    for statement in memo.statements:
        check_statement(memo, statement, corpus, PRESETS["default"], report)
    return report


def problems(text, corpus=CORPUS):
    return [(each.rule, each.words) for each in report_on(text, corpus).problems]


@pytest.mark.parametrize(
    ("wording", "right", "wrong", "rule"),
    [
        ("合同{}约定，未经甲方书面同意，乙方不得转租冷库。", "第四条", "第五条", "reference"),
        ("伪造温度记录的，可处五万元以下罚款（《冷链仓储管理条例》{}）。", "第三条", "第九条", "reference"),
        ("第四条禁止擅自转租，而{}约定制冷设备由甲方负责维修。", "第五条", "第三条", "reference"),
        ("乙方逾期支付租金超过{}的，甲方有权解除合同。", "30日", "60日", "value"),
        ("租赁期限至{}止。", "2033年12月31日", "2034年12月31日", "value"),
        ("合同第五条约定：{}", "“制冷设备由甲方负责维修。”", "“制冷设备由乙方负责维修。”", "quotation"),
        (
            "《冷链仓储管理条例》第一条规定：\n{}",
            "“经营冷库应当向所在地主管部门备案。”",
            "“经营冷库应当向省级主管部门报批。”",
            "quotation",
        ),
        ("承租人为{}，月租金为42,000元。", "白杨果品贸易有限公司", "白扬果品贸易有限公司", "name"),
        ("依据{}，经营冷库应当备案。", "《冷链仓储管理条例》", "《冷库管理暂行办法》", "repealed"),
        ("Under clause 3 either party may cancel on {} notice.", "14 days", "21 days", "value"),
        ("{} requires Owner to keep the vessel seaworthy and insured.", "Clause 2", "Clause 1", "reference"),
        (
            "Clause 2 says that Owner must {}.",
            '"keep the vessel seaworthy"',
            '"keep the vessel fully seaworthy"',
            "quotation",
        ),
    ],
)
def test_an_error_gets_a_comment_on_its_words_and_the_right_words_get_none(wording, right, wrong, rule):
    assert problems(wording.format(right)) == []
    [comment] = report_on(wording.format(wrong)).problems
    assert (comment.rule, comment.words, comment.severity) == (rule, wrong, "error")
    assert comment.passage.citation.quote in CONTRACT + LAW + CHARTER


@pytest.mark.parametrize(
    ("text", "unchecked"),
    [
        ("致：青山律师事务所\n日期：2031年5月6日\n一、关于租金", []),
        ("我们认为，对方的主张难以成立，贵司不必让步。", []),
        ("贵司实际已逾期支付租金45日，超过了第三条约定的三十日。", ["45日"]),
        ("月租金42,000元，拖欠6个月，合计252,000元。", ["6个月", "252,000元"]),
        ("甲方在接到通知3天后才到场。", ["3天"]),
        ("对方回函称“制冷设备完全由贵司负责保养”。", ["“制冷设备完全由贵司负责保养”"]),
        ("公司章程第十二条另有规定。", ["第十二条"]),
        ("I suggest that we give 30 days' notice to be safe.", ["30 days"]),
        ("乙方已连续逾期支付租金45日。", ["45日"]),
        ("The notice to cancel was 9 days.", ["9 days"]),
        ("温度记录保存一年。条例要求记录的保存期限不得少于二年。", ["一年"]),
    ],
)
def test_the_writers_own_words_draw_no_comment_and_are_listed_if_they_could_matter(text, unchecked):
    report = report_on(text)
    assert (report.problems, [each.words for each in report.unchecked]) == ([], unchecked)


@pytest.mark.parametrize(
    ("wording", "right", "wrong"),
    [
        ("设备坏了，甲方须{}内来人维修。", "12小时", "24小时"),
        ("| 罚款上限 | {} |", "五万元", "八万元"),
        ("伪造记录的罚款最高五万元（{}）。", "《冷链仓储管理条例》第三条", "《冷链仓储管理条例》第一条"),
        ("To get out we must give {} warning in writing, or cancel by consent.", "14 days'", "21 days'"),
    ],
)
def test_an_error_is_found_in_words_that_repeat_no_passage(wording, right, wrong):
    assert problems(wording.format(right)) == []
    [comment] = report_on(wording.format(wrong)).problems
    assert comment.words in wrong and comment.passage is not None


SIGNED = MemoryCorpus(
    Source.from_text(str(key), text)
    for key, text in enumerate(
        [
            CONTRACT
            + """第六条 冷库位于临江市北港路9号，电费由乙方承担。
第七条 争议提交临江仲裁委员会仲裁。
第八条 甲方逾期交付冷库的，每日支付违约金500元。
第九条 乙方逾期交还冷库的，每日支付违约金500元。
甲方（盖章）：青禾冷链物流有限公司 代表：林望舒
乙方（盖章）：白杨果品贸易有限公司 代表：郭听澜
""",
            LAW,
        ]
    )
)
SIGNED_CHARTER = MemoryCorpus(
    [
        Source.from_text(
            "0", CHARTER + "4. Maltese law governs.\nSigned: Nora Quill, for Owner; Ivan Marsh, for Charterer."
        )
    ]
)


@pytest.mark.parametrize(
    ("corpus", "wording", "right", "wrong", "rule"),
    [
        (SIGNED, "设备坏了，{}应当在接到通知后十二小时内到场。", "青禾公司", "白杨公司", "party"),
        (SIGNED, "冷库的电费由{}负担。", "承租人", "出租人", "party"),
        (SIGNED, "青禾公司的签约代表是{}。", "林望舒", "郭听澜", "name"),
        (SIGNED, "{}后来参加了会议。", "郭听澜", "郭听兰", "name"),
        (SIGNED, "冷库在{}，交通便利。", "临江市", "望海市", "name"),
        (SIGNED, "谈不拢就去{}。", "临江仲裁委员会", "望海仲裁委员会", "name"),
        (SIGNED, "合同{}约定了承租人逾期的每日违约金。", "第九条", "第八条", "reference"),
        (SIGNED, "温度记录至少要保存二年。详见条例{}。", "第二条", "第一条", "reference"),
        (SIGNED, "拖欠租金的后果，按约要超过{}才能解除合同。", "三十日", "六十日", "value"),
        (SIGNED, "逾期交还的违约金按每日{}计算。", "500元", "800元", "value"),
        (SIGNED_CHARTER, "{} has to keep the vessel insured.", "Owner", "Charterer", "party"),
        (SIGNED_CHARTER, "{} signed for Charterer.", "Ivan Marsh", "Nora Quill", "name"),
        (SIGNED_CHARTER, "We wrote to {}.", "Ivan Marsh", "Ivan Marsch", "name"),
        (SIGNED_CHARTER, "{} governs the charter.", "Maltese law", "Cypriot law", "name"),
    ],
)
def test_a_swapped_or_miswritten_word_gets_one_comment(corpus, wording, right, wrong, rule):
    assert problems(wording.format(right), corpus) == []
    assert problems(wording.format(wrong), corpus) == [(rule, wrong)]


@pytest.mark.parametrize(
    ("corpus", "text"),
    [
        (SIGNED, "被申请人逾期支付租金超过三十日的，我司有权解除合同。"),
        (SIGNED, "林女士与郭听澜在望海市见过面。"),
        (SIGNED_CHARTER, "Mr Marsh rang us. Remind Alder that it must keep the vessel insured."),
    ],
)
def test_the_writers_own_names_for_people_and_places_draw_no_comment(corpus, text):
    assert problems(text, corpus) == []


def test_a_memo_is_read_against_the_contract_that_it_named_last():
    haulage = "公路运输合同\n托运人：白杨果品贸易有限公司\n承运人：赤松货运有限公司\n"
    haulage += "第一条 托运人逾期支付运费超过十日的，承运人有权解除合同。"
    corpus = MemoryCorpus(Source.from_text(str(key), text) for key, text in enumerate([CONTRACT, haulage]))
    memo = "贵司与青禾冷链物流有限公司订有《冷库租赁合同》。\n再看《公路运输合同》。\n"
    memo += "依第一条，逾期支付超过{}的，对方有权解除合同。"
    assert problems(memo.format("十日"), corpus) == []
    assert problems(memo.format("三十日"), corpus) == [("value", "三十日")]


def test_a_law_that_is_not_there_gets_one_comment_and_nothing_under_it_is_called_wrong():
    text = "《消防法》第三条规定，记录的保存期限不得少于五年。该法第九条另有罚则。《消防法》适用于冷库。"
    assert problems(text) == [("missing_law", "《消防法》")]
    assert problems("《合同法》第三条另有规定。") == [("missing_law", "《合同法》")]


def test_a_title_with_no_marks_is_told_from_the_words_before_it():
    wording = "仲裁庭应当适用冷链仓储管理条例{}，温度记录的保存期限不得少于二年。"
    assert problems(wording.format("第二条")) == []
    assert problems(wording.format("第三条")) == [("reference", "第三条")]
    assert problems("仲裁庭应当适用消防法第三条。") == [("missing_law", "消防法")]


def test_a_provision_that_is_there_is_still_checked_after_a_law_that_is_not():
    text = "《消防法》另有规定。第五条约定：“制冷设备由乙方负责维修”。"
    assert [rule for rule, _ in problems(text)] == ["quotation", "missing_law"]


def test_amended_text_is_flagged_unless_the_writer_knows():
    assert problems("月租金为42,000元。", AMENDED) == [("amended", "42,000元")]
    assert problems("根据第四条，未经甲方书面同意，乙方不得将冷库转租给第三人。", AMENDED) == [("amended", "第四条")]
    assert problems("第二条约定的月租金原为42,000元，已变更为45,000元。", AMENDED) == []
    assert problems("月租金为45,000元。", AMENDED) == []
    assert problems("几经调整，现在每月的租金是42,000元。", AMENDED) == [("amended", "42,000元")]
    assert problems("未经甲方书面同意，乙方不得将冷库转租给第三人。但该约定已被删除。", AMENDED) == []


def test_a_provision_is_looked_up_in_the_amendment_that_is_named():
    first = AMENDMENT.replace("补充协议", "补充协议（一）")
    second = "\n".join(AMENDMENT.splitlines()[:3]).replace("补充协议", "补充协议（二）")
    second += "\n第一条 乙方另付押金一万元。\n第二条 甲方提供叉车。\n第三条 乙方负责除霜。"
    corpus = MemoryCorpus(Source.from_text(str(key), text) for key, text in enumerate([CONTRACT, first, second]))
    assert problems("补充协议（二）第三条另有约定。", corpus) == []
    assert problems("补充协议（一）第三条另有约定。", corpus) == [("reference", "第三条")]


def test_a_misquotation_says_which_words_differ():
    [comment] = report_on("第五条约定：“制冷设备由乙方负责维修”。").problems
    assert comment.message.zh == "引文与原文不符：“乙”原文作“甲”。"


def test_a_comment_gives_and_quotes_the_right_words():
    [name] = report_on("白扬果品贸易有限公司不得将冷库转租给第三人。").problems
    assert name.replacement == "白杨果品贸易有限公司" and name.replacement in name.passage.citation.quote
    [rent] = report_on("月租金为42,000元。", AMENDED).problems
    assert "45,000元" in rent.message.zh


def test_a_party_may_be_told_from_the_other_side_of_the_deal():
    lease = CONTRACT + "第六条 甲方将位于临江港区的三号冷库出租给乙方。"
    corpus = MemoryCorpus([Source.from_text("0", lease)])
    assert problems("白杨公司租用位于临江港区的三号冷库。", corpus) == []
    assert problems("白杨公司出租位于临江港区的三号冷库。", corpus) == [("party", "白杨公司")]


def test_comments_come_worst_first():
    text = "《消防法》另有规定。\n合同第三条约定，乙方逾期支付租金超过六十日的，甲方有权解除合同。"
    assert [each.severity for each in report_on(text).problems] == ["error", "warning"]
