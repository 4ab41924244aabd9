import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.folding import fold


@pytest.mark.parametrize(
    ("text", "folded"),
    [
        ("第\u2f00条 甲\u2f45付款", "第一条甲方付款"),
        ("人\u2ea0币 部\u2ed4", "人民币部门"),
        ("违 约金于2024 年3 月1 日\n支付", "违约金于2024年3月1日支付"),
        ("違約金「５００萬」", '违约金"500万"'),
        ("1,200,\n000元", "1,200,000元"),
        ("100 200", "100 200"),
        ("The  ﬁrst\u00a0Party’s—right", "the first party's-right"),
        ("甲\u200b方\ufeff", "甲方"),
        ("5m² 5①", "5m² 5①"),
    ],
)
def test_folding_removes_only_what_cannot_change_meaning(text, folded):
    assert fold(text).text == folded


def test_tight_folding_joins_hyphenated_words_and_keeps_numbers_apart():
    assert fold("termi-\nnation **fee** 100 200", tight=True).text == "terminationfee100 200"


def test_a_span_of_folded_text_maps_back_to_the_original():
    text = "第\u2f00条  甲\u2f45 付款"
    folded = fold(text)
    start = folded.text.index("甲方付款")
    assert text[slice(*folded.span(start, start + 4))] == "甲\u2f45 付款"


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text(st.sampled_from("甲萬\u2f45 \n\t\u200b1,0aAﬁ㎡-*，") | st.characters(), max_size=30), st.booleans())
def test_each_folded_character_comes_from_its_origin(text, tight):
    folded = fold(text, tight=tight)
    origins = [folded.origin(index) for index in range(len(folded.text))]
    assert origins == sorted(origins)
    for character, origin in zip(folded.text, origins, strict=True):
        assert character == " " or character in fold(f"a{text[origin]}a").text
