import pytest
import time_machine

from grounding.verifier import MemoryCorpus, Policy, Source, Submission
from grounding.verifier.checks import governed
from grounding.verifier.checks.evidence import Evidence
from grounding.verifier.provers.builtin.examination import examine

SHOP = """商铺租赁合同
合同编号：SP-2024-012
出租人（甲方）：绍兴越秀商业管理有限公司
承租人（乙方）：绍兴茗谷餐饮有限公司
第一条 租赁期限自2024年3月1日起至2027年2月28日止。
第二条 月租金为人民币壹万捌仟元整（18,000元），乙方应于每月5日前支付。
第三条 乙方应缴纳押金36,000元，合同终止后15日内退还。
第四条 乙方不得将商铺转租给第三方。
第五条 物业费由乙方承担，空调维修由甲方负责。
第六条 乙方逾期付款的，每日按欠款的0.1%支付违约金。甲方逾期交房的，每日按月租金的0.2%支付违约金。
第七条 乙方提前退租的，应提前60日书面通知甲方，并支付两个月租金作为违约金。
第八条 因本合同发生的争议，向商铺所在地人民法院起诉。
签订日期：2024年2月20日"""


def rider(*clauses, title="补充协议", signed="2025年6月10日"):
    numbered = "\n".join(f"{index}. {clause}" for index, clause in enumerate(clauses, start=1))
    return f"""{title}
甲方：绍兴越秀商业管理有限公司
乙方：绍兴茗谷餐饮有限公司
双方就《商铺租赁合同》（以下简称“原合同”）达成如下约定：
{numbered}
本协议与原合同不一致的，以本协议为准。
签订日期：{signed}"""


RENT = ("月租金是多少？", "月租金为18,000元。", "月租金为21,000元，乙方应于每月5日前支付。")
NOTICE = ("提前退租要提前多久通知？", "应提前60日书面通知甲方。", "乙方提前退租的，应提前30日书面通知甲方。")
SUBLETTING = ("可以转租吗？", "乙方不得将商铺转租给第三方。", "经甲方书面同意，乙方可以转租。")
FORUM = ("有争议去哪里解决？", "向商铺所在地人民法院起诉。", "提交绍兴仲裁委员会仲裁。")


@pytest.mark.parametrize(
    ("clause", "question", "old", "new"),
    [
        ("原合同第二条约定的月租金由18,000元变更为21,000元。", *RENT),
        ("将原合同第二条中的“18,000元”改为“21,000元”。", *RENT),
        ("自2025年7月1日起，月租金调整为人民币贰万壹仟元整（21,000元）。", *RENT),
        ("自2025年7月1日起，乙方每月按21,000元的标准支付租金。", *RENT),
        ("月租金为21,000元。", *RENT),
        ("租金在原18,000元/月的基础上增加3,000元，即每月21,000元。", *RENT),
        ("原合同第二条修改为：月租金为21,000元，乙方应于每月5日前支付。", *RENT),
        ("原合同第二条变更为：\n月租金为21,000元，乙方应于每月5日前支付。", *RENT),
        ("原合同第二条原约定：“月租金为18,000元。”现变更为：“月租金为21,000元。”", *RENT),
        ("原合同第二条不再执行，月租金按21,000元计收。", *RENT[:2], "月租金为21,000元。"),
        ("退租的通知期缩短至30日。", *NOTICE),
        ("对原合同第七条作如下修改：\n（1）通知期改为30日；\n（2）违约金不变。", *NOTICE),
        ("乙方提前退租的，提前30日书面通知即可。", *NOTICE),
        ("原合同第四条修改为：“经甲方书面同意，乙方可以转租。”", *SUBLETTING),
        ("取消原合同对转租的限制，经甲方书面同意，乙方可以转租。", *SUBLETTING),
        ("经甲方书面同意，乙方可以将商铺转租给第三方。", *SUBLETTING),
        ("原合同第四条、第八条均予废止。争议提交绍兴仲裁委员会仲裁。", *FORUM),
        ("争议解决方式变更为提交绍兴仲裁委员会仲裁。", *FORUM),
        ("物业费改由甲方承担。", "物业费谁出？", "物业费由乙方承担。", "物业费由甲方承担。"),
        ("物业费由甲方承担。", "物业费谁出？", "物业费由乙方承担。", "物业费由甲方承担。"),
        ("租赁期限延长至2028年8月31日。", "租期到哪天？", "租赁期限至2027年2月28日止。", "租赁期限至2028年8月31日止。"),
        ("租期顺延六个月。", "租期到哪天？", "租赁期限至2027年2月28日止。", "租期顺延六个月。"),
        (
            "乙方逾期付款的违约金降为每日0.05%。",
            "晚交租金的违约金是多少？",
            "乙方逾期付款的，每日按欠款的0.1%支付违约金。",
            "甲方逾期交房的，每日按月租金的0.2%支付违约金。",
        ),
        (
            "乙方提前退租无需再支付违约金。",
            "提前退租要赔钱吗？",
            "乙方应支付两个月租金作为违约金。",
            "乙方提前退租的，应提前60日书面通知甲方。",
        ),
        (
            "甲方同意免除原合同第七条约定的违约金。",
            "提前退租要赔钱吗？",
            "乙方应支付两个月租金作为违约金。",
            "乙方提前退租的，应提前60日书面通知甲方。",
        ),
        (
            "押金调整如下：\n\n| 项目 | 调整前 | 调整后 |\n|---|---|---|\n| 押金 | 36,000元 | 42,000元 |\n",
            "押金是多少？",
            "押金为36,000元。",
            "押金为42,000元。",
        ),
    ],
)
def test_old_text_is_held_and_new_text_is_not(held_by, clause, question, old, new):
    assert held_by(question, old, SHOP, rider(clause)) == {"amended"}
    assert held_by(question, new, SHOP, rider(clause)) == set()


