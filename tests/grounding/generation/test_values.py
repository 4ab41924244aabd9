import pytest

from grounding.generation.drafting import values
from grounding.generation.drafting.fitting import fit
from grounding.generation.drafting.lines import Paper
from grounding.generation.drafting.quotes import locate
from grounding.generation.drafting.settled import is_settled
from grounding.generation.drafting.template import UNSAID, FieldSpec
from grounding.generation.library import shipped_templates
from ingestion.reading import read_text


def quote_in(text, words):
    return next(place for line in Paper("key", "name", read_text(text)).lines() for place in locate(line, words))


@pytest.mark.parametrize(
    ("kind", "text", "quoted", "value", "shown"),
    [
        ("period", "Pay within 90 days.", "90 days", "90 days", "90 days"),
        ("period", "乙方应在48小时内到场。", "48小时", "48小时", "48 hours"),
        ("period", "试用两周。", "两周", "两周", "14 days"),
        ("ratio", "Late sums bear interest at 1% per month.", "1%", "1% per month", "1%/month"),
        ("ratio", "The fee is 2% of the price per week.", "2%", "2% of the price per week", "2%/week"),
        ("ratio", "借款年利率为6%。", "6%", "年利率为6%", "6%/year"),
        ("ratio", "每逾期一日，按万分之五计收。", "万分之五", "每逾期一日，按万分之五", "0.05%/day"),
        ("ratio", "按月结算，返利为3%。", "3%", "3%", "3%"),
        ("money", "The rent is $500 a month.", "$500", "$500 a month", "500 USD/month"),
        ("money", "每迟延一小时支付违约金90元。", "90元", "每迟延一小时支付违约金90元", "90 CNY/hour"),
        ("money", "运费为每车次700元。", "700元", "每车次700元", "700 CNY/unit"),
        ("money", "The charge is $6 per parcel.", "$6", "$6 per parcel", "6 USD/unit"),
        ("money", "The fee is $900 as per the schedule.", "$900", "$900", "900 USD"),
        ("money", "总价120万元按月支付。", "120万元", "120万元", "1200000 CNY"),
        ("money", "每日按100万元的万分之五计收。", "100万元", "100万元", "1000000 CNY"),
    ],
)
def test_a_value_keeps_its_unit_and_what_it_is_counted_by(kind, text, quoted, value, shown):
    found = fit(FieldSpec("field", UNSAID, kind), quote_in(text, quoted), ()).value.text
    assert (found, values.as_text(values.parse(kind, found))) == (value, shown)


def test_parsed_periods_and_rates_name_their_units():
    assert values.as_json(values.parse("period", "90 days")) == {"type": "period", "amount": "90", "unit": "day"}
    assert values.as_json(values.parse("ratio", "1% per month")) == {"type": "ratio", "amount": "0.01", "per": "month"}


@pytest.mark.parametrize("quoted", ["可以解除", "擅自转租"])
def test_a_clause_has_its_whole_list(quoted):
    clause = "乙方有下列情形之一的，甲方可以解除合同：\n（一）拖欠租金；\n（二）擅自转租。"
    text = f"租赁合同\n第一条 解除\n{clause}\n第二条 其他\n本合同一式两份。"
    assert fit(FieldSpec("field", UNSAID, "clause"), quote_in(text, quoted), ()).value.text == clause


@pytest.mark.parametrize(
    ("day", "settled"), [("2029年4月30日", True), ("2026年5月31日", False), ("2026年5月1日", False)]
)
def test_only_the_first_value_that_a_cue_marks_is_settled(day, settled):
    text = "租期自2026年5月1日起至2029年4月30日止。装修期自交房之日起至2026年5月31日止。"
    fields = shipped_templates()["contract"].asked
    [spec] = [each for each in fields if each.name == "ends_on"]
    assert is_settled(spec, quote_in(text, day), fields, ()) == settled
