import math
from dataclasses import replace

import pytest

from grounding.verifier.provers.builtin import scoring
from grounding.verifier.provers.builtin.scoring import ModelUnavailableError, ScoreRequest, score
from grounding.verifier.provers.builtin.scoring.confidence import combine, fitted_weights
from tests.support.tiny_models import save_tiny_classifier

GATE = 0.82
STORAGE = "存货人逾期提取货物，经仓库书面催告后十五日内仍不提取的，仓库可以提存货物，费用由存货人承担。"
REPAIRS = "The Charterer shall pay for repairs to the hull, unless the damage results from the Owner's negligence."
RIGHT = ScoreRequest("仓库书面催过以后，存货人十五日内还不来提货，仓库就可以把货物提存。", STORAGE)


@pytest.mark.parametrize(
    ("evidence", "right", "wrong"),
    [
        (STORAGE, RIGHT.claim, "存货人只要一逾期，仓库不用催告就可以把货物提存。"),
        (STORAGE, "提存货物的费用要由存货人来出。", "提存货物的费用要由仓库来出。"),
        (STORAGE, "提存货物的费用要由存货人来出。", "提存货物的费用要由存货人来出，并且须向法院备案。"),
        (
            REPAIRS,
            "The Charterer must pay for hull repairs unless the Owner's negligence caused the damage.",
            "The Charterer must pay for hull repairs whatever caused the damage.",
        ),
    ],
)
def test_a_paraphrase_clears_the_gate_and_its_wrong_twin_does_not(evidence, right, wrong):
    passed, held = score([ScoreRequest(right, evidence), ScoreRequest(wrong, evidence)])

    assert passed.confidence >= GATE > held.confidence
    assert passed.entailment > held.entailment


def test_the_doubted_words_are_the_added_ones():
    claim = "提存货物的费用由存货人承担，并且须向法院备案。"

    start, end = score([ScoreRequest(claim, STORAGE)])[0].doubted

    assert claim.index("，") <= start < end


def test_a_score_does_not_depend_on_its_batch():
    others = [ScoreRequest("The Owner pays.", REPAIRS), replace(RIGHT, entail=False)]

    assert score([*others, RIGHT])[-1].confidence == pytest.approx(score([RIGHT])[0].confidence, abs=1e-6)


def test_script_width_and_line_wraps_do_not_change_entailment():
    retyped = ScoreRequest(
        "倉庫書面催過以後,存貨人十五日內還不來提貨,倉庫就可以把貨物提存。", STORAGE.replace("催告", "催\n告")
    )

    assert len({each.entailment for each in score([RIGHT, retyped])}) == 1


def test_settled_claims_skip_the_entailment_model_and_still_rank():
    copy, close, far = score(
        [
            ScoreRequest(STORAGE, STORAGE, entail=False, copied=True),
            ScoreRequest(STORAGE.replace("十五", "五"), STORAGE, entail=False),
            ScoreRequest("董事会每年至少召开两次会议。", STORAGE, entail=False, features={"uncovered": 1.0}),
        ]
    )

    assert [each.entailment for each in (copy, close, far)] == [None] * 3
    assert copy.confidence > close.confidence > far.confidence
    assert copy.similarity == pytest.approx(1, abs=1e-5)


def test_an_error_at_the_end_of_a_very_long_claim_is_read():
    claim = "提存货物的费用由存货人承担，" * 30 + "仓库负责人还应当被处以拘留并吊销营业执照。"

    [found] = score([ScoreRequest(claim, STORAGE)])

    assert found.confidence < GATE
    assert found.doubted[0] >= claim.index("仓库负责人") - 1


def test_support_at_the_end_of_very_long_evidence_is_found():
    filler = "".join(f"第{number}号库房配备消防器材，由值班人员每日检查。" for number in range(60))

    assert score([replace(RIGHT, evidence=filler + STORAGE)])[0].entailment > 0.5


@pytest.mark.parametrize("claim", ["", " ", "\u200b"])
def test_an_empty_claim_is_not_supported(claim):
    assert score([ScoreRequest(claim, STORAGE)])[0].confidence < 0.1


def test_a_signal_that_is_not_a_number_gives_no_confidence():
    assert combine({"bias": 9.0, "broken": 1.0}, {"bias": 1.0, "broken": math.nan}) == 0


def test_recorded_signals_reproduce_the_confidence_under_any_weights():
    [fitted], [refitted] = score([RIGHT]), score([RIGHT], {"bias": 2.0, "overlap": 0.5})

    assert fitted.confidence == combine(fitted_weights().entailed, fitted.signals)
    assert refitted.confidence == combine({"bias": 2.0, "overlap": 0.5}, fitted.signals) != fitted.confidence


@pytest.mark.parametrize("variable", ["HCP_EMBEDDING_MODEL", "HCP_ENTAILMENT_MODEL"])
def test_without_a_model_not_even_a_copy_is_scored(variable, tmp_path, monkeypatch):
    monkeypatch.setenv(variable, str(tmp_path / "absent"))

    with pytest.raises(ModelUnavailableError, match="absent cannot be loaded"):
        score([ScoreRequest(STORAGE, STORAGE, entail=False, copied=True)])


def test_versions_name_both_models_the_adapter_and_the_weights():
    assert list(scoring.versions()) == ["embedding", "entailment", "adapter", "device", "weights"]


class TestAnotherEntailmentModel:
    def test_it_runs_without_the_adapter_or_its_weights(self, tmp_path, monkeypatch):
        monkeypatch.setenv("HCP_ENTAILMENT_MODEL", str(save_tiny_classifier(tmp_path, ["neutral", "ENTAILMENT"])))
        scoring.prepare()

        read, too_long = score([ScoreRequest("rent is due", "notice " * 200), ScoreRequest("rent " * 200, "rent")])

        assert read.confidence == read.entailment == pytest.approx(0.5, abs=0.05)
        assert too_long.confidence < 0.01
        assert scoring.versions()["adapter"] == "none"

    def test_one_with_other_labels_is_refused(self, tmp_path, monkeypatch):
        monkeypatch.setenv("HCP_ENTAILMENT_MODEL", str(save_tiny_classifier(tmp_path, ["positive", "negative"])))

        with pytest.raises(ModelUnavailableError, match="'entailment' and another are needed"):
            scoring.load()