@pytest.mark.parametrize(
    "clause",
    [
        "甲方另向乙方提供两个停车位，每月收费600元。",
        "乙方应在本协议签订后10日内提交装修方案。",
        "乙方连续两年按时付款的，押金减为18,000元。",
        "原合同第二条、第三条继续有效。",
        "乙方另行承租二楼仓库，仓库月租金为3,000元。",
    ],
)
@pytest.mark.parametrize(
    "answer", ["月租金为18,000元，乙方应于每月5日前支付。", "押金36,000元，合同终止后15日内退还。"]
)
def test_a_new_term_leaves_the_others_in_force(held_by, clause, answer):
    assert held_by("", answer, SHOP, rider(clause)) == set()


SUPPLY = """DISTRIBUTION AGREEMENT
This Agreement is dated 3 March 2024
and made between Kestrel Optics Ltd ("Supplier") and Marlow Trading LLC ("Distributor").
1. Price. Distributor shall pay USD 120 per lens.
2. Payment. Distributor shall pay each invoice within thirty (30) days. Late sums bear interest at 2% per month.
3. Territory. Distributor shall not sell outside Canada.
4. Term. This Agreement expires on 31 March 2027.
5. Returns. Distributor may return unsold lenses within 90 days of delivery.
6. Law. This Agreement is governed by the laws of Ontario."""


def letter(clause):
    return f"""Amendment No. 1
Kestrel Optics Ltd and Marlow Trading LLC agree to amend their Distribution Agreement dated 3 March 2024 as follows:
1. {clause}
2. Except as amended above, the Agreement remains in full force.
Signed on 9 May 2025."""


PAYMENT = (
    "When is an invoice due?",
    "Distributor must pay each invoice within 30 days.",
    "Distributor must pay each invoice within 45 days.",
)
RETURNS = (
    "Can we return lenses?",
    "Distributor may return unsold lenses within 90 days of delivery.",
    "No. Section 5 was deleted.",
)
TERRITORY = (
    "Where may we sell?",
    "Distributor shall not sell outside Canada.",
    "Distributor shall not sell outside North America.",
)


