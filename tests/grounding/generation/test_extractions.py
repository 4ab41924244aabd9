import json
from dataclasses import replace

import pytest

from grounding.models import Releaser, Run
from grounding.runs.drafts import Draft
from grounding.runs.outcomes import reject_run, release_run
from grounding.runs.verdicts import judge, store_verdict
from grounding.verifier import Policy
from review.incidents.reporting import report_escape
from tests.support.cast import LOAN
from tests.support.llm import NOT_FOUND

TERMS = {
    "lender": "青岚资本有限公司",
    "borrower": "远舟物流有限公司",
    "principal": "人民币500万元",
    "term": "十二个月",
    "starts_on": "2026年3月1日",
    "penalty": "20万元",
    "disputes": "提交上海仲裁委员会仲裁",
}
GUARANTEED = LOAN + "第五条 保证人\n保证人：松江实业有限公司\n保证人：北辰贸易有限公司\n保证人：东篱置业有限公司\n"


def states(run):
    return {name: (field["status"], field["outcome"]) for name, field in run["fields"].items()}


def test_copied_fields_are_released_with_offsets_typed_values_and_what_derives(llm, snapshot, extract, template_of):
    llm.says(**TERMS)
    run = extract(snapshot, template_of(*TERMS, "term_reached_on", "penalty_share"))
    assert run["status"] == "released"
    fields = run["fields"]
    assert fields["principal"]["parsed"] == {"type": "money", "amount": "5000000", "unit": "CNY"}
    assert fields["starts_on"]["parsed"]["date"] == "2026-03-01"
    assert fields["disputes"]["value"] == "因本合同发生的争议，提交上海仲裁委员会仲裁。"
    assert [fields[name]["value"] for name in ("term_reached_on", "penalty_share")] == ["2027-03-01", "4%"]
    for name in TERMS:
        quotes = [LOAN[each["start"] : each["end"]] for each in fields[name]["citations"]]
        assert quotes == [each["quote"] for each in fields[name]["citations"]]
        assert any(fields[name]["value"] in quote for quote in quotes)


@pytest.mark.parametrize(
    ("penalty", "rule"),
    [
        ({"quotes": [{"line": "L9", "quote": "违约金88万元"}], "status": "found"}, "bad_quote"),
        ({"quotes": [{"line": "L1", "quote": "20万元"}], "status": "found"}, "bad_quote"),
        ({"quotes": [], "status": "found"}, "bad_quote"),
        ("人民币500万元", "misfit"),
        ("逾期还款", "misfit"),
        ({"quotes": [], "status": "unsure"}, "unsure"),
    ],
)
def test_one_bad_field_is_routed_and_the_rest_stand(llm, snapshot, extract, template_of, penalty, rule):
    llm.says(**TERMS | {"penalty": penalty})
    run = extract(snapshot, template_of("term", "principal", "penalty", "penalty_share"))
    assert states(run) == {
        "principal": ("released", "found"),
        "term": ("released", "found"),
        "penalty": ("pending_review", "unsure"),
        "penalty_share": ("pending_review", "unsure"),
    }
    assert [(each["rule"], each["field"]) for each in run["findings"]] == [(rule, "penalty")]
    assert (run["fields"]["penalty"]["value"], run["fields"]["penalty"]["citations"]) == (None, [])
    assert "88万" not in json.dumps(Run.objects.get().draft, ensure_ascii=False)


def test_a_field_on_which_samples_disagree_goes_to_review_and_its_value_stays_in(llm, snapshot, extract, template_of):
    llm.reply = lambda ask: ask.fill(**TERMS | ({"penalty": NOT_FOUND} if ask.seed == 3 else {}))
    run = extract(snapshot, template_of("term", "penalty"))
    assert states(run) == {"term": ("released", "found"), "penalty": ("pending_review", "unsure")}
    assert "20万" not in json.dumps(run, ensure_ascii=False)
    assert Draft.from_json(Run.objects.get().draft).values["penalty"] == "20万元"


def test_not_found_unsure_and_the_contract_saying_no_stay_apart(llm, firm, extract, template_of):
    snapshot = firm.api.seal(loan=LOAN + "第五条 担保\n本合同项下借款不设担保。\n")
    llm.reply = lambda ask: ask.fill(
        guarantors=ask.quoting("不设担保", status="says_no"), term={"quotes": [], "status": "unsure"}
    )
    run = extract(snapshot, template_of("guarantors", "term", "interest_rate", "default_rate"))
    assert states(run) == {
        "interest_rate": ("pending_review", "not_found"),
        "default_rate": ("no_evidence", "not_found"),
        "term": ("pending_review", "unsure"),
        "guarantors[1]": ("released", "says_no"),
    }


