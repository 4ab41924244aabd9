import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grounding.verifier.checks.arithmetic import CalculationError, show
from grounding.verifier.checks.arithmetic_steps import redo


@pytest.mark.parametrize(
    "step",
    [
        "900元 × 10% × 7 = 630元",
        "违约金 = 80万元 × 万分之五 × 12天 = 4,800元",
        "月租：(120 + 30) × 12 = 1,800元",
        "(56,000−20,000-10,000) × 60% = 26,000 × 60% = 15,600元",
        "3,000,000 × 4.2% ÷ 360 × 30 = 10,500元",
        "40箱 x 3元/天 * 30天 = 3,600元",
        "36,000元 × 2/3 = 24,000元",
        "£60,000 × 3 months ÷ 1 year = £15,000",
        "5% × (1 + 30%) = 6.5%",
        "1,000元 ÷ 3 = 333.33元",
        "100,000元 ÷ 3 ≈ 3.3万元",
        "min(630元, 450元) = 450元",
        "max(2,100; 2,500) = 2,500元",
        "2026年3月20日 − 2026年2月28日 = 20天",
        "2026-01-31 + 1个月 = 2026-02-28",
        "May 1, 2026 + 2 years - 1 day = April 30, 2028",
        "6月25日 + 10日 = 7月5日",
        "2025年9月26日 + 4个工作日 = 2025年10月9日",
        "26 September 2025 + 4 business days = 2 October 2025",
        "2年 = 24个月",
        "1季度 = 3个月",
        "25日 < 60日",
        "20天 < 1个月",
        "2026年5月 > 2026年3月1日",
        "900元 × 50% = 450元 <= 630元",
        "98.5% < 99.0%",
    ],
)
def test_a_right_step_holds(step):
    assert redo(step).holds


@pytest.mark.parametrize(
    "step",
    [
        "900元 × 10% × 7 = 360元",
        "$900 × 2 = 1,800元",
        "5个月 ÷ 2 = 3个月",
        "100,000元 ÷ 3 = 3.3万元",
        "1,000元 ÷ 3 = 333.34元",
        "2026年3月1日 + 30日 = 2026年3月30日",
        "60日 > 60日",
        "2 + 3 × 4 = 20",
    ],
)
def test_a_wrong_step_does_not_hold(step):
    assert not redo(step).holds


@pytest.mark.parametrize(
    "step",
    [
        "",
        "见合同",
        "5元",
        "5元 + 3天",
        "5元 × 5元",
        "1 ÷ 0",
        "(1 + 2",
        "30天 < 1个月",
        "3月1日 + 5个工作日",
        "5元 ÷ $2",
    ],
)
def test_what_is_no_calculation_is_refused(step):
    with pytest.raises(CalculationError):
        redo(step)


def test_a_step_tells_what_it_starts_from_and_what_code_got():
    working = redo("(500元 − 100元) × 10% = 400元 × 10% = 50元")
    assert [show(each) for each in working.operands] == ["500元", "100元", "10%", "10%"]
    assert (working.holds, working.expression, working.result) == (False, "(500元 − 100元) × 10%", "40元")


PIECES = "0 1 2/3 9,999 5元 10% 3天 2个月 5个工作日 2026年2月30日 2026年1月31日 3月 两三天 + - × ÷ ( ) = < ≈ min ; : 约"


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.lists(st.sampled_from(PIECES.split()), max_size=7))
def test_any_text_is_redone_or_refused(pieces):
    with contextlib.suppress(CalculationError):
        assert redo(" ".join(pieces)).result
