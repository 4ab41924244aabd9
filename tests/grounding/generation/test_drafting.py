"""The parts that need neither a database nor a server."""

import hashlib
from importlib.resources import files

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.folding import fold
from grounding.generation.drafting import prompts, values
from grounding.generation.drafting.fitting import fit, fit_denial
from grounding.generation.drafting.lines import LONGEST_LINE, Paper, windows
from grounding.generation.drafting.quotes import locate
from grounding.generation.library import shipped_templates
from inference.llm import LlmSettings
from inference.llm.server import describe
from ingestion.reading import read_text

# Raise `version` in prompts.toml, and add a line here, whenever a word or the schema changes.
PINNED = {1: "9fee3ade486430af", 2: "e7480aeefd146fb3"}
SPECS = {spec.name: spec for name in ("leaflet", "contract", "loan") for spec in shipped_templates()[name].fields}
PROSE = st.lists(
    st.sampled_from(
        ["甲方", "第三条 ", "（一）", "付款", "１２", "万元", "。", "，", " ", "\n", "Rent is due. ", "x" * 150, "ﬁ"]
    ),
    min_size=1,
    max_size=80,
).map("".join)


def lines_of(text):
    return Paper("key", "name", read_text(text)).lines()


def quote_in(text, words):
    return next(place for line in lines_of(text) for place in locate(line, words))


def test_prompts_are_pinned_to_their_version():
    server = describe(LlmSettings(max_length=True))
    sent = [files("grounding.generation.drafting").joinpath("prompts.toml").read_text(encoding="utf-8")]
    lines, lesson = tuple(lines_of("租赁合同\n第一条 租期三年。")), prompts.Lesson("q", "e", "w", "r", "why")
    fields = tuple(
        prompts.FieldSpec(kind, SPECS["term"].label, kind, most=2) for kind in ("money", "composed", "check")
    )
    for question in ("", "租期多久？"):
        brief = prompts.Brief("zh", lines, fields, question, (lesson,))
        sent += [repr(prompts.assemble(brief, piece, server)) for piece in prompts.pieces_of(brief, server)]
    assert hashlib.sha256("".join(sent).encode()).hexdigest()[:16] == PINNED[prompts.VERSION]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(PROSE, st.integers(20, 400))
def test_windows_hold_every_character_in_order(text, tokens):
    paper = Paper("key", "name", read_text(text))
    lines = paper.lines()
    stated = "".join(text[chunk.start : chunk.end] for chunk in paper.reading.chunks if chunk.kind != "contents")
    assert "".join(line.text for line in lines) == stated
    assert all(len(line.text) <= LONGEST_LINE for line in lines)
    assert list(dict.fromkeys(line for window in windows(lines, tokens) for line in window)) == lines


@settings(derandomize=True, max_examples=60, deadline=None)
@given(PROSE, st.integers(0, 400), st.integers(1, 30), st.sampled_from(list(SPECS.values())))
def test_any_true_quote_is_located_and_fitted_inside_its_chunk(text, start, length, spec):
    for line in lines_of(text):
        words = line.text[start % len(line.text) :][:length]
        for place in locate(line, words):
            assert fold(words).text in fold(place.text).text
            value = fit(spec, place, list(SPECS.values())).value
            assert line.chunk.start <= value.start < value.end <= line.chunk.end


def test_a_window_that_begins_inside_a_list_repeats_its_lead_in():
    lines = lines_of(
        "第一条 乙方不得有下列行为：\n" + "".join(f"（{n}）从事第{n}类未经许可的业务；\n" for n in "一二三四五六七八九")
    )
    cut = windows(lines, 90)
    assert len(cut) > 1
    assert {window[0].text for window in cut} == {"第一条 乙方不得有下列行为："}


@pytest.mark.parametrize(
    ("line", "words", "found"),
    [
        ("承租人不得转租房屋", "不得转租", ["不得转租"]),
        ("违 约金为２０万元", "违约金为20万元", ["违 约金为２０万元"]),
        ("乙方应付款三万元", "乙方无需付款", []),
        ("乙方应付款三万元", "乙方……三万元", []),
        ("乙方应付款。", "。", []),
    ],
)
def test_a_quote_is_found_whole_or_not_at_all(line, words, found):
    assert [place.text for place in locate(lines_of(line)[0], words)] == found


PARTIES = "出借人（甲方）：青岚资本有限公司\n借款人（乙方）：远舟物流有限公司\n"


