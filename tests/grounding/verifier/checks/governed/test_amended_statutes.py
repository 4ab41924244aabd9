import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grounding.verifier import MemoryCorpus, Source
from grounding.verifier.governing.amended import as_amended
from ingestion.reading import read_text

PASSED = "（2011年3月2日第十一届全国人民代表大会常务委员会第九次会议通过）"
LAW = f"""中华人民共和国渡运法
{PASSED}
第一条 经营渡运业务的企业，注册资本不得少于五十万元。
第二条 渡船应当每年检验一次。
渡船检验费用由港务机构承担。
第三条 经营者停止渡运的，应当提前三十日公告。
第四条 渡口不得在夜间开放。
第五条 乘客可以免费携带自行车。
第六条 渡船超载的，由交通部门处一万元以上三万元以下罚款。
第七条 船员应当具备下列条件：
（一）年满十八周岁；
（二）持有适任证书。
第八条 经营者应当为乘客投保意外伤害保险。"""


def decision(*orders, title="全国人民代表大会常务委员会关于修改《中华人民共和国渡运法》的决定", year=2016):
    numbered = "\n".join(f"{number}、{order}" for number, order in zip("一二三四五六", orders, strict=False))
    return f"""{title}
（{year}年4月8日全国人民代表大会常务委员会会议通过）
会议决定作如下修改：
{numbered}
本决定自{year}年7月1日起施行。
有关法律根据本决定作相应修改，重新公布。"""


CAPITAL = ("注册资本最低多少？", "经营渡运业务的企业，注册资本不得少于五十万元。", "注册资本不得少于二百万元。")
NOTICE = ("停运要提前多久公告？", "经营者停止渡运的，应当提前三十日公告。", "经营者停止渡运的，应当提前六十日公告。")
NIGHT = ("渡口夜间能开放吗？", "渡口不得在夜间开放。", "乘客可以免费携带自行车。")
INSPECTION = ("检验费谁出？", "渡船检验费用由港务机构承担。", "渡船应当每年检验一次。")
FINE = ("超载罚多少？", "渡船超载的，处一万元以上三万元以下罚款。", "渡船超载的，处二万元以上十万元以下罚款。")
AUTHORITY = ("超载由谁处罚？", "渡船超载的，由交通部门处罚款。", "渡船超载的，由海事机关处罚款。")
RESTATED = """将第一条修改为：“经营渡运业务应当具备下列条件：
“（一）注册资本不得少于二百万元；
“（二）有固定的码头。
“经营渡运业务，应当申请许可。”"""
LONGER_NOTICE = "将第三条中的“三十日”修改为“六十日”。"


@pytest.mark.parametrize(
    ("order", "question", "old", "new"),
    [
        (RESTATED, *CAPITAL),
        ("第一条修改为：\n经营渡运业务的企业，注册资本不得少于二百万元。", *CAPITAL),
        ('第一条修改为："经营渡运业务的企业，注册资本不得少于二百万元。"', *CAPITAL),
        (LONGER_NOTICE, *NOTICE),
        ("将第三条改为第四条，修改为：“经营者停止渡运的，应当提前六十日公告。”", *NOTICE),
        ("删去第四条。", *NIGHT),
        ("删去第二条至第四条。", *NOTICE[:2], NIGHT[2]),
        ("删去第二条第二款。", *INSPECTION),
        ("将第二条改为第三条，第二款修改为：“渡船检验费用由经营者承担。”", *INSPECTION),
        ("将第六条中的“一万元以上三万元以下”修改为“二万元以上十万元以下”。", *FINE),
        ("将本法中的“交通部门”修改为“海事机关”。", *AUTHORITY),
        ("删去第五条中的“免费”。", "带自行车收费吗？", "乘客可以免费携带自行车。", "乘客可以携带自行车。"),
        ("第四条增加一款，作为第二款：“装有照明设施的渡口，不适用前款规定。”", *NIGHT),
        (
            "将第七条第一项修改为：“（一）年满二十周岁；”",
            "船员要多大？",
            "船员应当年满十八周岁。",
            "船员应当持有适任证书。",
        ),
    ],
)
def test_a_decision_changes_its_statute(held_by, order, question, old, new):
    assert held_by(question, old, LAW) == set()
    assert held_by(question, old, LAW, decision(order)) == {"amended"}
    assert held_by(question, new, LAW, decision(order)) == set()


@pytest.mark.parametrize(
    ("title", "is_applied"),
    [
        ("中华人民共和国渡运法修正案（二）", True),
        ("全国人民代表大会常务委员会\n关于修改《中华人民共和国渡运法》的决定", True),
        ("关于修改《中华人民共和国渡运法》的决定（草案）", False),
        ("全国人民代表大会常务委员会关于修改《中华人民共和国内河渡运法》的决定", False),
    ],
)
def test_a_decision_is_known_by_its_title(held_by, title, is_applied):
    assert bool(held_by(*NOTICE[:2], LAW, decision(LONGER_NOTICE, title=title))) == is_applied


def test_a_decision_on_several_laws_gives_each_its_own_orders(held_by):
    several = decision(
        "对《中华人民共和国索道法》作出修改\n删去第四条。",
        f"《中华人民共和国渡运法》\n（一）{LONGER_NOTICE}\n（二）删去第八条。",
        "删去《中华人民共和国灯塔法》第五条。",
        title="全国人民代表大会常务委员会关于修改《中华人民共和国索道法》等三部法律的决定",
    )
    assert held_by(*NOTICE[:2], LAW, several) == {"amended"}
    assert held_by(*NIGHT[:2], LAW, several) == held_by("能带自行车吗？", NIGHT[2], LAW, several) == set()


