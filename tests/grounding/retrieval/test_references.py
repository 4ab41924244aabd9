import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.folding import fold
from grounding.retrieval.references import find_references


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("民法典第584条", [("民法典", (584,))]),
        ("请问根据《劳动合同法》的第十条", [("劳动合同法", (10,))]),
        ("《关于适用〈民法典〉的解释（一）》第3条", [("关于适用《民法典》的解释(一)", (3,))]),
        ("公司法第1条、第2条", [("公司法", (1,)), ("公司法", (2,))]),
        ("本合同第5.1条", [("", (5, 1))]),
        ("Article IV of this Agreement", [("", (4,))]),
        ("Section 5.01(a) of the Supply Agreement", [("supply agreement", (5, 1))]),
        ("which clause limits liability", []),
        ("借款500万元，共3条船", []),
        ("合同一条一条看", []),
    ],
)
def test_references_are_read_with_the_name_of_their_document(query, expected):
    assert [(one.name, one.number.parts) for one in find_references(fold(query).text)] == expected


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from([*"第条之法《》一百〇05.-§ ⑤٣", "section ", "art.", "iv", "twelve"])).map("".join))
def test_any_query_gives_only_whole_numbers(query):
    assert all(part >= 0 for one in find_references(fold(query).text) for part in one.number.parts)