@pytest.mark.parametrize(
    ("field", "text", "words", "value"),
    [
        ("principal", "借款金额为1500万元。", "500万", "1500万元"),
        ("principal", "借款500万元，违约金20万元。", "20万元", None),
        ("principal", "借款500万元，违约金20万元。", "借款500万元，违约金20万元", "500万元"),
        ("principal", "未按期归还借款的违约金为20万元。", "20万元", None),
        ("principal", "借款500万元，手续费1万元。", "1万元", None),
        ("principal", "借款金额为伍佰万元整（¥5,000,000.00）。", "伍佰万元整（¥5,000,000.00）", "伍佰万元整"),
        ("principal", "借款金额为____元。", "____元", None),
        ("principal", "注册资本为500万元。", "500万元", None),
        ("principal", "The Lender lends USD 1,200,000 to the Borrower.", "1,200", "USD 1,200,000"),
        ("interest_rate", "年利率为6%，逾期利率为9%。", "9%", None),
        ("default_rate", "年利率为6%，逾期利率为9%。", "9%", "9%"),
        ("ends_on", "租期自2026年3月1日起至2027年2月28日止。", "2026年3月1日", None),
        ("ends_on", "租期自2026年3月1日起至2027年2月28日止。", "2027年2月28日", "2027年2月28日"),
        ("term", "借款期限为十二个月。", "二个月", "十二个月"),
        ("amount", "合同总价的保证金为10万元。", "10万元", None),
        ("guarantee_period", "保证期间为主债务履行期限届满之日起两年。", "两年", "两年"),
        ("lender", PARTIES, "青岚资本", "青岚资本有限公司"),
        ("lender", PARTIES, "出借人（甲方）：青岚资本有限公司", "青岚资本有限公司"),
        ("lender", PARTIES, "远舟物流有限公司", None),
        ("party_a", PARTIES, "远舟物流有限公司", None),
        ("models", "型号：BP-200A", "BP-20", "BP-200A"),
        ("models", "本说明书不适用于型号BP-100。", "BP-100", None),
        ("intended_use", "本品不适用于新生儿。请妥善保管。", "适用于新生儿", "本品不适用于新生儿。"),
        ("payment", "乙方应当付款；但甲方违约的除外。", "乙方应当付款", "乙方应当付款；但甲方违约的除外。"),
    ],
)
def test_a_quote_must_fit_its_field_and_its_value_is_taken_whole(field, text, words, value):
    template = next(each for each in shipped_templates().values() if SPECS[field] in each.fields)
    found = fit(SPECS[field], quote_in(text, words), template.fields)
    assert (found.value.text if found.fits else None) == value


@pytest.mark.parametrize(
    ("field", "text", "says_no"),
    [
        ("guarantors", "本借款不设担保。", True),
        ("guarantors", "保证人：无", True),
        ("interest_rate", "本借款不计利息。", True),
        ("collateral", "The loan is unsecured.", True),
        ("guarantors", "乙方不提供担保的，甲方可以解除合同。", False),
        ("guarantors", "保证人不得撤销担保。", False),
        ("penalty", "乙方不得迟延支付违约金。", False),
        ("interest_rate", "If no interest is paid, the Lender may terminate.", False),
        ("interest_rate", "No interest is payable.", True),
    ],
)
def test_a_document_says_no_only_in_plain_words(field, text, says_no):
    assert fit_denial(SPECS[field], quote_in(text, text)).fits == says_no


@pytest.mark.parametrize(
    ("first", "operator", "second", "expected"),
    [
        (("date", "2026年1月31日"), "+", ("period", "一个月"), "2026-02-28"),
        (("date", "2026年1月31日"), "+", ("period", "十个工作日"), None),
        (("date", "2026年1月"), "+", ("period", "一年"), None),
        (("date", "March 1, 2027"), "-", ("date", "2026-03-01"), "365 days"),
        (("date", "2026-03-01"), "+", ("period", "90 days"), "2026-05-30"),
        (("money", "$500 per month"), "+", ("money", "$900"), None),
        (("money", "$500"), "*", ("ratio", "1% per month"), "5 USD/month"),
        (("money", "贰拾万零伍仟元叁角"), "*", ("ratio", "百分之十"), "20500.03 CNY"),
        (("money", "100元"), "+", ("money", "100美元"), None),
        (("money", "100元"), "-", ("money", "100元"), "0 CNY"),
        (("money", "1元"), "/", ("money", "0元"), None),
    ],
)
def test_a_derived_value_is_exact_or_absent(first, operator, second, expected):
    result = values.compute(values.parse(*first), operator, values.parse(*second))
    assert (result and values.as_text(result)) == expected


@pytest.mark.parametrize("url", ["http://llm:8000", "http://llm:8000/", "http://llm:8000/v1", "http://llm:8000/v1/"])
def test_a_servers_address_works_with_or_without_its_version(url):
    assert LlmSettings(url).base_url == "http://llm:8000/v1"