@pytest.mark.parametrize(
    ("clause", "question", "old", "new"),
    [
        (
            'Section 2 is amended by deleting "thirty (30) days" and inserting "forty-five (45) days" in its place.',
            *PAYMENT,
        ),
        ('In Section 2, "45 days" is substituted for "30 days".', *PAYMENT),
        ("The payment period is extended from 30 days to 45 days.", *PAYMENT),
        ("Invoices shall be paid within 45 days instead of 30 days.", *PAYMENT),
        ("Notwithstanding Section 2, Distributor shall pay each invoice within 45 days.", *PAYMENT),
        (
            "The first sentence of Section 2 is deleted and replaced with the following: "
            '"Distributor shall pay each invoice within 45 days."',
            *PAYMENT,
        ),
        (
            "Section 2 of the Agreement is hereby amended and restated in its entirety as follows:\n"
            "Distributor shall pay each invoice within 45 days.",
            *PAYMENT,
        ),
        ("Section 5 (Returns) is hereby deleted.", *RETURNS),
        ("Sections 3 and 5 shall no longer apply.", *RETURNS),
        ("Distributor's right to return unsold lenses is withdrawn.", *RETURNS),
        ('In Section 3, the word "Canada" is replaced with "North America".', *TERRITORY),
        ("Section 3 shall read: Distributor shall not sell outside North America.", *TERRITORY),
        (
            "The Term is extended until 30 June 2029.",
            "When does it end?",
            "The Agreement expires on 31 March 2027.",
            "The Agreement expires on 30 June 2029.",
        ),
        (
            "From 1 July 2025 the price per lens shall be USD 135.",
            "What is the price?",
            "The price is USD 120 per lens.",
            "The price is USD 135 per lens.",
        ),
        (
            "The Agreement shall be governed by the laws of England.",
            "Which law governs?",
            "It is governed by the laws of Ontario.",
            "It is governed by the laws of England.",
        ),
    ],
)
def test_english_amendments(held_by, clause, question, old, new):
    assert held_by(question, old, SUPPLY, letter(clause)) == {"amended"}
    assert held_by(question, new, SUPPLY, letter(clause)) == set()


RAISED = rider("自2025年7月1日起，原合同第二条约定的月租金调整为21,000元。", title="补充协议（一）")
RAISED_AGAIN = rider("自2026年7月1日起，月租金上调至24,000元。", title="补充协议（二）", signed="2026年6月1日")


@pytest.mark.parametrize(
    ("question", "answer", "rules"),
    [
        ("月租金是多少？", "月租金为21,000元。", {"amended"}),
        ("月租金是多少？", "月租金为24,000元。", set()),
        ("月租金是多少？", "根据原合同第二条，月租金为18,000元。", {"amended"}),
        ("月租金是多少？", "月租金原来是18,000元，现已改为24,000元。", set()),
        ("月租金是多少？", "月租金已由24,000元调整为18,000元。", {"amended"}),
        ("最初的月租金是多少？", "月租金为18,000元。", set()),
        ("2024年10月的租金是多少？", "月租金为18,000元。", set()),
        ("2025年10月的租金是多少？", "月租金为21,000元。", set()),
        ("2025年10月的租金是多少？", "月租金为24,000元。", {"amended"}),
        ("2025年10月的租金是多少？", "月租金为18,000元。", {"amended"}),
        ("2024年2月签的合同，月租金是多少？", "月租金为18,000元。", {"amended"}),
        ("几号交租？", "乙方应于每月5日前支付租金。", set()),
    ],
)
def test_a_chain_is_followed_in_date_order_to_the_time_asked_about(held_by, question, answer, rules):
    assert held_by(question, answer, RAISED_AGAIN, SHOP, RAISED) == rules


@pytest.mark.parametrize(
    ("today", "question", "answer", "rules"),
    [
        ("2025-06-20", "现在月租金是多少？", "月租金为21,000元。", {"amended"}),
        ("2025-06-20", "现在月租金是多少？", "月租金为18,000元。", set()),
        ("2025-06-20", "月租金是多少？", "月租金为21,000元。", {"amended"}),
        ("2025-06-20", "月租金是多少？", "月租金为18,000元。", {"amended"}),
        ("2025-06-20", "月租金是多少？", "自2025年7月1日起，月租金调整为21,000元。", set()),
        ("2025-07-02", "现在月租金是多少？", "月租金为21,000元。", set()),
        ("2025-07-02", "现在月租金是多少？", "月租金为18,000元。", {"amended"}),
    ],
)
def test_a_change_does_not_govern_before_its_day(held_by, today, question, answer, rules):
    with time_machine.travel(today):
        assert held_by(question, answer, SHOP, RAISED) == rules


def test_the_finding_shows_the_latest_amendment_and_offers_its_value(examined):
    findings = examined("月租金为18,000元。", SHOP, RAISED, RAISED_AGAIN, question="月租金是多少？").findings
    [finding] = [each for each in findings if each.rule == "amended"]
    assert (finding.final, finding.replacement, finding.evidence.source) == (True, "24,000元", "source-2")


