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
