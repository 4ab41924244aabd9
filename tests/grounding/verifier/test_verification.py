"""The whole verifier, with its models."""

import io
import json

import pytest
from django.core.management import CommandError, call_command

from grounding.verifier import PRESETS, Field, Policy, Submission, verify, verify_many
from grounding.verifier.provers.builtin import examination
from grounding.verifier.provers.builtin.scoring import ModelUnavailableError

COPY = "未经甲方书面同意，乙方不得转租房屋。"
FIELDS = {"月租金": "12,000元", "定金": "伍万元整", "违约金": "500万元", "租赁期限": "三年", "滞纳金": "每日万分之五"}


@pytest.fixture(scope="module")
def corpus(corpus_of, lease):
    return corpus_of(lease)


def rules(result):
    return [finding.rule for finding in result.findings]


def test_a_copy_passes_with_an_exact_citation(corpus, lease):
    verdict = verify(COPY, None, corpus)
    [citation] = verdict.claims[0].citations
    assert (verdict.passed, verdict.risk, citation.article) == (True, "high", "第五条")
    assert lease[citation.start : citation.end] == citation.quote == COPY
    assert citation.similarity > 0.99
    assert {"embedding", "entailment"} <= verdict.models.keys()


def test_a_paraphrase_passes(corpus):
    assert verify("承租人想把房子转租出去，须先取得出租人的书面同意。", None, corpus).passed


def test_a_finding_names_the_words_and_what_the_source_says(corpus):
    answer = "**租赁期限**为五年。"
    verdict = verify(answer, None, corpus)
    [finding] = verdict.findings
    assert (answer[finding.start : finding.end], finding.replacement) == ("五年", "三年")
    assert "三年" in finding.message.zh and "三年" in finding.message.en
    assert finding.evidence.article == "第一条"
    assert 0 < verdict.confidence < 0.82


def test_no_threshold_lifts_a_rules_hold(corpus):
    assert not verify("租赁期限为五年。", None, corpus, Policy(min_confidence=0)).passed


def test_confidence_ranks_a_near_miss_above_an_invention(corpus):
    near, invented = (
        verify(each, None, corpus) for each in ("租赁期限为五年。", "乙方每周免费获得两次保洁和洗车服务。")
    )
    assert near.confidence > invented.confidence


def test_distant_paragraphs_lower_the_confidence(corpus):
    verdict = verify("租赁期限为三年，未经甲方书面同意，乙方不得转租房屋。", None, corpus)
    assert verdict.claims[0].decay == pytest.approx(0.95**4)
    assert rules(verdict) == ["confidence"]


def test_a_defined_name_costs_no_decay(corpus):
    assert verify("青禾置业有权终止合同。", None, corpus).claims[0].decay == 1


@pytest.mark.parametrize(
    ("answer", "risk"), [("大厦大堂宽敞明亮。", "low"), ("房屋不含家具。", "medium"), ("违约金为5元。", "high")]
)
def test_a_held_answer_is_labelled_by_what_failed(corpus, answer, risk):
    verdict = verify(answer, None, corpus)
    assert (verdict.passed, verdict.risk) == (False, risk)


def test_a_section_sign_with_no_number_breaks_no_rule(corpus):
    assert "rule_error" not in rules(verify("争议提交§v)杭州仲裁委员会仲裁。", None, corpus))


def test_an_empty_corpus_proves_nothing(corpus_of):
    assert rules(verify(COPY, None, corpus_of())) == ["no_evidence"]


def test_a_batch_gives_the_verdicts_of_single_calls(corpus):
    answers = [COPY, "违约金为5元。", "乙方可以在外墙上挂招牌。"]
    together = verify_many([Submission(answer, None, corpus) for answer in answers])
    assert [each.passed for each in together] == [verify(answer, None, corpus).passed for answer in answers]


def test_a_broken_rule_holds_the_answer(corpus, monkeypatch):
    monkeypatch.setattr(examination, "POINTER_CHECKS", (lambda comparison: 1 / 0,))
    assert rules(verify(COPY, None, corpus)) == ["rule_error"]


def test_without_its_model_even_a_copy_does_not_pass(corpus, monkeypatch, tmp_path):
    monkeypatch.setenv("HCP_ENTAILMENT_MODEL", str(tmp_path))
    with pytest.raises(ModelUnavailableError):
        verify(COPY, None, corpus)


def test_the_strict_preset_wants_sign_off_for_high_risk(corpus):
    assert rules(verify(COPY, None, corpus, PRESETS["strict"])) == ["sign_off"]


