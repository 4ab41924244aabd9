import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingestion.documents.article_differences import changed_spans, compare, provisions_of
from ingestion.documents.version_detection import are_versions, title_stem
from ingestion.reading import read_text
from tests.support.cast import LOAN

LAW = """示例法
第一条 为了规范公司的组织和行为，制定本法。
第二条 股东应当按期足额缴纳出资。
第三条 监事会每年度至少召开一次会议。
"""
SUPPLY = """Supply Agreement
Contract No. SA-17
1. Delivery. The Supplier shall deliver the Goods within 30 days of each order.
2. Payment. The Buyer shall pay each invoice within 45 days of its date.
3. Law. This Agreement is governed by the law of England and Wales.
"""


def changed(old, new):
    return [old[start:end].split()[0] for start, end in changed_spans(read_text(old), read_text(new))]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (LOAN, LOAN.replace("\n", "\r\n\r\n").replace("（", "(").replace("）", ")"), []),
        (LOAN, LOAN.replace("500万", "600万"), ["第一条"]),
        (LOAN, LOAN.replace("20万元。", "20万元。\n但因不可抗力逾期的除外。"), ["第三条"]),
        (LOAN, LOAN.replace("远舟物流", "白鹭航运"), ["乙方（借款人）：远舟物流有限公司", "第一条", "第三条"]),
        (LAW, LAW.replace("第三条", "第四条").replace("第二条", "第二条 公司是企业法人。\n第三条"), []),
        (LAW, LAW.replace("第二条 股东应当按期足额缴纳出资。\n", ""), ["第二条"]),
        (
            "说明书\n【适应症】\n高血压。\n【禁忌】\n哮喘。",
            "说明书\n【适应症】\n哮喘。\n【禁忌】\n高血压。",
            ["高血压。", "哮喘。"],
        ),
        (SUPPLY, SUPPLY.replace("45", "60"), ["2."]),
    ],
    ids=["layout", "amount", "proviso", "party", "renumbered", "removed", "moved", "english"],
)
def test_changed_text_is_the_provisions_that_no_longer_say_the_same(old, new, expected):
    assert changed(old, new) == expected


def test_articles_are_paired_by_wording_across_renumbering():
    new = """示例法
第一条 公司是企业法人。
第二条 为了规范公司的组织和行为，制定本法。
第三条 股东应当在五年内足额缴纳出资。"""
    differences = compare(read_text(LAW), read_text(new))
    assert [(each.kind, each.old and each.old.article, each.new and each.new.article) for each in differences[1:]] == [
        ("added", None, "第一条"),
        ("renumbered", "第一条", "第二条"),
        ("amended", "第二条", "第三条"),
        ("removed", "第三条", None),
    ]


BODIES = st.lists(
    st.sampled_from(["甲方应当付款。", "甲方应当按期付款。", "乙方可以解除合同。", "删去。"]), min_size=1, max_size=8
)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(BODIES, BODIES)
def test_a_comparison_shows_each_provision_of_both_sides_once(before, after):
    old, new = (read_text("\n".join(f"第{n}条 {body}" for n, body in enumerate(side, 1))) for side in (before, after))
    differences = compare(old, new)
    assert [each.new for each in differences if each.new] == provisions_of(new)
    assert sorted((each.old for each in differences if each.old), key=lambda each: each.start) == provisions_of(old)


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (LOAN, LOAN.replace("500万", "600万"), True),
        (LOAN, LOAN.replace("借款合同", "借款合同（2027年修订版）"), True),
        (LOAN, LOAN.replace("第一条", "丙方（保证人）：白鹭担保有限公司\n第一条"), True),
        ("违约金为20万元。", "违约金为30万元。", True),
        (SUPPLY, SUPPLY.replace("45", "60"), True),
        (LOAN, LOAN.replace("远舟物流", "白鹭航运"), False),
        (LOAN, LAW, False),
        ("违约金为20万元。", "租赁期限为三年。", False),
        (SUPPLY, SUPPLY.replace("SA-17", "SA-18"), False),
        ("通知\n第一条 春节放假七天，二月十日上班。", "通知\n第一条 即日起报销单据须经财务总监签字。", False),
    ],
)
def test_versions_share_title_parties_number_and_much_of_their_text(old, new, expected):
    assert are_versions(read_text(old), read_text(new)) is expected


@pytest.mark.parametrize("title", ["公司法", "中华人民共和国公司法（2023年修订）", "《公司法》2018版", "公司法 v2"])
def test_a_title_loses_its_edition(title):
    assert title_stem(title) == "公司法"
