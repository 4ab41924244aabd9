import json
from io import StringIO

import pytest
from django.core.management import call_command

from grounding.runs import corpus
from grounding.verifier.thresholds import FEW_MATTERS
from ingestion.models import Document

BRANDS = [first + second for first in "珩骁琨翊" for second in "泓崧珀岱棠沣澍昶楠烨漪"]
TEXTS = {
    f"合同{at}": f"保洁服务合同\n甲方：南京{brand}贸易有限公司\n乙方：南京栈桥物业有限公司\n"
    f"第一条 月服务费为{at + 11},300元。"
    for at, brand in enumerate(BRANDS)
}
TEXTS["补充协议"] = "补充协议\n甲方：南京珩崧贸易有限公司\n乙方：南京栈桥物业有限公司\n一、月服务费调整为9,800元。"
CASES = [
    ("珩泓的月服务费是多少？", "月服务费为11,300元。", set()),
    ("珩泓的月服务费是多少？", "月服务费为13,300元。", {"value"}),
    ("珩崧的月服务费是多少？", "月服务费为12,300元。", {"amended"}),
    ("珩崧的月服务费是多少？", "月服务费为9,800元。", set()),
    ("月服务费是多少？", "月服务费为15,300元。", {"disagreement"}),
]


def test_the_api_and_the_command_find_one_contract_among_many_alike(firm, tmp_path, monkeypatch):
    assert len(BRANDS) > FEW_MATTERS
    snapshot = firm.api.seal(**TEXTS)
    loaded, load_reading = [], corpus.load_reading
    monkeypatch.setattr(corpus, "load_reading", lambda pk: loaded.append(pk) or load_reading(pk))
    runs = [firm.api.verify(snapshot, answer, question=question) for question, answer, _ in CASES[:4]]
    assert len(loaded) == 3
    runs += [firm.api.verify(snapshot, answer, question=question) for question, answer, _ in CASES[4:]]
    through_the_api = [{finding["rule"] for finding in run["findings"]} for run in runs]
    assert [
        rules <= found and bool(rules) == bool(found) for (*_, rules), found in zip(CASES, through_the_api, strict=True)
    ] == [True] * len(CASES)

    (tmp_path / "library").mkdir()
    for name, text in TEXTS.items():
        (tmp_path / "library" / f"{name}.txt").write_text(text)
    lines = [{"files": ["library"], "question": question, "answer": answer} for question, answer, _ in CASES]
    (tmp_path / "cases.jsonl").write_text("\n".join(map(json.dumps, lines)))
    with pytest.raises(SystemExit):
        call_command("verify", tmp_path / "cases.jsonl", stdout=(output := StringIO()))
    records = map(json.loads, output.getvalue().splitlines())
    assert [{finding["rule"] for finding in record["findings"]} for record in records] == through_the_api


def test_an_amendment_applies_though_only_its_contract_is_in_scope(firm):
    snapshot = firm.api.seal(**{name: TEXTS[name] for name in ("合同0", "合同1", "补充协议")})
    scope = [str(Document.objects.get(name="合同1.txt").pk)]
    old, new = (firm.api.verify(snapshot, f"月服务费为{fee}元。", documents=scope) for fee in ("12,300", "9,800"))
    assert "amended" in {finding["rule"] for finding in old["findings"]}
    assert new["status"] == "released"


def test_a_decision_in_the_snapshot_amends_its_statute(firm):
    snapshot = firm.api.seal(
        索道法="索道法\n（2011年3月2日通过）\n第一条 索道应当每年检验一次。\n第二条 索道停运的，应当提前三十日公告。",
        决定="关于修改《索道法》的决定\n（2016年4月8日通过）\n一、将第二条中的“三十日”修改为“六十日”。",
    )
    old, new = (
        firm.api.verify(snapshot, f"根据《索道法》第二条，索道停运的，应当提前{days}日公告。")
        for days in ("三十", "六十")
    )
    assert "amended" in {finding["rule"] for finding in old["findings"]}
    assert new["status"] == "released"
    assert [each["role"] for each in new["provisions"]] == ["evidence", "amendment"]
