import pytest

from grounding.verifier.answer.reasoning import releasable_text
from grounding.verifier.answer.splitting import parse_answer, split_answer


def texts(answer):
    return [claim.text for claim in split_answer(answer)]


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("租期三年。租金按月支付。", ["租期三年。", "租金按月支付。"]),
        ("根据《民法典》第五条规定，租期三年。", ["租期三年。"]),
        ("合同写道：“租期三年。到期续租。”", ["“租期三年。到期续租。”"]),
        ("保修不包括：（一）耗材；（二）人为损坏。", ["保修不包括：耗材；", "保修不包括：人为损坏。"]),
        ("Acme Inc. pays $1.5 million. No. 5 is void.", ["Acme Inc. pays $1.5 million.", "No. 5 is void."]),
        ("Under Section 2.1, rent is due. Hope this helps!", ["rent is due."]),
        ("The tenant shall pay the rent to the\nlandlord.", ["The tenant shall pay the rent to the\nlandlord."]),
        ("Seats: 5. The rent is due.", ["Seats: 5.", "The rent is due."]),
        ("**最长三个月。**此后为`正式`期。", ["最长三个月。", "此后为正式期。"]),
        ("100 * 5 * 2 = 1000", ["100 * 5 * 2 = 1000"]),
        ("租期3~5年，租金1~2万元。", ["租期3~5年，租金1~2万元。"]),
        ("```text\n租期三年。\n```", ["租期三年。"]),
        ("⚠️ 注意：租期三年。😊", ["租期三年。"]),
        ("租期三年[ID:3]。租金1万元 ##2$$。押金2万元[1][2]。", ["租期三年。", "租金1万元。", "押金2万元。"]),
        ("期限为[3]年。", ["期限为[3]年。"]),
        ("| 项目 | 金额 |\r\n|---|---|\r\n| 租金 | 1万元<br>按月付 |\r\n", ["租金，金额 1万元 按月付"]),
        ("| 租金 | 9万元 |\n|---|---|", ["租金，9万元"]),
    ],
)
def test_an_answer_is_split_into_what_it_asserts(answer, expected):
    assert texts(answer) == expected
    assert not parse_answer(answer).findings


@pytest.mark.parametrize(
    ("answer", "keys"),
    [
        ("租期三年。（依据：担保法第九条）", ["§担保法", "§9"]),
        ("租期三年（见民法典第二条和押金不退法）。", ["§民法典", "§2", "§押金不退法"]),
        ("租期三年。\n\n**参考来源：**\n- 《租赁合同》第一条\n- 附表.pdf", ["§租赁合同", "§1", "§附表.pdf"]),
        ("The rent is due monthly.\n\nSources: Clause 4", ["§4"]),
        ("Under 15 U.S.C. § 78j-1(b), the report is due.", ["§15 u.s.c.", "§78j-1.b"]),
        ("第五条规定：\n\n> 乙方不得转租。", ["§5"]),
    ],
)
def test_every_source_that_an_answer_names_goes_to_a_claim(answer, keys):
    [claim] = split_answer(answer)

    assert [cited.reference.key for cited in claim.cited] == keys


def test_a_frame_whose_number_is_not_understood_stays_in_the_claim():
    assert texts("根据合同第5.a条，租期三年。") == ["根据合同第5.a条，租期三年。"]


@pytest.mark.parametrize(
    ("quoted", "rules"),
    [
        ("> **第五条** 未经甲方书面同意，\n> 乙方不得转租房屋。[1]", set()),
        ("> 乙方转租房屋须经甲方书面同意。", {"quotation"}),
    ],
)
def test_a_blockquote_must_be_the_sources_own_words(rules_of, lease, quoted, rules):
    assert rules_of(f"合同约定：\n\n{quoted}", lease) & {"quotation", "unchecked"} == rules


@pytest.mark.parametrize(
    ("answer", "released"),
    [
        ("<think>也许是九年？</think>\n\n租期三年。", "租期三年。"),
        ("\n<think>a</think><think>b</think>租期三年。", "租期三年。"),
        (" 租期三年。", " 租期三年。"),
    ],
)
def test_reasoning_is_neither_checked_nor_released(answer, released):
    [claim] = parse_answer(answer).claims

    assert releasable_text(answer) == released
    assert answer[claim.start : claim.end] == "租期三年。"


@pytest.mark.parametrize(
    ("answer", "question"),
    [
        ("租期三年。" * 5000, ""),
        ("甲" * 5000, ""),
        ("甲。" * 400, ""),
        ("租期三年。", "多久" * 2001),
        (f"| {'列' * 2000} |\n|---|\n" + "| 1 |\n" * 100, ""),
        (f"乙方不得{'转' * 2000}：\n" + "- 改建\n" * 100, ""),
        ("“甲”" * 700, ""),
    ],
    ids=["answer", "sentence", "claims", "question", "column name", "lead-in", "quotations"],
)
def test_an_answer_past_the_limits_is_held_unread(answer, question):
    parsed = parse_answer(answer, question)

    assert not parsed.claims
    assert [(finding.rule, finding.final) for finding in parsed.findings] == [("too_long", True)]
