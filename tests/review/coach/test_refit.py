from dataclasses import replace
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from grounding.policies import current_policy
from grounding.verifier.provers.builtin.scoring.confidence import combine, fitted_weights
from grounding.verifier.provers.builtin.scoring.fitting import fit_weights
from review.coach.models import Refit
from review.coach.refitting import Trial, split
from review.incidents.regression_set import regression_set
from tests.support.incidents import press, reject, set_policy, sign

THINGS = ["验收报告", "财务报表", "质量证明", "施工图纸", "付款申请", "保险单据", "检测记录", "人员名册", "安全方案"]
THINGS += ["库存清单", "培训计划", "审计意见", "纳税凭证", "环评批复", "运输单证", "维修日志", "授权文件", "结算明细"]
CONTRACT = "服务合同\n" + "".join(
    f"第{number}条 乙方应当在收到通知后{number + 10}日内向甲方提交{thing}。\n" for number, thing in enumerate(THINGS, 1)
)


def paraphrase(number, days):
    return f"收到通知之后的{days}日内，乙方必须把{THINGS[number - 1]}交给甲方。"


def refit():
    output = StringIO()
    call_command("refit", "--project", "firm", stdout=output)
    return output.getvalue()


def test_a_refit_is_offered_when_it_wins_on_unseen_provisions_and_then_has_nothing_more_to_offer(firm):
    snapshot = firm.api.seal(contract=CONTRACT)
    usual = fitted_weights().entailed
    timid = set_policy(firm, weights=usual | {"bias": usual["bias"] - 8}, decay=0.9)
    for number in range(1, len(THINGS) + 1):
        sign(firm, firm.api.verify(snapshot, paraphrase(number, number + 10)))
        reject(firm, snapshot, paraphrase(number, 99))

    for_fit, for_trial = (
        {each.verdict.detail.claims[0].citations[0].article for each in side}
        for side in split(regression_set(firm.project))
    )
    assert for_fit and for_trial and not for_fit & for_trial
    assert "The refit wins" in refit()
    assert current_policy(firm.project) == timid

    offer = Refit.objects.get()
    assert press(firm, "engineer", "refit-adopt", offer.pk).status_code == 403
    press(firm, "admin", "refit-adopt", offer.pk)
    assert current_policy(firm.project).settings == timid.settings | {"weights": offer.weights}
    assert "has changed since this refit" in press(firm, "admin", "refit-adopt", offer.pk).text
    assert firm.api.verify(snapshot, paraphrase(1, 11))["released_by"] == "verifier"
    assert "Nothing is offered" in refit()
    assert Refit.objects.count() == 1


def test_too_few_decisions_are_refused(firm, snapshot):
    reject(firm, snapshot)
    with pytest.raises(CommandError, match="at least 20"):
        refit()


@pytest.mark.parametrize(
    ("changes", "wins"),
    [
        ({}, True),
        ({"mended": 3}, False),
        ({"mended": 6, "broken": 4}, False),
        ({"mended": 20, "broken": 1, "newly_escaped": 1}, False),
        ({"wrong": 0}, False),
    ],
)
def test_a_win_is_clear_and_lets_no_wrong_answer_out(changes, wins):
    trial = Trial(60, 20, 10, 6, 0, 0, 0, mended=6, broken=0, newly_escaped=0)
    assert (replace(trial, **changes).objection == "") == wins


def test_fitting_learns_from_what_it_sees_and_leaves_other_weights_alone():
    claims = [({"bias": 1, "odd": 1}, False), ({"bias": 1}, True)] * 30
    weights = fit_weights(claims, {"bias": 2.0, "unseen": -3.0})
    assert combine(weights, {"bias": 1, "odd": 1}) < 0.2 < 0.8 < combine(weights, {"bias": 1})
    assert weights["unseen"] == -3.0