def test_finding_no_field_at_all_is_no_evidence_at_l1(llm, snapshot, extract):
    run = extract(snapshot)
    assert ([each["rule"] for each in run["findings"]], run["review"]["level"]) == (["no_evidence"], "L1")
    assert {field["outcome"] for field in run["fields"].values() if not field["derived"]} == {"not_found"}


def test_a_reviewers_value_fills_a_gap_and_what_derives_follows(llm, firm, snapshot, extract, template_of):
    llm.says(principal="500万元", penalty={"quotes": [], "status": "unsure"})
    extract(snapshot, template_of("principal", "interest_rate", "penalty", "penalty_share"))
    run = Run.objects.get()
    draft = Draft.from_json(run.draft)
    draft = replace(draft, fields=(*draft.fields[:2], replace(draft.fields[2], value="20万元")))
    verdict = store_verdict(run, draft, judge(run, draft, Policy()), run.policy_id)
    assert verdict.passed
    release_run(run, verdict, by=Releaser.REVIEWER, actor=firm.users["counsel"])
    fields = firm.api.get(f"runs/{run.pk}/").json()["fields"]
    assert [(field["status"], field["value"]) for field in fields] == [
        ("released", "人民币500万元"),
        ("no_evidence", None),
        ("released", "20万元"),
        ("released", "4%"),
    ]


@pytest.mark.parametrize(("most", "incomplete"), [(2, True), (3, True), (4, False)])
def test_a_full_list_is_reported_as_possibly_incomplete(llm, firm, extract, template_of, most, incomplete):
    names = ["松江实业有限公司", "北辰贸易有限公司", "东篱置业有限公司"]
    llm.reply = lambda ask: ask.fill(guarantors=ask.quoting(*names))
    run = extract(firm.api.seal(loan=GUARANTEED), template_of("guarantors", most=most))
    assert llm.asks[0].fields["guarantors"]["properties"]["quotes"]["maxItems"] == most
    assert [field["value"] for field in run["fields"].values() if field["value"]] == names[:most]
    assert {field["possibly_incomplete"] for field in run["fields"].values()} == {incomplete}
    assert run["status"] == ("pending_review" if incomplete else "released")


@pytest.mark.parametrize(
    ("status", "expected"), [("met", ("released", "met")), ("not_met", ("pending_review", "unsure"))]
)
def test_a_checklist_verdict_is_verified_as_a_claim(llm, snapshot, extract, template_of, status, expected):
    llm.reply = lambda ask: ask.fill(arbitration=ask.quoting("提交上海仲裁委员会仲裁", status=status))
    run = extract(snapshot, template_of("arbitration", "confidentiality", shipped="checklist"))
    assert states(run) == {"arbitration": expected, "confidentiality": ("pending_review", "not_found")}


@pytest.mark.parametrize(("amount", "status"), [("20万元", "released"), ("30万元", "pending_review")])
def test_composed_text_is_verified_as_a_claim(llm, snapshot, extract, template_of, amount, status):
    text = f"乙方逾期还款的，应当支付违约金{amount}。"
    llm.reply = lambda ask: ask.fill(penalty=ask.quoting("违约金20万元", text=text))
    assert extract(snapshot, template_of("penalty", kind="composed"))["fields"]["penalty"]["status"] == status


def test_a_field_that_the_model_was_far_less_sure_of_is_held(llm, snapshot, extract, template_of):
    llm.reply = lambda ask: replace(ask.fill(**TERMS), doubted="20万元")
    fields = extract(snapshot, template_of(*TERMS))["fields"]
    assert fields["term"]["confidence"] == pytest.approx(0.99, abs=0.001)
    assert [name for name, field in fields.items() if field["status"] != "released"] == ["penalty"]


def long_loan(last):
    filler = "".join(
        f"第{number}条 双方应当按照第{number}号附件的要求交换资料并妥善保管。\n" for number in range(5, 200)
    )
    return f"{LOAN}{filler}第200条 {last}\n"


def test_a_long_document_is_covered_whole_with_its_text_before_the_fields(llm, firm, extract, template_of):
    llm.context = 3000
    llm.says(principal="500万元", interest_rate="6%")
    text = long_loan("借款年利率为6%。")
    run = extract(firm.api.seal(loan=text), template_of("principal", "interest_rate"))
    assert (run["status"], run["fields"]["interest_rate"]["parsed"]["amount"]) == ("released", "0.06")
    assert run["generation"]["counts"]["windows"] > 3
    assert {line for ask in llm.asks for line in ask.lines.values()} == set(text.splitlines())
    assert all(ask.prompt.rindex("[L") < ask.prompt.index("- principal") for ask in llm.asks)


