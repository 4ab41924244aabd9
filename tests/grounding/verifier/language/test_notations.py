from fractions import Fraction

import pytest

from grounding.verifier.language.parsed_text import ParsedText
from grounding.verifier.language.references import code_titles


def values(text):
    return [token.value for token in ParsedText(text).values]


@pytest.mark.parametrize(
    ("text", "amount", "unit"),
    [
        ("75.000 EUR", 75_000, "EUR"),
        ("€3.400.000,50", "3400000.5", "EUR"),
        ("12,50 euros", "12.5", "EUR"),
        ("2 400 000 EUR", 2_400_000, "EUR"),
        ("CHF 2'400'000", 2_400_000, "CHF"),
        ("2,5%", "0.025", "ratio"),
        ("3.125元", "3.125", "CNY"),
        ("4×10⁷", 4 * 10**7, ""),
        ("10⁻⁴克", "0.0001", "g"),
        ("2.5 x 10^3 kg", 2_500_000, "g"),
        ("$500¹", 500, "USD"),
        ("-€40", -40, "EUR"),
        ("人民币-40元", -40, "CNY"),
        ("利率为负0.5%", "-0.005", "ratio"),
        ("各负50%", "0.5", "ratio"),
        ("$3m", 3_000_000, "USD"),
        ("£1.2bn", 1_200_000_000, "GBP"),
        ("3m", 3, "m"),
        ("2½ years", 30, "month"),
        ("⅔", "2/3", "ratio"),
        ("月薪三万", 30_000, ""),
        ("三万六", 36_000, ""),
        ("3万6", 36_000, ""),
        ("half a month", 15 * 86_400, "second"),
    ],
)
def test_a_figure_is_read_in_its_own_notation(text, amount, unit):
    assert [(value.amount, value.unit) for value in values(text)] == [(Fraction(amount), unit)]


@pytest.mark.parametrize(
    ("stated", "others"),
    [("1.459 EUR", ["1,459 EUR", "1.46 EUR"]), ("$40.000", ["$40", "$40,000"]), ("2⁸", ["2⁹", "2"]), ("±3%", ["3%"])],
)
def test_a_figure_with_no_one_reading_bears_out_only_itself(stated, others):
    [value] = values(stated)

    assert value.follows_from(value)
    assert not any(values(other)[0].follows_from(value) for other in others)


@pytest.mark.parametrize(
    ("text", "kinds"),
    [("$400 a month", ["value", "rate"]), ("for a month", ["value"]), ("三千一个月", ["value", "value"])],
)
def test_a_period_after_an_amount_is_not_part_of_it(text, kinds):
    assert [token.kind for token in ParsedText(text).content] == kinds


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ("§ 17B", ["§17b"]),
        ("§ 300f-2(a)", ["§300f-2.a"]),
        ("第8A条", ["§8a"]),
        ("12 USC 1841", ["§12 u.s.c.", "§1841"]),
        ("29 C.F.R. § 1910.1200", ["§29 c.f.r.", "§1910.1200"]),
    ],
)
def test_a_section_keeps_its_letter_and_its_code(text, keys):
    assert [token.key for token in ParsedText(text).of_kind("reference")] == keys


@pytest.mark.parametrize(
    ("opening", "titles"),
    [
        ("12 U.S.C. Chapter 17", ["12 u.s.c."]),
        ("United States Code, Title 12 - Banks", ["12 u.s.c."]),
        ("Title 29, Code of Federal Regulations", ["29 c.f.r."]),
        ("Lease, subject to 12 U.S.C. 1841", []),
    ],
)
def test_a_code_is_known_by_its_opening(opening, titles):
    assert code_titles(opening) == titles
