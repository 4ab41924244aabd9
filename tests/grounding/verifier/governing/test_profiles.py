import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grounding.verifier import Source
from grounding.verifier.governing.amended import as_amended
from grounding.verifier.governing.consolidation import consolidate
from grounding.verifier.governing.links import Link, find_links
from grounding.verifier.governing.profile import Profile

PARTIES = "甲方：温州瓯潮鞋业有限公司\n乙方：台州岱青皮革有限公司\n"
PURCHASE = f"""皮料采购合同
合同编号：OC-2024-008
{PARTIES}第一条 单价为每张90元。
第二条 乙方负责包装。
签订日期：2024年4月2日"""
RENEWED = PURCHASE.replace("2024", "2025")
SECRECY = f"保密协议\n{PARTIES}第一条 保密期限为三年。\n签订日期：2024年5月6日"


def profile(text):
    return Source.from_text("document", text).profile


def test_a_profile_can_be_stored():
    found = profile(PURCHASE)
    assert (found.title, found.number, found.signed) == ("皮料采购合同", "oc-2024-008", "2024-04-02")
    assert found.parties == ("温州瓯潮鞋业有限公司", "台州岱青皮革有限公司")
    assert msgspec.json.decode(msgspec.json.encode(found), type=Profile) == found


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        (PURCHASE, "contract"),
        (f"{PURCHASE}\n\n补充协议\n一、原合同第一条不再执行。", "contract"),
        (f"价格调整确认函\n{PARTIES}一、单价改为95元。", "amendment"),
        (f"会谈备忘录\n{PARTIES}一、原合同第一条不再执行。", "amendment"),
        ("Side Letter\nThe parties agree that clause 4 is deleted.", "amendment"),
        ("AMENDED AND RESTATED LOAN AGREEMENT\n1. The loan is $5.", "contract"),
        ("中华人民共和国渔港法\n第一条 为了管理渔港，制定本法。", "law"),
        ("某县人民法院\n民事判决书\n本院认为，合同有效。", "judgment"),
        ("员工手册\n第一条 员工应当准时上班。", "other"),
    ],
)
def test_kinds(text, kind):
    assert profile(text).kind == kind


@pytest.mark.parametrize(
    ("recital", "link"),
    [
        ("双方就OC-2025-008号合同补充如下：", Link(("renewed",))),
        ("双方于2024年4月2日签订了《皮料采购合同》，现补充如下：", Link(("purchase",))),
        ("双方就《保密协议》补充如下：", Link(("secrecy",))),
        ("双方就《皮料采购合同》补充如下：", Link(("purchase", "renewed"), is_sure=False)),
        ("双方就编号为OC-2019-001的《皮料采购合同》补充如下：", Link(())),
    ],
)
def test_an_amendment_is_linked_by_number_date_or_title(recital, link):
    texts = {
        "purchase": PURCHASE,
        "renewed": RENEWED,
        "secrecy": SECRECY,
        "rider": f"补充协议\n{PARTIES}{recital}\n一、单价改为95元。",
    }
    assert find_links({key: profile(text) for key, text in texts.items()}, {}) == {"rider": link}


def test_each_change_has_its_old_and_new_words():
    contract = Source.from_text("contract", PURCHASE)
    rider = Source.from_text(
        "rider", f"补充协议\n{PARTIES}一、单价改为每张95元。\n二、删除原合同第二条。\n三、乙方每批附送检验报告和色卡。"
    )
    changes = consolidate(contract, [rider])
    assert [(PURCHASE[slice(*each.old or (0, 0))], each.kind, each.wording) for each in changes] == [
        ("90元", "replaced", "95元"),
        ("乙方负责包装。", "deleted", ""),
        ("", "added", "乙方每批附送检验报告和色卡。"),
    ]


WORDS = "原合同第一条 第二条 修改为 删除 单价 95元 由90元 不变 一、 __ 包装 上调5% 自2025年1月1日起"
FRAGMENTS = [
    *WORDS.split(),
    *'：“”，。\n□"',
    "Section 1",
    " is replaced by ",
]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=14).map("".join))
def test_any_amendment_changes_only_spans_of_its_contract(clauses):
    contract, rider = Source.from_text("contract", PURCHASE), Source.from_text("rider", f"补充协议\n{clauses}")
    amended = as_amended(contract, [rider], [], "")
    for change in amended.changes:
        assert not change.target or change.target.start <= change.old[0] < change.old[1] <= change.target.end
    for sentence in amended.sources[0].sentences:
        assert all(sentence.start <= at < sentence.end for at in sentence.parsed.positions)