def test_a_policy_can_demand_similarity(corpus):
    assert "similarity" in rules(verify("三年。", "租赁期限多长？", corpus, Policy(min_similarity=0.95)))


@pytest.mark.parametrize(
    ("expression", "found"),
    [
        ('values.exists(v, v.kind == "money" && v.amount > 1000000.0)', ["custom"]),
        ('values.exists(v, v.kind == "money" && v.amount > 9000000.0)', []),
        ('fields["定金"] == "1"', ["rule_error"]),
    ],
)
def test_a_custom_rule_adds_a_hold(corpus, expression, found):
    policy = Policy.from_dict({"custom_rules": [{"name": "大额", "hold_if": expression}]})
    assert rules(verify("一方违约的，应向对方支付违约金500万元。", None, corpus, policy)) == found


def test_each_field_has_its_own_result(corpus):
    fields = [Field("违约金", "500万元"), Field("定金", "500万元"), Field("rent", "12,000元", label="月租金")]
    verdict = verify("", None, corpus, fields=fields)
    assert [result.passed for result in verdict.fields] == [True, False, True]
    assert {finding.field for finding in verdict.findings} == {"定金"}


@pytest.mark.parametrize(
    ("field", "rule"),
    [
        (Field("违约金", "500万元", quote="月租金为人民币12,000元"), "citation"),
        (Field("争议解决", "乙方应在装修前取得消防许可。", quote="乙方应在装修前取得消防许可。"), "fit"),
    ],
)
def test_a_real_quote_from_the_wrong_clause_is_held(corpus, field, rule):
    assert rule in rules(verify("", None, corpus, fields=[field]))


@pytest.mark.parametrize(
    ("confidences", "changes", "doubted"),
    [
        ([0.95, 0.9, 0.4, 0.85, 0.97], {}, ["违约金"]),
        ([0.95] * 5, {"定金": "6万元"}, ["定金"]),
        ([0.95] * 5, {}, []),
        ([0.95, 0.9, 0.4, 0.85, None], {}, []),
    ],
)
def test_a_strange_spread_of_confidences_is_held(corpus, confidences, changes, doubted):
    pairs = zip((FIELDS | changes).items(), confidences, strict=True)
    fields = [Field(name, value, confidence=confidence) for (name, value), confidence in pairs]
    verdict = verify("", None, corpus, fields=fields)
    assert [finding.field for finding in verdict.findings if finding.rule == "spread"] == doubted


def run(*arguments):
    output = io.StringIO()
    try:
        call_command("verify", *map(str, arguments), stdout=output)
    except SystemExit as stop:
        return stop.code, output.getvalue()
    return 0, output.getvalue()


def test_the_command_checks_one_answer_against_a_file(tmp_path, lease):
    (source := tmp_path / "lease.txt").write_bytes(lease.encode("gb18030"))
    assert run("--source", source, "--answer", COPY)[0] == 0
    code, output = run("--source", source, "--answer", "租赁期限为五年。")
    assert code == 1
    assert "三年" in output and "lease.txt 第一条" in output


def test_the_command_prints_a_line_for_each_case(tmp_path, lease, supply):
    cases = [
        {"id": "right", "sources": [supply, lease], "answer": COPY},
        {"id": "wrong", "sources": [supply], "answer": "$5", "question": "What is the deposit?"},
    ]
    (path := tmp_path / "cases.jsonl").write_text("\n".join(map(json.dumps, cases)), encoding="utf-8-sig")
    code, output = run(path)
    right, wrong = map(json.loads, output.splitlines())
    [citation] = right["claims"][0]["citations"]
    assert (code, right["verdict"], wrong["verdict"]) == (1, "pass", "hold")
    assert cases[0]["sources"][citation["source"]][citation["start"] : citation["end"]] == COPY
    assert "the source says" in wrong["findings"][0]["message"]


@pytest.mark.parametrize(
    ("content", "complaint"), [('{"answer": "x"}', "line 1.*sources"), ("\n[", "line 2"), ("", "no cases")]
)
def test_the_command_refuses_a_bad_case_file(tmp_path, content, complaint):
    (path := tmp_path / "cases.jsonl").write_text(content)
    with pytest.raises(CommandError, match=complaint) as refusal:
        run(path)
    assert refusal.value.returncode == 2


@pytest.mark.parametrize(
    "arguments", [[], ["--answer", "x"], ["--source", "missing.pdf", "--answer", "x"], ["missing.jsonl"]]
)
def test_the_command_refuses_what_it_cannot_read(arguments):
    with pytest.raises(CommandError) as refusal:
        run(*arguments)
    assert refusal.value.returncode == 2
