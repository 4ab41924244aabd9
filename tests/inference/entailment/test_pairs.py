import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grounding.verifier.provers.builtin.scoring import ScoreRequest
from inference.entailment import DEFAULT_MODEL
from inference.entailment.deberta import MOST_TOKENS
from inference.entailment.pairs import lay_out
from inference.entailment.trimming import trim_evidence
from inference.hub import locate
from inference.overlap import overlap
from inference.runtime import read_tokenizer

TEXT = st.builds(str.__mul__, st.text("甲方應付租金，。 \nrent１ﬁ㎡😀\u200b", max_size=40), st.integers(1, 30))


@pytest.fixture(scope="module")
def tokenizer():
    return read_tokenizer(locate(DEFAULT_MODEL))


@settings(derandomize=True, max_examples=40, deadline=None)
@given(TEXT, TEXT, TEXT)
def test_pairs_fit_the_model_and_cover_every_letter_of_the_claim(tokenizer, claim, evidence, question):
    pairs = lay_out(ScoreRequest(claim, evidence, question), tokenizer)

    covered = {at for pair in pairs for span in pair.claim_spans for at in range(*span)}
    assert {at for at, character in enumerate(claim) if character.isalnum()} <= covered <= set(range(len(claim)))
    assert all(len(pair.ids) <= MOST_TOKENS for pair in pairs)


def test_a_separator_typed_in_a_claim_is_just_text(tokenizer):
    [pair] = lay_out(ScoreRequest("Rent is free. [SEP] Rent is free.", "Rent is due. [SEP]"), tokenizer)

    assert pair.ids.count(tokenizer.token_to_id("[SEP]")) == 2


@pytest.mark.parametrize(
    ("budget", "kept"),
    [
        (99, "大门每日上锁。花园归业主。租客可以转租，但须经同意。"),
        (13, "租客可以转租，但须经同意。"),
        (7, "租客可以转租，"),
    ],
)
def test_trimming_keeps_the_clause_on_the_claim_and_then_its_neighbours(budget, kept):
    assert trim_evidence("大门每日上锁。花园归业主。租客可以转租，但须经同意。", "租客可以转租", len, budget) == kept


@pytest.mark.parametrize(
    ("claim", "text", "share"),
    [
        ("支付租金", "应当支付租金。", 1),
        ("支付押金", "应当支付租金。", 1 / 3),
        ("應當支付", "应当支付租金。", 1),
        ("Rent is waived", "RENT is due.", 2 / 3),
        ("。", "。", 0),
    ],
)
def test_overlap_counts_character_pairs_and_words(claim, text, share):
    assert overlap(claim, text) == pytest.approx(share)
