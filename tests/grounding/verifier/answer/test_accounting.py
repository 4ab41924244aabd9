"""Every character of an answer is checked, inert or held."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grounding.verifier.answer.markdown import Layout
from grounding.verifier.answer.splitting import parse_answer

seeded = settings(derandomize=True, max_examples=300, deadline=None)


@pytest.mark.parametrize(
    ("answer", "held"),
    [
        ("乙方~~不得~~转租。", ["~~不得~~"]),
        ("乙方<del>不得</del>转租。", ["<del>", "</del>"]),
        ("乙方不\u0336得转租。", ["\u0336"]),
        ("租期三年。<!-- 九年 -->", ["<!-- 九年 -->"]),
        ("租期三年。<think>九年", ["<think>"]),
        ("见[附表](http://a.example)。", ["](http://a.example)"]),
        ("租金&#57;万元。", ["&#57;"]),
        ("租期\u202e21\u202c个月。", ["\u202e", "\u202c"]),
        ("租期三年。\U000e0041\U000e0042", ["\U000e0041\U000e0042"]),
        ("租期三年。🚫", ["🚫"]),
        ("租金12[00]元。", ["[00]"]),
        ("合计3*5*2元。", ["*", "*"]),
        (">12 months.", [">"]),
        ("30) days is the term.", ["30"]),
        ("```押金九万\n```", ["```押金九万"]),
        ("| 项目 | 金额 |\n|---|---|\n| 租金 | 1万 | 另加9万 |", ["另加9万"]),
        (">" * 40 + " 租金九万", ["租金九万"]),
    ],
)
def test_what_a_reader_may_see_differently_is_held_for_good(answer, held):
    findings = parse_answer(answer).findings

    assert [answer[each.start : each.end] for each in findings] == held
    assert all(each.rule == "unchecked" and each.final for each in findings)


PIECES = [
    *(
        "根据第五条，",
        "以上仅供参考。",
        "乙方",
        "不得",
        "转租",
        "违约金",
        "500万元",
        "能。",
        "（第六条）",
        "的，",
        "但",
        "Section 3",
    ),
    *(
        "。",
        "；",
        "：",
        "\n",
        "\r\n",
        "\r",
        "\n\n",
        "- ",
        "1. ",
        "## ",
        "> ",
        "**",
        "*",
        "`",
        "```",
        "|",
        "|---|",
        "\\",
        "\t",
    ),
    *(
        "“",
        "”",
        '"',
        "……",
        "《",
        "》",
        " ",
        "（",
        "）",
        "<br>",
        "[1]",
        "有两点：",
        "建议",
        "，",
        "\u200b",
        "\u3000",
        "\0",
        "一、",
    ),
]
answers = st.lists(st.sampled_from(PIECES), max_size=16).map("".join)


@seeded
@given(answers)
def test_offsets_are_exact_and_every_value_is_checked_or_held(answer):
    parsed = parse_answer(answer)
    checked = {at for each in parsed.claims if each.asserts for at in each.positions}
    held = {at for each in parsed.findings for at in range(each.start, each.end)}

    assert all(match.start() in checked | held for match in re.finditer("万|得", answer))
    for claim in parsed.claims:
        assert 0 <= claim.start < claim.end <= len(answer)
        assert all(each == answer[at] for each, at in zip(claim.text, claim.positions, strict=True) if each.isalnum())
    assert all(first.end <= second.start for first, second in zip(parsed.claims, parsed.claims[1:], strict=False))


@seeded
@given(answers, st.sampled_from(["", "违约金是多少？"]))
def test_no_answer_breaks_a_rule_or_gets_a_finding_outside_itself(examined, lease, answer, question):
    for finding in examined(answer, lease, question=question).findings:
        assert finding.rule != "rule_error"
        assert 0 <= finding.start <= finding.end <= len(answer)


def test_the_shown_tokens_know_their_offsets():
    answer = "1. 1个月**之内**\r\n   > 付`款`\n\n| a | a |\n|---|---|\n| b | a |"
    children = [child for token in Layout(answer).tokens for child in token.children or [] if child.content]

    assert [(child.content, child.meta["positions"][0]) for child in children] == [
        *(("1个月", 3), ("之内", 8), ("付", 19), ("款", 21)),
        *(("a", 27), ("a", 31), ("b", 47), ("a", 51)),
    ]


PASSING = [
    "租赁期限为三年。\n\n- 月租金为人民币**12,000元**（第二条）。\n"
    "- 未经甲方书面同意，乙方不得转租房屋。\n\n以上仅供参考。",
    "根据第一条，租赁期限为三年[1]。\r\n\r\n> 乙方可以在房屋外墙设置招牌。\r\n\r\n如有疑问，建议咨询律师。",
]
WRAPPINGS = [
    *(
        "{}",
        "{}。",
        "（{}）",
        "（依据：{}）",
        "[{}]",
        "【{}】",
        "“{}”",
        "《{}》",
        "**{}**",
        "`{}`",
        "~~{}~~",
        "根据{}，",
        "{}：",
    ),
    *(
        "\n# {}\n",
        "\n**{}**\n",
        "\n> {}\n",
        "\n- {}\n",
        "\n    {}\n",
        "\n{}\n===\n",
        "\n来源：{}\n",
        "\n[1]: {}\n",
        "\n[^1]: {}\n",
    ),
    *(
        "\n```{}\n```\n",
        "\n```\n{}\n```\n",
        "\n| {} |\n|---|\n",
        "\n\n| 项目 |\n|---|\n| 租期 | {} |\n",
        "\n\n| {} |\n|---|\n| |\n",
    ),
    *(
        "<!-- {} -->",
        "<b>{}</b>",
        '<a title="{}">',
        "[a]({})",
        "![{}](a)",
        "<think>{}",
        "建议先联系对方，{}。",
        "希望{}对你有帮助。",
    ),
]


@pytest.mark.parametrize("answer", PASSING)
def test_the_answers_that_falsehoods_are_put_into_pass(rules_of, lease, answer):
    assert not rules_of(answer, lease)


@settings(seeded, max_examples=200)
@given(st.sampled_from(PASSING), st.integers(0, 80), st.lists(st.sampled_from(WRAPPINGS), min_size=1, max_size=2))
def test_a_false_statement_is_held_anywhere_in_any_wrapping(rules_of, lease, answer, at, wrappings):
    inserted = "月租金为97,531元"
    for wrapping in wrappings:
        inserted = wrapping.format(inserted)

    assert rules_of(answer[:at] + inserted + answer[at:], lease)


@seeded
@given(
    st.sampled_from(PASSING),
    st.integers(0, 80),
    st.sampled_from(WRAPPINGS),
    st.sampled_from(["水电费是房东出的", "押金无需支付", "房屋已经抵押", "the landlord pays for water"]),
)
def test_a_statement_with_no_figure_is_never_passed_over(answer, at, wrapping, statement):
    answer = answer[:at] + wrapping.format(statement) + answer[at:]
    parsed = parse_answer(answer)
    asserting = [claim for claim in parsed.claims if claim.asserts]
    read = {at for claim in asserting for at in claim.positions}
    read |= {at for claim in asserting for cited in claim.cited for at in range(*cited.span)}

    assert parsed.findings or answer.index(statement) + 1 in read
