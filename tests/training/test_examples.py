from random import Random

import pytest

from grounding.verifier.provers.builtin.scoring import ScoreRequest
from training.casebook import WrittenCase, unmark
from training.examples import Example, examples_of, without_evidence
from training.variants import edited, joined

SOURCE = "第一条 乙方应当每月支付租金三千元。\n第二条 甲方负责维修屋顶，费用由甲方承担。"


def case(marked, kind):
    answer, wrong = unmark(marked)
    return WrittenCase("lease-1", "lease", SOURCE, "", answer, not wrong, kind, wrong)


def blamed(example):
    return [example.request.claim[start:end] for start, end in example.wrong]


def test_only_the_claim_with_the_marked_words_is_wrong():
    first, second = examples_of(case("**乙方**每月要付三千元租金。屋顶由⟦物业⟧负责维修。", "party_swap"))

    assert (first.supported, second.supported, blamed(second)) == (True, False, ["物业"])
    assert "三千元" in first.request.evidence


def test_a_right_claim_turns_wrong_when_its_evidence_is_cut_out():
    [example] = without_evidence(case("屋顶由甲方负责维修。", "paraphrase"))

    assert not example.supported
    assert "屋顶" not in example.request.evidence


@pytest.mark.parametrize(
    ("evidence", "claim", "expected"),
    [
        ("甲方向乙方交货。", "甲方给乙方送货。", ("乙方给甲方送货。", ["乙方", "甲方"])),
        ("押金500元，租金三千元。", "租金是3000元。", ("租金是500元。", ["500元"])),
        ("Rent is due before May.", "Pay before May.", ("Pay after May.", ["after"])),
        ("欠租且拒不补交的，合同终止。", "欠租且拒不补交的，合同就终止。", ("欠租的，合同就终止。", [])),
    ],
)
def test_an_edit_makes_a_wrong_twin_and_marks_it(evidence, claim, expected):
    [twin] = edited(Example(ScoreRequest(claim, evidence), True, "paraphrase", "lease"), Random(0))

    assert (twin.request.claim, blamed(twin)) == expected
    assert not twin.supported


@pytest.mark.parametrize(
    ("evidence", "claim"),
    [("甲方、乙方双方均须保密。", "甲方要保密。"), ("租金三千元。", "租金是3000元。")],
)
def test_no_edit_is_made_that_could_leave_the_claim_true(evidence, claim):
    assert edited(Example(ScoreRequest(claim, evidence), True, "paraphrase", "lease"), Random(0)) == []


@pytest.mark.parametrize("seed", range(4))
def test_joined_claims_keep_their_marks_and_both_evidences(seed):
    right = Example(ScoreRequest("租金按月付。", "租金每月支付。"), True, "paraphrase", "lease")
    wrong = Example(ScoreRequest("屋顶由乙方修。", "甲方修屋顶。"), False, "party_swap", "lease", ((3, 5),))

    [example] = joined(right, wrong, Random(seed))

    assert (example.supported, blamed(example)) == (False, ["乙方"])
    assert sorted(example.request.evidence.split()) == ["甲方修屋顶。", "租金每月支付。"]