def test_an_amended_term_in_its_old_context_passes_every_rule_and_cites_both(examined):
    texts = SHOP, rider("原合同第三条中的“15日”修改为“7日”。")
    examination = examined("根据第三条，押金36,000元在合同终止后7日内退还。", *texts, question="押金什么时候退？")
    assert not examination.findings
    provisions = governed.provisions([each.comparison for each in examination.claims])
    assert [(each.role, each.citation.source) for each in provisions] == [
        ("evidence", "source-0"),
        ("amendment", "source-1"),
    ]


@pytest.mark.parametrize(
    "addition",
    [
        "\n\n补充协议\n一、月租金调整为21,000元。",
        "\n第九条 自2025年7月1日起，第二条约定的月租金调整为21,000元。",
        "\n第九条 补充条款\n双方同意月租金变更为21,000元。",
    ],
)
def test_a_contract_may_be_amended_in_its_own_file(held_by, addition):
    assert held_by("月租金是多少？", "月租金为18,000元。", SHOP + addition) == {"amended"}
    assert held_by("月租金是多少？", "月租金为21,000元。", SHOP + addition) == set()


def test_an_unclear_change_holds_the_whole_provision(held_by):
    unclear = rider("原合同第五条按双方会议纪要调整为新的分担办法。")
    assert held_by("空调谁修？", "空调维修由甲方负责。", SHOP, unclear) == {"amended"}


def test_another_partys_amendment_changes_nothing(held_by):
    assert held_by("茗谷的月租金是多少？", "月租金为18,000元。", SHOP, RAISED.replace("茗谷", "澄湾")) == set()


@pytest.mark.parametrize(("amends", "is_held"), [(None, True), ((), False)])
def test_a_stated_link_overrides_the_text(amends, is_held):
    amendment = Source.from_text("rider", RAISED)
    corpus = MemoryCorpus([Source.from_text("shop", SHOP), Source("rider", "rider", amendment.reading, amends)])
    findings = examine(Submission("月租金为18,000元。", "月租金是多少？", corpus), Policy()).findings
    assert any(each.rule == "amended" for each in findings) == is_held


def test_an_amendment_may_strike_one_item_of_a_list_without_quoting_it(held_by):
    shop = SHOP.replace("第八条", "第八条 乙方可以经营咖啡、烧烤和甜品。\n第九条")
    texts = shop, rider("原合同第八条删除烧烤，增加简餐。")

    assert held_by("可以经营什么？", "乙方可以经营咖啡、烧烤和甜品。", *texts) == {"amended"}
    assert held_by("可以卖咖啡吗？", "乙方可以经营咖啡。", *texts) == set()


def test_a_deletion_that_names_two_subjects_removes_both(held_by):
    first = rider("甲方应为乙方预留地下车位。乙方开业的，甲方应赠送开业花篮及大堂广告。", title="补充协议（一）")
    cancelled = "补充协议（一）第一条关于车位及开业花篮、大堂广告的约定予以取消。"
    texts = SHOP, first, rider(cancelled, title="补充协议（二）", signed="2025年9月1日")

    assert held_by("有车位吗？", "甲方应为乙方预留地下车位。", *texts) == {"amended"}


def test_a_new_cap_replaces_the_cap_and_not_the_rate(held_by):
    shop = SHOP.replace("0.2%支付违约金", "0.2%支付违约金，累计不超过月租金的8%")
    texts = shop, rider("原合同第六条中甲方逾期交房违约金的累计上限提高至月租金的12%。")

    assert held_by("逾期交房怎么赔？", "甲方逾期交房的，每日按月租金的0.2%支付违约金。", *texts) == set()
    assert held_by("逾期交房最多赔多少？", "逾期交房违约金累计不超过月租金的8%。", *texts) == {"amended"}


def test_an_amendment_headed_in_capitals_is_found_inside_its_contract(held_by):
    contract = """LICENCE AGREEMENT
Between Oakridge Media Ltd ("Licensor") and Fenwick Press Ltd ("Licensee").
1. Royalty. Licensee shall pay a royalty of 8% of net sales.
2. Audit. Licensor may audit the books once a year.

AMENDMENT NO. 2
Dated 3 May 2025.
A. In Clause 1, "8%" is replaced with "11%"."""

    assert held_by("What is the royalty?", "Licensee shall pay a royalty of 8% of net sales.", contract) == {"amended"}
    assert held_by("What is the royalty?", "Licensee shall pay a royalty of 11% of net sales.", contract) == set()


