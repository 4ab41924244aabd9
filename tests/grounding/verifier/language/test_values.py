from fractions import Fraction

import cn2an
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.folding import fold
from grounding.verifier.language.quantities import find_quantities


def values(text):
    return [found.quantity for found in find_quantities(fold(text).text)]


@pytest.mark.parametrize(
    ("text", "amount", "unit"),
    [
        ("贰拾万零伍仟元叁角", "205000.30", "CNY"),
        ("壹仟零伍元零叁分", "1005.03", "CNY"),
        ("3万5千元", 35000, "CNY"),
        ("貳萬元", 20000, "CNY"),
        ("參萬元整", 30000, "CNY"),
        ("三万五元", 35000, "CNY"),
        ("一万零五元", 10005, "CNY"),
        ("1.5亿元", 150_000_000, "CNY"),
        ("两万亿元", 2 * 10**12, "CNY"),
        ("一亿二千万元", 120_000_000, "CNY"),
        ("1,200,\n000元", 1_200_000, "CNY"),
        ("¥ 1,000.50", "1000.5", "CNY"),
        ("3角5分", "0.35", "CNY"),
        ("500万美元", 5_000_000, "USD"),
        ("HK$20", 20, "HKD"),
        ("$1.5 million", 1_500_000, "USD"),
        ("one hundred and twenty thousand dollars", 120_000, "USD"),
        ("万分之五", "0.0005", "ratio"),
        ("百分之三点五", "0.035", "ratio"),
        ("5‰", "0.005", "ratio"),
        ("三成五", "0.35", "ratio"),
        ("八五折", "0.85", "ratio"),
        ("三分之二", "2/3", "ratio"),
        ("two-thirds", "2/3", "ratio"),
        ("five (5%) percent", "0.05", "ratio"),
        ("three-eighths of one percent", "0.00375", "ratio"),
        ("1 1/4%", "0.0125", "ratio"),
        ("5 (five) years", 60, "month"),
        ("Two Hundred Ten & 88/100 Dollars", "210.88", "USD"),
        ("双倍", 2, "ratio"),
        ("一年半", 18, "month"),
        ("ten (10) business days", 10, "workday"),
        ("0.5g", "0.5", "g"),
        ("500毫克", "0.5", "g"),
        ("零下18℃", -18, "celsius"),
        ("−18°C", -18, "celsius"),
    ],
)
def test_a_written_value_is_read_exactly(text, amount, unit):
    assert [(value.amount, value.unit) for value in values(text)] == [(Fraction(amount), unit)]


@pytest.mark.parametrize(
    "text",
    ["2024年3月1日", "2024 年3 月1 日", "二〇二四年三月一日", "2024/3/1", "March 1, 2024", "1st day of March, 2024"],
)
def test_a_date_is_read_in_any_form(text):
    assert [value.date for value in values(text)] == [(2024, 3, 1)]


@pytest.mark.parametrize("text", ["两三个月", "七八十元"])
def test_an_approximation_has_no_exact_number(text):
    assert [value.amount for value in values(text)] == [None]


@pytest.mark.parametrize(
    "text", ["任何一方", "一次性支付", "万一", "十分重要", "第三人", "一般保证", "零售", "third party"]
)
def test_a_numeral_inside_an_ordinary_word_is_no_value(text):
    assert values(text) == []


def test_both_ends_of_a_range_take_its_unit():
    assert [(value.amount, value.unit) for value in values("3至5万元")] == [(30000, "CNY"), (50000, "CNY")]


@pytest.mark.parametrize(
    ("claimed", "stated", "follows"),
    [
        ("2024年3月", "2024年3月1日", True),
        ("2024年3月1日", "2024年3月", False),
        ("三天", "72小时", True),
        ("10日", "10个工作日", False),
        ("一个月", "30日", False),
        ("六千多家", "6120家", True),
        ("六千多家", "7120家", False),
        ("500元", "500港元", False),
        ("5%", "5‰", False),
        ("3次", "3人", False),
        ("18℃", "-18℃", False),
    ],
)
def test_an_answer_may_say_less_than_its_source_but_not_more(claimed, stated, follows):
    assert values(claimed)[0].follows_from(values(stated)[0]) is follows


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.integers(1, 10**12 - 1), st.sampled_from(["low", "up"]))
def test_chinese_numerals_agree_with_an_independent_writer(number, form):
    assert [value.amount for value in values(cn2an.an2cn(number, form) + "元")] == [number]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text("0159一二两十百万亿零点分之个半年月日元角成折第.,/-%$() a", max_size=14))
def test_any_run_of_numerals_gives_spans_in_order(text):
    folded = fold(text).text
    edges = [edge for found in find_quantities(folded) for edge in (found.start, found.end)]
    assert edges == sorted(edges)
    assert all(0 <= edge <= len(folded) for edge in edges)
