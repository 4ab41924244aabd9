"""Answers with no LLM."""

LEASE = """商铺租赁合同
出租方（甲方）：青岚置业有限公司
承租方（乙方）：远舟茶饮有限公司
第一条 租金
月租金为人民币8,000元。
第二条 转租
乙方不得将商铺转租。
第三条 加盟
乙方将商铺转租给其加盟商的，不受第二条限制。
第四条 违约
4.1 乙方逾期支付租金的，每日支付违约金100元。
4.2 甲方逾期交付商铺的，每日支付违约金300元。
"""


def employment(name, salary):
    return (
        f"劳动合同\n甲方（用人单位）：青岚置业有限公司\n乙方（劳动者）：{name}\n第一条 报酬\n乙方月工资为{salary}元。\n"
    )


def test_a_quotation_is_released_only_where_it_answers_the_question(firm, ask):
    snapshot = firm.api.seal(lease=LEASE, first=employment("林晓舟", "9,000"), second=employment("周明远", "15,000"))
    for question, said, unsaid in [
        ("林晓舟的月工资是多少？", "9,000元", "15,000"),
        ("周明远的月工资是多少？", "15,000元", "9,000"),
        ("商铺可以转租吗？", "加盟商", "租金"),
        ("商铺逾期交付的违约金是多少？", "300元", "100元"),
        ("How much is the rent?", "8,000元", "违约金"),
    ]:
        run = ask(snapshot, question)
        assert (question, run["status"], run["quoted"]) == (question, "released", True)
        assert said in run["answer"] and unsaid not in run["answer"]
    for question, rule in [
        ("Is there a force majeure clause?", "no_evidence"),
        ("商铺的押金是多少？", "no_evidence"),
        ("林晓舟的试用期多长？", "no_evidence"),
        ("月工资是多少？", "several_fit"),
    ]:
        run = ask(snapshot, question)
        assert (question, run["answer"], run["provisional"]) == (question, None, None)
        assert rule in [finding["rule"] for finding in run["findings"]]
    assert ask(snapshot, "赵一鸣的月工资是多少？")["answer"] is None


STAFF = """劳动合同
甲方（用人单位）：青岚置业有限公司
乙方（劳动者）：林晓舟
第一条 合同期限为三年，其中试用期四个月。
第二条 乙方月工资为9,000元。
第三条 乙方辞职应提前三十日书面通知甲方；试用期内应提前三日通知。
"""
HOSTING = """HOSTING AGREEMENT
This Agreement is between Larkspur Cloud Ltd ("Provider") and Heron Foods Ltd ("Customer").
1. The Provider shall keep the service available 99.9% of each month, excluding scheduled maintenance.
2. If availability falls below that level, the Customer receives a credit of 10%.
3. The Provider's total liability is limited to $100,000.
4. The Customer may terminate for convenience on 90 days' notice.
5. The Provider shall answer a ping from the Customer within 2 seconds.
"""


def test_a_clause_that_only_has_the_questions_words_is_not_quoted(firm, ask):
    snapshot = firm.api.seal(staff=STAFF, hosting=HOSTING)
    for question, said in [
        ("林晓舟试用期多长？", "四个月"),
        ("林晓舟辞职要提前多久通知？", "三十日"),
        ("What uptime does Larkspur promise?", "99.9%"),
        ("What is the Provider's liability cap?", "$100,000"),
        ("Can the Customer terminate for convenience?", "90 days"),
    ]:
        assert said in (ask(snapshot, question)["answer"] or ""), question
    for question in [
        "公司辞退林晓舟要提前多久通知？",
        "林晓舟的合同可以延期吗？",
        "林晓舟的病假工资是多少？",
        "Can Larkspur terminate for convenience?",
        "What is the Customer's liability cap?",
        "When is Larkspur's scheduled maintenance?",
        "ping",
    ]:
        assert [finding["rule"] for finding in ask(snapshot, question)["findings"]] == ["no_evidence"], question


HIRE = """HIRE AGREEMENT
This Agreement is between Tarnwick Plant Limited ("Owner") and Ostrava Foods Limited ("Hirer").
1. The Hirer shall pay a deposit of £4,500 before delivery.
2. The Owner may terminate this Agreement if the Hirer becomes insolvent.
3. The Hirer may terminate this Agreement on 30 days' written notice.
4. The Owner's total liability shall not exceed £50,000.
"""
CARRIAGE = """运输合同
甲方：栖禾食品有限公司
乙方：澜溪物流有限公司
第一条 乙方迟延送达的，每小时支付违约金150元。
第二条 甲方应在收货后48小时内提出异议，逾期视为货物完好。
第三条 未经甲方书面同意，乙方不得将运输业务转包。
第四条 有下列情形之一的，甲方有权解除合同：
（一）乙方擅自转包；
（二）乙方被吊销许可证。
"""


def test_another_partys_term_or_a_subject_named_in_passing_is_no_answer(firm, ask):
    hire, carriage = firm.api.seal(hire=HIRE), firm.api.seal(carriage=CARRIAGE)
    for snapshot, question, said, unsaid in [
        (hire, "Can the Owner terminate?", "insolvent", "30 days"),
        (carriage, "迟到了怎么赔？", "150元", "48小时"),
        (carriage, "能转包吗？", "书面同意", "解除"),
    ]:
        answer = ask(snapshot, question)["answer"] or ""
        assert (question, said in answer, unsaid in answer) == (question, True, False)
    for question in ["What is the Hirer's liability cap?", "Is the deposit refundable?"]:
        assert [finding["rule"] for finding in ask(hire, question)["findings"]] == ["no_evidence"], question