def test_windows_that_give_different_values_hold_the_field(llm, firm, extract, template_of):
    llm.context = 3000
    llm.reply = lambda ask: ask.fill(penalty=ask.quoting("20万元", "35万元"))
    run = extract(firm.api.seal(loan=long_loan("违约金为35万元。")), template_of("penalty"))
    assert [each["rule"] for each in run["findings"]] == ["disagreement"]
    assert "35万" not in json.dumps(run, ensure_ascii=False)


def test_standing_fields_fall_with_their_source(llm, firm, snapshot, extract, template_of):
    from django.utils import timezone

    llm.says(**TERMS)
    run = extract(snapshot, template_of("principal", "interest_rate"))
    assert run["fields"]["principal"]["value"]
    firm.project.documents.update(withdrawn_at=timezone.now())
    assert [field["value"] for field in firm.api.get(f"runs/{run['id']}/").json()["fields"]] == [None, None]


def test_with_no_llm_an_extraction_says_what_to_set_and_can_still_be_previewed(firm, snapshot, documents_in):
    body = {"snapshot": snapshot, "document": documents_in(snapshot)[0], "template": "loan"}
    refusal = firm.api.post("extractions/", body)
    assert (refusal.status_code, Run.objects.count()) == (409, 0)
    assert "HCP_LLM_URL" in refusal.json()["detail"]
    prompts = firm.api.post("extractions/preview/", body).json()["prompts"]
    assert "[L5] 甲方向乙方提供借款人民币500万元。" in prompts[0]["messages"][1]["content"]


@pytest.mark.parametrize("change", [{"template": "lease"}, {"template_version": 2}])
def test_an_unknown_template_is_refused_with_the_names_of_those_there_are(llm, firm, snapshot, documents_in, change):
    body = {"snapshot": snapshot, "document": documents_in(snapshot)[0], "template": "loan"}
    refusal = firm.api.post("extractions/", body | change)
    assert refusal.status_code == 404
    assert "checklist@1, contract@1, leaflet@1, loan@1" in refusal.json()["detail"]


@pytest.mark.parametrize(("name", "status"), [("远舟物流有限公司", "released"), ("青岚资本有限公司", "pending_review")])
def test_a_role_is_proven_only_for_the_party_that_the_document_gives_it_to(firm, snapshot, name, status):
    assert firm.api.verify(snapshot, "", fields=[{"name": "借款人", "value": name}])["status"] == status


def test_plain_right_values_and_a_list_clause_are_released(llm, firm, extract, template_of):
    grounds = "乙方有下列情形之一的，甲方可以解除合同：\n（一）拖欠租金；\n（二）擅自转租。"
    text = f"租赁合同\n第一条 租期三年，自2026年5月1日起至2029年4月30日止。\n第二条 {grounds}\n签订日期：2026年4月8日\n"
    said = {"signed_on": "2026年4月8日", "starts_on": "2026年5月1日", "ends_on": "2029年4月30日", "term": "三年"}
    llm.says(**said, termination="可以解除合同")
    run = extract(firm.api.seal(lease=text), template_of(*said, "termination", shipped="contract"))
    assert run["status"] == "released"
    assert run["fields"]["termination[1]"]["value"].endswith(grounds)


def test_proven_fields_outlast_a_rejection_and_can_be_reported_by_their_label(
    llm, firm, snapshot, extract, template_of
):
    llm.says(principal="500万元", penalty={"quotes": [], "status": "unsure"})
    run_id = extract(snapshot, template_of("principal", "penalty"))["id"]

    def fields():
        return [(each["status"], each["value"]) for each in firm.api.get(f"runs/{run_id}/").json()["fields"]]

    reject_run(Run.objects.get(), actor=firm.users["counsel"])
    assert fields() == [("released", "人民币500万元"), ("rejected", None)]
    incident = report_escape(Run.objects.get(), "R1", actor=firm.users["counsel"], field="借款金额")
    assert (incident.field, fields()[0]) == ("principal", ("withdrawn", None))


@pytest.mark.parametrize("is_swapped", [False, True])
def test_parties_with_roles_of_their_own_are_taken_in_order(llm, firm, extract, template_of, is_swapped):
    names = ["Tarnwick Plant Hire Limited", "Ostrava Foods UK Limited"]
    text = f'HIRE AGREEMENT\nThis Agreement is made between {names[0]} ("Owner") and {names[1]} ("Hirer").\n'
    llm.says(**dict(zip(["party_a", "party_b"], names[::-1] if is_swapped else names, strict=True)))
    run = extract(firm.api.seal(hire=text), template_of("party_a", "party_b", shipped="contract"))
    assert [field["value"] for field in run["fields"].values()] == ([None, None] if is_swapped else names)