def test_a_decision_may_repeal_a_whole_law(held_by):
    repeal = decision("废止《中华人民共和国渡运法》。", title="全国人民代表大会常务委员会关于废止部分法律的决定")
    assert held_by(*NIGHT[:2], LAW, repeal) == {"amended"}


REVISED = LAW.replace("三十日", "六十日").replace("第四条 渡口不得在夜间开放。\n第五条", "第四条")


@pytest.mark.parametrize("preamble", ["", PASSED, PASSED.replace("）", "　根据2016年4月8日的决定修正）")])
def test_a_text_that_has_the_changes_is_not_changed_again(held_by, preamble):
    texts = REVISED.replace(PASSED, preamble), decision(LONGER_NOTICE, "删去第四条。")
    assert held_by("能带自行车吗？", "根据第四条，乘客可以免费携带自行车。", *texts) == set()
    assert held_by(NOTICE[0], NOTICE[2], *texts) == set()


def test_a_decision_proves_nothing_against_a_later_text(held_by):
    later = LAW.replace("通过", "通过　2022年5月6日修订").replace("五十万", "八百万")
    assert "amended" in held_by(CAPITAL[0], CAPITAL[2], later, decision(RESTATED))
    assert held_by(CAPITAL[0], "注册资本不得少于八百万元。", later, decision(RESTATED)) == set()


def test_an_earlier_edition_proves_only_the_past(held_by, rules_of):
    texts = LAW, REVISED.replace("通过", "通过　2016年4月8日修正")
    assert held_by(*NOTICE[:2], *texts) == held_by(*NIGHT[:2], *texts) == {"amended"}
    assert rules_of("根据第五条，乘客可以免费携带自行车。", *texts) & {"amended", "reference"}
    assert held_by("能带自行车吗？", "根据第四条，乘客可以免费携带自行车。", *texts) == set()
    assert held_by(NOTICE[0], NOTICE[2], *texts) == set()
    assert held_by("2014年5月停运，要提前多久公告？", NOTICE[1], *texts) == set()


FIRST = decision(LONGER_NOTICE, "增加一条，作为第二条：“渡船应当配备救生衣。”")


def test_a_later_decision_uses_the_numbers_that_an_earlier_one_left(held_by):
    texts = decision("删去第五条。", "将第四条中的“六十日”修改为“九十日”。", year=2020), LAW, FIRST
    assert held_by(*NIGHT[:2], *texts) == {"amended"}
    assert held_by("能带自行车吗？", NIGHT[2], *texts) == set()
    assert held_by(NOTICE[0], NOTICE[1], *texts) == held_by(NOTICE[0], NOTICE[2], *texts) == {"amended"}
    assert held_by(NOTICE[0], "经营者停止渡运的，应当提前九十日公告。", *texts) == set()


def test_an_article_is_not_cited_by_a_number_that_it_has_lost(held_by):
    assert held_by("能带自行车吗？", "根据第五条，乘客可以免费携带自行车。", LAW, FIRST) == {"amended"}


@pytest.mark.parametrize(
    ("answer", "orders"),
    [
        ("根据《渡运法》第一条第二款，经营渡运业务，应当申请许可。", decision(RESTATED)),
        ("根据《渡运法》第二条，渡船应当配备救生衣。", FIRST),
    ],
)
def test_new_wording_is_cited_by_its_place_in_the_law(rules_of, answer, orders):
    assert rules_of(answer, LAW, orders) == set()


def test_the_old_text_answers_for_a_day_before_the_decision(held_by):
    assert held_by("2014年5月停运，要提前多久公告？", NOTICE[1], LAW, FIRST) == set()


@pytest.mark.parametrize(
    "order",
    [
        'Section 2 of the Ferry Act 2011 is amended by striking "30 days" and inserting "60 days".',
        'In section 2, for "30 days" substitute "60 days".',
        "Section 2 of the Ferry Act 2011 is repealed.",
    ],
)
def test_an_english_act_is_amended_too(held_by, order):
    act = (
        "Ferry Act 2011\n1. An operator shall insure each vessel.\n2. An operator shall give 30 days notice of closure."
    )
    texts = act, f"Ferry (Amendment) Act 2016\n1. {order}"
    assert held_by("How much notice?", "An operator shall give 30 days notice of closure.", *texts) == {"amended"}
    assert held_by("Is insurance needed?", "An operator shall insure each vessel.", *texts) == set()


WORDS = "将 第二条 第三条 第二款 第一项 第一章 至 修改为 改为 删去 增加一条 作为 三十日 渡船 （一） 《渡运法》 废止"


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*WORDS.split(), *'：“”，。\n"']), max_size=16).map("".join))
def test_any_order_changes_only_spans_of_its_law(order):
    amended = as_amended(Source.from_text("law", LAW), [Source.from_text("decision", decision(order))], [], "")
    for change in amended.changes:
        assert not change.target or change.target.start <= change.old[0] < change.old[1] <= change.target.end


def test_a_law_with_no_title_of_its_own_is_known_by_its_file():
    law = Source("law", "渡运法（2011）.docx", read_text(LAW.removeprefix("中华人民共和国渡运法\n")))
    assert list(MemoryCorpus([law, Source.from_text("decision", FIRST)]).library.matters["law"].keys) == [
        "law",
        "decision",
    ]