@pytest.mark.parametrize(
    ("clause", "question", "old"),
    [
        ("自2025年7月1日起，乙方每月应缴的场地使用费为21,000元。", *RENT[:2]),
        ("双方同意按21,000元执行。", *RENT[:2]),
        (
            "费用按下表执行：\n\n| 铺位 | 面积（平方米） | 租金（元） |\n|---|---|---|\n| 一层 | 80 | 9,000 |\n",
            *RENT[:2],
        ),
        ("乙方解约的预告期改为30日。", *NOTICE[:2]),
        ("乙方可以把铺面交给他人经营。", *SUBLETTING[:2]),
        ("保洁、安保等公共管理费用今后改由甲方负担。", "物业费谁出？", "物业费由乙方承担。"),
        ("乙方可使用铺面至2028年8月31日。", "租期到哪天？", "租赁期限至2027年2月28日止。"),
        ("迟延缴费的，按日万分之三计罚。", "晚交租金怎么罚？", "乙方逾期付款的，每日按欠款的0.1%支付违约金。"),
    ],
)
def test_a_term_that_may_have_been_changed_under_another_name_is_held(held_by, clause, question, old):
    assert held_by(question, old, SHOP, rider(clause)) == {"amended"}


@pytest.mark.parametrize(
    ("clause", "question", "old"),
    [
        ("Bills fall due 45 days after receipt.", *PAYMENT[:2]),
        ("All sales are final.", *RETURNS[:2]),
        ("The relationship shall continue until 30 June 2029.", "When does it end?", "It expires on 31 March 2027."),
    ],
)
def test_such_a_guess_is_not_final(examined, clause, question, old):
    findings = examined(old, SUPPLY, letter(clause), question=question).findings
    assert [each.final for each in findings if each.rule == "amended"] == [False]


@pytest.mark.parametrize(
    "clause",
    [
        "甲方提前2日通知后，可以进店检查消防器材，检查费用由甲方负担。",
        "任何一方更改联络人，应提前5日书面通知对方，否则原联络人收到的文件照常有效。",
        "双方确认乙方上月逾期付款3日，现已付清。",
        "甲方同意免除本次逾期付款的违约金。",
        "增加二层铺位，月租金为16,000元。",
    ],
)
@pytest.mark.parametrize(
    "answer", ["乙方提前退租的，应提前60日书面通知甲方。", "乙方逾期付款的，每日按欠款的0.1%支付违约金。", RENT[1]]
)
def test_another_act_a_record_or_one_waiver_changes_no_term(held_by, clause, answer):
    assert held_by("", answer, SHOP, rider(clause)) == set()


@pytest.mark.parametrize(
    ("term", "clause", "old", "new"),
    [
        (
            "水电费按季度预付。",
            "原合同第九条的水电费由按季度预付变更为按月后付。",
            "水电费按季度预付。",
            "水电费按月后付。",
        ),
        ("乙方的店长为童岚。", "原合同第九条的店长童岚更换为祝青。", "乙方的店长为童岚。", "店长是祝青。"),
    ],
)
def test_words_that_an_amendment_names_as_the_old_ones_are_old(held_by, term, clause, old, new):
    texts = SHOP.replace("签订日期", f"第九条 {term}\n签订日期"), rider(clause)
    assert (held_by("", old, *texts), held_by("", new, *texts)) == ({"amended"}, set())


@pytest.mark.parametrize(
    ("opening", "closing"),
    [
        ("Minutes of Meeting\nKestrel Optics Ltd and Marlow Trading LLC", "These minutes form part of the Agreement."),
        ("Kestrel Optics Ltd\nRe: Distribution Agreement\nDear Sirs,", "This letter prevails over the Agreement."),
        ("Letter Agreement\nThis letter supplements the Distribution Agreement.", "Yours faithfully"),
    ],
)
def test_a_letter_or_minutes_amend_the_agreement_that_they_join(held_by, opening, closing):
    paper = f"{opening}\nInvoices shall be paid within 45 days.\n{closing}"
    assert held_by(*PAYMENT[:2], SUPPLY, paper) == {"amended"}
    assert held_by(PAYMENT[0], PAYMENT[2], SUPPLY, paper) == set()


