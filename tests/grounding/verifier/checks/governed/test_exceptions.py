import pytest

LAW = """船员用工法
第一条 船员不能胜任工作的，船东可以提前三十日通知后解除合同。
第二条 船东应当与船员订立书面合同。
第三条 船员有下列情形之一的，船东不得依照本法第一条的规定解除合同：
（一）因工负伤尚在治疗的；
（二）女船员在孕期的。
第四条 合同期满的，合同终止。
第五条 合同期满，有本法第三条规定情形之一的，合同应当续延至该情形消失时终止。
第六条 船东可以撤回尚未兑付的奖励。
经过公证的奖励，不适用前款规定。
第七条 试用期不得超过三个月。
第八条 非全日制船员不得约定试用期。"""

SALE = """设备买卖合同
买方：合肥岚川包装有限公司
卖方：无锡拓衡机械有限公司
第一条 保修期为18个月，保修期内卖方免费维修。
第二条 除第六条另有约定外，买方可以在收货后30日内退货。
第三条 卖方的赔偿责任以合同总价为限。
第四条 卖方故意违约造成的损失，不受第三条的限制。
第五条 传送皮带、密封圈的保修期为3个月。
第六条 按买方图纸生产的设备一经交付即归买方处置。
第七条 运输保险由卖方办理。
第八条 “故障”是指设备不能正常运转，不包括电压不稳引起的停机。
第九条 设备发生故障的，卖方应在24小时内到场。"""

HOSTING = """HOSTING AGREEMENT
This Agreement is between Fenwick Cloud Ltd ("Provider") and Orrin Books Inc. ("Customer").
1. Subject to Section 4, Customer may terminate on 30 days' notice.
2. Provider's total liability is limited to $50,000.
3. Section 2 does not apply to losses caused by gross negligence or fraud.
4. Customer may not terminate during the first twelve months.
5. Provider shall refund prepaid fees on termination.
6. Domain registration charges are non-refundable."""

DISMISSAL = "可以。根据第一条，船员不能胜任工作的，船东可以提前三十日通知后解除合同。"
CAP = "Yes. Provider's total liability is limited to $50,000."


@pytest.mark.parametrize(
    ("text", "answer", "excepted", "ordinary"),
    [
        (LAW, DISMISSAL, "船员怀孕了，又不能胜任工作，能解除吗？", "船员没有怀孕，不能胜任工作，能解除吗？"),
        (LAW, DISMISSAL, "船员受了工伤，不能胜任工作，能解除吗？", "船员不能胜任工作，能解除吗？"),
        (LAW, "会。合同期满的，合同终止。", "我怀孕了，合同期满会终止吗？", "合同期满会终止吗？"),
        (LAW, "可以。船东可以撤回尚未兑付的奖励。", "公证过的奖励能撤回吗？", "奖励还没发，能撤回吗？"),
        (LAW, "试用期不得超过三个月。", "兼职船员的试用期最长多久？", "船员的试用期最长多久？"),
        (
            SALE,
            "保修期为18个月，保修期内卖方免费维修。",
            "密封圈用了半年坏了，还保修吗？",
            "电机用了半年坏了，还保修吗？",
        ),
        (SALE, "可以。买方可以在收货后30日内退货。", "按我们图纸生产的设备能退货吗？", "收货10天能退货吗？"),
        (SALE, "卖方的赔偿责任以合同总价为限。", "拓衡恶意违约，赔偿有上限吗？", "拓衡晚交货，赔偿有上限吗？"),
        (
            SALE,
            "设备发生故障的，卖方应在24小时内到场。",
            "电压不稳导致停机，卖方多久到场？",
            "设备坏了，卖方多久到场？",
        ),
        (HOSTING, CAP, "Fenwick was grossly negligent. Is its liability capped?", "Is Fenwick's liability capped?"),
        (
            HOSTING,
            "Yes. Customer may terminate on 30 days' notice.",
            "We signed three months ago. Can we terminate?",
            "How do we terminate?",
        ),
        (
            HOSTING,
            "Yes. Provider shall refund prepaid fees on termination.",
            "Do we get a refund of prepaid domain registration on termination?",
            "Do we get a refund on termination?",
        ),
    ],
)
def test_an_exception_holds_an_answer_only_where_its_case_is_the_askers(held_by, text, answer, excepted, ordinary):
    assert held_by(excepted, answer, text) == {"exception"}
    assert held_by(ordinary, answer, text) == set()


@pytest.mark.parametrize(
    ("text", "question", "answer"),
    [
        (
            LAW,
            "船员怀孕了，又不能胜任工作，能解除吗？",
            "不能。虽然不能胜任工作的可以解除合同，但女船员在孕期的，船东不得依照第一条解除合同。",
        ),
        (SALE, "密封圈用了半年坏了，还保修吗？", "整机保修期为18个月。但密封圈的保修期为3个月。"),
        (
            HOSTING,
            "Fenwick was grossly negligent. Is its liability capped?",
            "No. Liability is limited to $50,000, but Section 3 lifts that for gross negligence.",
        ),
    ],
)
def test_an_answer_that_gives_the_exception_is_not_held(held_by, text, question, answer):
    assert held_by(question, answer, text) == set()


def test_repeating_the_askers_fact_is_not_giving_the_exception(examined):
    answer = "可以。即使船员怀孕，不能胜任工作的，船东也可以提前三十日通知后解除合同。"
    findings = examined(answer, LAW, question="船员怀孕了，又不能胜任工作，能解除吗？").findings
    [finding] = [each for each in findings if each.rule == "exception"]
    assert (finding.final, finding.evidence.article) == (True, "第三条")


def test_a_contracts_own_term_comes_before_the_laws_default(held_by):
    law = "货物买卖法\n第一条 货物毁损、灭失的风险，交付之后由买受人承担。"
    sale = SALE + "\n第十条 设备毁损、灭失的风险在验收合格前由卖方承担。"
    answer = "根据《货物买卖法》第一条，货物毁损、灭失的风险，交付之后由买受人承担。"
    assert held_by("拓衡的设备到货后烧毁了，风险归谁？", answer, law, sale) == {"exception"}


@pytest.mark.parametrize(
    ("rule", "special", "excepted", "ordinary"),
    [
        ("全年无事故的，发给奖金900元。", "实习人员不参加评定。", "他还是在校生，有奖金吗？", "他没出事故，有奖金吗？"),
        (
            "维修费由卖方承担。",
            "因进水损坏的，维修费由买方承担。",
            "机器淋雨了，维修费谁出？",
            "机器坏了，维修费谁出？",
        ),
    ],
)
def test_a_paragraph_may_go_on_to_a_case_that_the_question_words_otherwise(held_by, rule, special, excepted, ordinary):
    text = f"管理协议\n第一条 {rule}{special}\n第二条 争议由双方协商解决。"
    assert (held_by(excepted, rule, text), held_by(ordinary, rule, text)) == ({"exception"}, set())


def test_a_definition_leaves_out_only_what_follows_its_proviso(held_by):
    text = "冷库合同\n第一条 “温度超标”是指库房温度高于零度，但除霜期间除外。\n第二条 温度超标的，乙方应立即报告。"
    assert held_by("库房温度高于零度了怎么办？", "温度超标的，乙方应立即报告。", text) == set()
