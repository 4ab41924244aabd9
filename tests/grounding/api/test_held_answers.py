from base64 import b64encode

import pytest

from grounding.models import StoredVerdict
from grounding.runs import verdicts
from grounding.runs.verdict_json import load_verdict
from ingestion.documents.versions import withdraw_document
from tests.support.cast import RIGHT, WRONG, work
from tests.support.desk import release
from tests.support.incidents import escape, set_policy
from tests.support.tampering import assert_audit_passes

DISPUTES = "因本合同发生的争议，提交上海仲裁委员会仲裁。"
WRONG_PENALTY = "乙方逾期还款的，应当向甲方支付违约金30万元。"
MIXED = f"{RIGHT}\n\n{WRONG_PENALTY}\n\n{DISPUTES}"
GAP = "〔待法务确认〕"


def statuses(run):
    return [claim["status"] for claim in run["claims"]]


def test_a_held_answer_has_statuses_provisions_and_provisional_text(firm, snapshot):
    run = firm.api.verify(snapshot, MIXED)
    assert (run["status"], run["answer"]) == ("pending_review", None)
    assert [status == "proven" for status in statuses(run)] == [True, False, True]
    assert (run["claims"][0]["basis"], run["claims"][0]["proved_by"]) == ("source", "rules")
    assert all(words in run["provisional"] for words in (RIGHT, GAP, DISPUTES))
    assert "30万" not in run["provisional"]
    text = firm.api.get(f"snapshots/{snapshot}/documents/{run['provisions'][0]['document']}/").json()["text"]
    assert all(text[each["start"] : each["end"]] == each["quote"] for each in run["provisions"])
    assert any("违约金20万元" in each["quote"] for each in run["provisions"])
    assert "run.partly_released" in firm.actions()
    assert_audit_passes()


def test_a_signature_proves_what_was_in_doubt(firm, snapshot):
    run = release(firm, firm.api.verify(snapshot, MIXED), overruling="Agreed by letter")
    assert (run["answer"], run["provisional"], set(statuses(run))) == (MIXED, None, {"proven"})
    assert [claim["proved_by"] for claim in run["claims"]] == ["rules", "reviewer", "rules"]
    assert_audit_passes()


def test_a_hold_for_standing_leaves_no_provisional_text_and_no_lapsed_provision(firm, snapshot):
    withdraw_document(firm.project.documents.get(), actor=firm.users["admin"])
    run = firm.api.verify(snapshot, MIXED)
    assert (run["provisional"], run["provisions"], "proven" in statuses(run)) == (None, [], False)


def test_a_hold_for_history_leaves_no_proven_claim(firm, snapshot):
    escape(firm, snapshot)
    run = firm.api.verify(snapshot, RIGHT)
    assert (run["provisional"], statuses(run)) == (None, ["unproven"])


def test_reasoning_is_neither_checked_nor_released(firm, snapshot):
    run = firm.api.verify(snapshot, f"<think>也许是{WRONG}</think>\n{RIGHT}")
    assert (run["answer"], run["claims"][0]["start"]) == (RIGHT, 0)
    assert firm.api.post("verifications/", {"snapshot": snapshot, "answer": "<think>嗯</think>"}).status_code == 400


def test_a_verdict_stored_without_statuses_gets_them_from_its_findings(firm, snapshot):
    firm.api.verify(snapshot, MIXED + "\n\n丙方每年可以免费使用会议室。")
    content = StoredVerdict.objects.get(passed=False).content
    newer = ("provisions", "provisional", "status", "basis", "steps", "proved_by", "suggestion")
    content["claims"] = [{key: claim[key] for key in claim.keys() - newer} for claim in content["claims"]]
    claims = load_verdict({key: content[key] for key in content.keys() - newer}).claims
    assert [claim.status for claim in claims[:3]] == ["proven", "refuted", "proven"]
    assert (claims[3].status in ("refuted", "unproven"), claims[3].proved_by) == (True, None)


def test_the_last_user_turn_is_the_question_and_those_before_reach_the_verifier(firm, snapshot, monkeypatch):
    asked, verify_many = [], verdicts.verify_many
    monkeypatch.setattr(verdicts, "verify_many", lambda each, policy: asked.extend(each) or verify_many(each, policy))
    turns = [("user", "我们是乙方。"), ("assistant", "好的。"), ("user", "借款金额是多少？")]
    run = firm.api.verify(snapshot, RIGHT, messages=[{"role": role, "content": text} for role, text in turns])
    assert (run["status"], run["question"], asked[0].earlier) == ("released", "借款金额是多少？", ["我们是乙方。"])
    assert_audit_passes()


def test_metadata_comes_back_and_can_be_filtered_on(firm, snapshot):
    metadata = {"chat": "c-1", "turn": 7, "tags": ["合同"]}
    run = firm.api.verify(snapshot, RIGHT, metadata=metadata)
    firm.api.post("answers/", {"snapshot": snapshot, "question": "借款金额是多少？", "metadata": {"chat": "c-2"}})
    work()

    def found(**wanted):
        query = {f"metadata[{key}]": value for key, value in wanted.items()}
        return [each["metadata"] for each in firm.api.get("runs/", **query).json()["results"]]

    assert run["metadata"] == metadata
    assert found(chat="c-1", turn="7") == [metadata]
    assert found(chat="c-2") == [{"chat": "c-2"}]
    assert found(chat="c-2", turn="7") == []
    assert firm.api.get("runs/", **{"metadata[chat]": "\0"}).status_code == 400


@pytest.mark.parametrize(
    "extra",
    [
        {"metadata": []},
        {"metadata": {"a": "\0"}},
        {"metadata": {"\ud800": 1}},
        {"metadata": {"a": "x" * 5000}},
        {"metadata": {"a": [[[[[[1]]]]]]}},
        {"messages": [{"role": "judge", "content": "x"}]},
        {"messages": [{"role": "user", "content": "x" * 5000}]},
        {"messages": [{"role": "assistant", "content": "x" * 20_000}] * 3},
    ],
)
def test_metadata_and_turns_past_the_limits_are_refused(firm, extra):
    assert firm.api.post("verifications/", {"snapshot": "any", "answer": RIGHT, **extra}).json()["code"] == "invalid"


@pytest.mark.parametrize("path", ["runs/", "documents/", "snapshots/", "incidents/", "events/"])
def test_a_bad_cursor_is_refused(firm, path):
    positions = [b"p=soon", b"p=%00", b"p=9999-99-99", b"o=x", b"p=" + b"9" * 40]
    for cursor in ["中", *(b64encode(position).decode() for position in positions)]:
        response = firm.api.get(path, cursor=cursor)
        assert (response.status_code, response.json().get("code")) == (400, "invalid_cursor"), cursor


def test_a_policy_that_wants_sign_off_gets_no_provisional_text(firm, snapshot):
    set_policy(firm, sign_off_high_risk=True)
    assert firm.api.verify(snapshot, MIXED)["provisional"] is None
