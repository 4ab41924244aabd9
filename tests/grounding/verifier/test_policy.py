import json

import pytest

from grounding.verifier import PRESETS, RULES, Policy, PolicyError

DATES = "第一条 本合同于2025年3月1日生效。\n第二条 本合同于2025年4月1日生效。\n第三条 附件于2025年5月1日生效。"


@pytest.mark.parametrize("name", PRESETS)
def test_a_policy_survives_json(name):
    assert Policy.from_dict(json.loads(json.dumps(PRESETS[name].to_dict()))) == PRESETS[name]


def rule(expression):
    return {"custom_rules": [{"name": "large", "hold_if": expression}]}


@pytest.mark.parametrize(
    ("values", "complaint"),
    [
        ({"min_confidence": 1.5}, "from 0 to 1"),
        ({"min_confidence": float("nan")}, "from 0 to 1"),
        ({"min_confidence": True}, "from 0 to 1"),
        ({"min_confidnce": 0.5}, "no such setting"),
        ({"source_numerals": "yes"}, "true or false"),
        ({"disabled_rules": ["vaule"]}, "no rule"),
        ({"disabled_rules": ["rule_error"]}, "cannot be switched off"),
        ({"disabled_rules": "value"}, "list"),
        ({"look_alike_terms": [["定金"]]}, "two different terms"),
        ({"logic": [{"relation": "excludes", "first": "有效"}]}, "need second"),
        ({"weights": {"bias": float("inf")}}, "numbers"),
        (rule("size(answer) >"), "syntax error"),
        (rule("true || size(anwser) > 5"), "anwser"),
        (rule("values.exists(v, v.amuont > 5.0)"), "amuont"),
        (rule("size(answer)"), "true or false"),
        (rule("answer > 5"), "cannot be evaluated"),
    ],
)
def test_a_bad_setting_is_refused_with_its_cause(values, complaint):
    with pytest.raises(PolicyError) as refusal:
        Policy.from_dict(values)
    [(name, problem)] = refusal.value.problems.items()
    assert name in values
    assert complaint in problem.en
    assert not problem.zh.isascii()


def test_a_rule_can_be_switched_off(rules_of, lease):
    policy = Policy.from_dict({"disabled_rules": ["value"]})
    assert "value" in rules_of("违约金为500元。", lease)
    assert "value" not in rules_of("违约金为500元。", lease, policy=policy)


def test_a_project_adds_its_own_terms(rules_of):
    source, answer = "1. Goods are sold carriage paid.", "Goods are sold carriage forward."
    policy = Policy.from_dict({"look_alike_terms": [["carriage paid", "carriage forward"]]})
    assert "term" not in rules_of(answer, source)
    assert "term" in rules_of(answer, source, policy=policy)


def test_a_project_adds_its_own_operative_words(rules_of):
    policy = Policy.from_dict({"operative_words": ["冻结"]})
    assert "operative" in rules_of("银行可以冻结账户。", "第一条 银行可以查询账户。", policy=policy)


def test_two_effective_dates_for_one_thing_contradict_each_other(rules_of):
    assert "logic" in rules_of("本合同于2025年3月1日生效。本合同于2025年4月1日生效。", DATES)
    assert "logic" not in rules_of("本合同于2025年3月1日生效。附件于2025年5月1日生效。", DATES)


@pytest.mark.parametrize(
    ("relation", "answer", "is_held"),
    [
        ("excludes", "乙方享有独家代理权。乙方可以销售竞品。", True),
        ("excludes", "乙方享有独家代理权。乙方不得销售竞品。", False),
        ("implies", "乙方享有独家代理权。乙方不得销售竞品。", True),
        ("implies", "乙方享有独家代理权。乙方可以销售竞品。", False),
        ("excludes", "达到销量的，乙方享有独家代理权。未达到销量的，乙方可以销售竞品。", False),
    ],
)
def test_a_project_edits_the_logic_library(rules_of, relation, answer, is_held):
    policy = Policy.from_dict({"logic": [{"relation": relation, "first": "独家代理权", "second": "销售竞品"}]})
    assert ("logic" in rules_of(answer, answer, policy=policy)) is is_held


def test_every_rule_is_explained_in_the_manual(pytestconfig):
    manual = (pytestconfig.rootpath / "docs" / "rules.md").read_text(encoding="utf-8")
    assert [name for name in (*RULES, *Policy().to_dict()) if f"`{name}`" not in manual] == []