def test_minutes_may_have_their_contract_in_their_title(held_by):
    minutes = "关于《商铺租赁合同》的会议纪要\n一、月租金按21,000元执行。\n本纪要是《商铺租赁合同》的组成部分。"
    assert held_by(*RENT[:2], SHOP, minutes) == {"amended"}


RELIEF = rider("2025年7月1日至2025年9月30日期间，月租金调整为9,000元，此后恢复原标准。")
ENDING = rider("双方同意自2025年7月1日起解除原合同。", title="解除协议")
DRAFT = rider("月租金调整为21,000元。", title="补充协议（草案）")
REVOCATION = rider("《补充协议（一）》作废。", title="补充协议（二）", signed="2025年9月1日")


@pytest.mark.parametrize(
    ("riders", "question", "wrong", "right"),
    [
        ([RELIEF], "2026年3月的租金是多少？", "月租金为9,000元。", RENT[1]),
        ([RELIEF], "2025年8月的租金是多少？", RENT[1], "月租金为9,000元。"),
        ([RELIEF], RENT[0], "月租金为9,000元。", "2025年7月1日至9月30日月租金调整为9,000元，此后恢复为18,000元。"),
        ([ENDING], RENT[0], RENT[1], "月租金为18,000元。但合同已自2025年7月1日起解除。"),
        ([DRAFT], RENT[0], "月租金为21,000元。", "草案拟将月租金调整为21,000元。"),
        ([RAISED, REVOCATION], RENT[0], "月租金为21,000元。", "补充协议（一）已经作废。"),
    ],
)
def test_what_has_run_out_been_ended_or_never_been_signed_is_not_in_force(held_by, riders, question, wrong, right):
    assert "amended" in held_by(question, wrong, SHOP, *riders)
    assert held_by(question, right, SHOP, *riders) == set()


def test_a_contract_answers_for_a_day_before_its_end_and_survives_a_right_to_end_it(held_by):
    assert held_by("2024年10月的租金是多少？", RENT[1], SHOP, ENDING) == set()
    assert held_by(*RENT[:2], SHOP, rider("乙方停业满一个月的，甲方有权解除原合同。")) == set()


@pytest.mark.parametrize(
    ("clause", "question", "old"),
    [
        ("想早点搬走时打招呼的时间比原来压缩半个月。", *NOTICE[:2]),
        ("每个月的使用对价再让利500元。", *RENT[:2]),
        ("押金翻一番。", "押金是多少？", "押金为36,000元。"),
    ],
)
def test_a_change_by_a_difference_in_loose_words_puts_the_old_value_in_doubt(rules_of, clause, question, old):
    assert "amended" in rules_of(old, SHOP, rider(clause), question=question)
    assert rules_of("乙方不得将商铺转租给第三方。", SHOP, rider(clause), question="可以转租吗？") == set()


def test_a_difference_is_not_the_new_value(rules_of):
    documents = SHOP, rider("月租金上调2,000元。")
    assert "amended" in rules_of("月租金为2,000元。", *documents, question="月租金是多少？")
    assert "amended" not in rules_of("月租金上调了2,000元。", *documents, question="月租金涨了多少？")


def test_a_new_value_that_the_answer_has_for_something_else_tells_no_history(rules_of):
    contract = "保洁合同\n甲方：云州商场\n乙方：净美公司\n第一条 试用期为9个月。\n第二条 奖金按最近六个月平均得分计算。"
    documents = contract, "保洁合同补充协议\n甲方：云州商场\n乙方：净美公司\n一、原合同第一条的试用期缩短为6个月。"
    stale = "试用期为9个月。奖金已改为按最近六个月平均得分计算。"
    assert "amended" in rules_of(stale, *documents, question="试用期和奖金是怎么约定的？")
    assert "amended" not in rules_of("试用期原为9个月，现已缩短为6个月。", *documents, question="试用期多长？")


def test_evidence_is_read_contract_first_whatever_the_documents_keys():
    for keys in ("ab", "ba"):
        contract, amendment = map(Source.from_text, keys, (SHOP, rider("月租金调整为21,000元。")))
        whole = Evidence([amendment.sentences[-1], contract.sentences[-1]]).whole
        assert (whole[0].source, whole[-1].source) == (contract, amendment)
