import pytest

from grounding.retrieval.query import SYNONYM_WEIGHT, weigh_terms


@pytest.mark.parametrize(
    ("query", "legal"),
    [("分店欠的货款", "分支"), ("外甥能分遗产吗", "代位"), ("被公司调岗", "变更"), ("my boss", "employ")],
)
def test_everyday_words_bring_legal_ones_at_less_weight(query, legal):
    assert weigh_terms(query)[legal] == SYNONYM_WEIGHT


def test_a_legal_word_that_the_query_says_keeps_its_full_weight():
    assert weigh_terms("分店是分支机构吗")["分支"] == 1
