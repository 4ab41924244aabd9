import pytest

from grounding.retrieval.search import RELEVANT
from ingestion.models import Snapshot
from tests.support.statutes import CODE, LABOUR, LIBRARY, PROCEDURE, found, tamper


@pytest.fixture
def library(firm):
    return firm.api.seal(**LIBRARY)


def first(firm, snapshot, query):
    hit = found(firm, snapshot, query)[0]
    return hit["document_name"].removesuffix(".txt"), hit["article"]


def test_questions_find_their_provisions(firm, library):
    expected = {
        "违约金太高可以减少吗？": ("code", "第五百八十五条"),
        "違約金過分高於損失": ("code", "第五百八十五条"),
        "被狗咬了找谁赔？": ("code", "第一千二百四十五条"),
        "侵权责任": ("code", "第一千二百四十五条"),
        "老板拖欠工资怎么办": ("labour", "第五条"),
        "How long can probation last?": ("labour", "第六条"),
        "termination notices": ("supply", "6.1"),
        "ＩＮＶＯＩＣＥＳ": ("supply", "5.1"),
    }
    assert {query: first(firm, library, query) for query in expected} == expected


def test_a_long_name_does_not_drown_the_point_of_a_question(firm):
    clauses = """第一条 乙方负责仓库的日常保洁。
第二条 甲方每年支付服务费八万元。
第三条 争议提交仲裁委员会仲裁。
第四条 乙方不得泄露甲方的商业秘密。
第五条 本合同自双方盖章之日起生效。
第六条 清洁工具由乙方自备。"""
    cities, brands = ("宁波", "合肥", "长沙", "厦门"), ("远帆", "青松", "东岭", "白鹭")
    names = [f"{city}{brand}物流有限公司" for city in cities for brand in brands]
    snapshot = firm.api.seal(**{name: f"{name}保洁合同\n甲方：{name}\n{clauses}" for name in names})
    hits = found(firm, snapshot, "合肥青松物流有限公司的合同，拖把谁来买？")
    assert ("合肥青松物流有限公司.txt", "第六条") in [(hit["document_name"], hit["article"]) for hit in hits]


def test_a_simplified_query_finds_traditional_text_and_returns_it_as_written(firm):
    snapshot = firm.api.seal(lease="租賃契約\n第一條 承租人應當按時繳納租金。\n第二條 爭議提交仲裁。")
    assert found(firm, snapshot, "缴纳")[0]["text"] == "第一條 承租人應當按時繳納租金。"


def test_a_cited_article_comes_first(firm, library):
    expected = {
        "民法典第584条": ("code", "第五百八十四条"),
        "《民法典》第五百八十四条": ("code", "第五百八十四条"),
        "《中華人民共和國民法典》第五百八十四條": ("code", "第五百八十四条"),
        "民法典 第 ５８４ 条": ("code", "第五百八十四条"),
        "民法典584条": ("code", "第五百八十四条"),
        "民法典584": ("code", "第五百八十四条"),
        "第584条": ("code", "第五百八十四条"),
        "我想知道民法典第584条第二款是什么意思": ("code", "第五百八十四条"),
        "民法典第585条之一": ("code", "第五百八十五条之一"),
        "民法典第五条": ("code", "第五条"),
        "根据劳动合同法第5条": ("labour", "第五条"),
        "民诉法第5条": ("procedure", "第五条"),
        "民法典担保制度解释第5条": ("guidance", "第五条"),
        "Section 5.1 of the Supply Agreement": ("supply", "5.1"),
        "What does clause 5.1 of the Licence Agreement say?": ("licence", "5.1"),
        "supply agreement § 5.2": ("supply", "5.2"),
        "6.1": ("supply", "6.1"),
    }
    assert {query: first(firm, library, query) for query in expected} == expected
    assert {found(firm, library, query)[0]["relevance"] for query in expected} == {1}


def test_several_cited_articles_come_in_the_order_cited(firm, library):
    hits = found(firm, library, "民法典第585条和第5条，以及劳动合同法第6条")
    assert [(hit["document_name"], hit["article"]) for hit in hits if hit["relevance"] == 1] == [
        ("code.txt", "第五百八十五条"),
        ("code.txt", "第五条"),
        ("labour.txt", "第六条"),
    ]


def test_an_article_that_is_not_there_is_not_taken_for_another(firm, library):
    absent = ["刑法第584条", "《公司法》第五条", "劳动法第5条", "合同法第5条", "民法第5条", "民法典第9999条"]
    for query in [*absent, "Section 5.1 of the Lease Agreement"]:
        assert max(hit["relevance"] for hit in found(firm, library, query)) < 1, query


def test_each_law_of_a_compilation_keeps_its_own_name(firm):
    snapshot = firm.api.seal(laws=LABOUR + "\n" + PROCEDURE)
    for law, words in (("劳动合同法", "劳动报酬"), ("民事诉讼法", "管辖")):
        hit = found(firm, snapshot, f"{law}第5条")[0]
        assert (hit["title"], words in hit["text"], hit["relevance"]) == (law, True, 1)


def test_hits_are_whole_provisions_at_their_offsets_and_never_the_contents(firm):
    text = CODE.replace("\n前款", "\n\n　　前款").replace("当事人一方", "𠮷当事人一方")
    snapshot = firm.api.seal(code=text)
    hits = found(firm, snapshot, "目录 第一章 合同 侵权责任", limit=100)
    sealed = firm.api.get(f"snapshots/{snapshot}/documents/{hits[0]['document']}/").json()["text"]
    assert all(hit["text"] == sealed[hit["start"] : hit["end"]] for hit in hits)
    assert [hit["score"] for hit in hits] == sorted((hit["score"] for hit in hits), reverse=True)
    assert len(hits) == len({hit["article"] for hit in hits if hit["article"]}) == 5
    [damages] = [hit for hit in hits if hit["article"] == "第五百八十四条"]
    assert damages["text"].endswith("获得的利益。")
    assert damages["path"] == ["第一章 合同", "第五百八十四条"]


def test_a_long_provision_is_one_hit_narrowed_to_its_best_part(firm):
    filler = "乙方应当妥善保管仓库内的货物，并且每日清点数量。\n" * 50
    snapshot = firm.api.seal(
        store=f"仓储合同\n第一条 {filler}火灾保险由甲方投保。\n{filler}第二条 本合同自签字时生效。"
    )
    hits = found(firm, snapshot, "火灾保险")
    assert [hit["article"] for hit in hits] == ["第一条", "第二条"]
    assert "火灾保险" in hits[0]["text"]
    assert len(hits[0]["text"]) < 900


def test_relevance_tells_evidence_from_none(firm, library):
    for query in ("违约金可以减少吗？", "试用期最长多久？", "When must invoices be paid?", "定金"):
        assert found(firm, library, query)[0]["relevance"] >= RELEVANT, query
    for query in ("红烧肉怎么做？", "火星上有生命吗？", "How do I bake bread?"):
        assert max(hit["relevance"] for hit in found(firm, library, query)) < RELEVANT, query


def test_a_filter_is_not_starved_by_better_matches_outside_it(firm):
    crowd = "违约金办法\n" + "".join(f"第{number}条 违约金过高的，可以请求减少。\n" for number in range(1, 400))
    snapshot = firm.api.seal(crowd=crowd, labour=LABOUR, procedure=PROCEDURE)
    wanted = [str(pk) for pk in firm.project.documents.exclude(name="crowd.txt").values_list("pk", flat=True)]
    for documents in (wanted, ",".join(wanted)):
        hits = found(firm, snapshot, "违约金过高", documents=documents)
        assert sorted(hit["document_name"] for hit in hits) == ["labour.txt", "labour.txt", "procedure.txt"]
    assert len(found(firm, snapshot, "违约金过高", limit=100)) == 100


def test_a_large_scope_takes_short_cuts_and_finds_the_same(firm, stranger, library, monkeypatch):
    queries = ["违约金太高可以减少吗？", "How long can probation last?", "民诉法第5条", "定"]
    expected = [first(firm, library, query) for query in queries]
    stranger.api.seal(**LIBRARY)
    monkeypatch.setattr("grounding.retrieval.scope.LARGE_SCOPE", 1)
    monkeypatch.setattr("ingestion.index.postings.COMMON_ENTRIES", 3)
    assert [first(firm, library, query) for query in queries] == expected


def test_documents_outside_a_snapshot_change_nothing_in_it(firm, stranger):
    snapshot = firm.api.seal(labour=LABOUR)
    before = found(firm, snapshot, "违约金 第五条")
    firm.api.seal(code=CODE)
    stranger.api.seal(code=CODE)
    assert found(firm, snapshot, "违约金 第五条") == before
    assert stranger.api.get(f"snapshots/{snapshot}/search/", q="报酬").status_code == 404


def test_bad_requests_are_refused_with_their_cause(firm, snapshot):
    elsewhere = firm.api.upload("code.txt", CODE).json()["id"]
    for query, code in [
        ({}, "invalid"),
        ({"q": " "}, "invalid"),
        ({"q": "借\x00款"}, "invalid"),
        ({"q": "借" * 2001}, "invalid"),
        ({"q": "借款", "limit": 0}, "invalid"),
        ({"q": "借款", "limit": 101}, "invalid"),
        ({"q": "借款", "documents": ""}, "invalid"),
        ({"q": "借款", "document": elsewhere}, "invalid"),
        ({"q": "借款", "documents": elsewhere}, "document_not_found"),
    ]:
        assert firm.api.get(f"snapshots/{snapshot}/search/", **query).json()["code"] == code, query
    assert firm.api.get("snapshots/latest/search/", q="借款").json()["code"] == "latest_refused"
    building = firm.api.post("snapshots/", {"documents": [elsewhere]}).json()["id"]
    assert firm.api.get(f"snapshots/{building}/search/", q="借款").json()["code"] == "snapshot_not_sealed"


def test_odd_queries_are_only_text(firm, snapshot):
    for query in ("'; --", "%_\\", "？", "吗", "§", "第条", "第1.条", "section of", "😀", "《》第一条", "借款" * 1000):
        assert len(found(firm, snapshot, query, limit=3)) == 3, query


@pytest.mark.parametrize(
    "change",
    [
        "UPDATE ingestion_storedchunk SET text = replace(text, '500', '900')",
        "UPDATE ingestion_storedchunk SET start = start + 1",
        "DELETE FROM ingestion_storedchunk WHERE text LIKE '%500%'",
    ],
)
def test_tampered_text_is_not_served_and_quarantines_the_snapshot(firm, snapshot, change):
    tamper(change)
    response = firm.api.get(f"snapshots/{snapshot}/search/", q="借款金额")
    assert (response.status_code, response.json()["code"]) == (409, "damaged")
    assert Snapshot.objects.get(pk=snapshot).status == "quarantined"


def test_a_model_that_cannot_load_is_named(firm, snapshot, monkeypatch, tmp_path):
    monkeypatch.setenv("HCP_EMBEDDING_MODEL", str(tmp_path / "missing"))
    response = firm.api.get(f"snapshots/{snapshot}/search/", q="借款")
    assert response.status_code == 503
    assert "missing" in response.json()["detail"]


def test_a_reranker_orders_all_but_cited_articles(firm, library, monkeypatch):
    query = "When does the buyer have to pay?"
    plain = {hit["start"]: hit["score"] for hit in found(firm, library, query)}
    monkeypatch.setenv("HCP_RERANKER_MODEL", "cross-encoder/ms-marco-MiniLM-L6-v2")
    hits = found(firm, library, query, limit=3)
    assert (len(hits), hits[0]["document_name"], hits[0]["article"]) == (3, "supply.txt", "5.1")
    assert hits[0]["score"] != plain[hits[0]["start"]]
    assert first(firm, library, f"Section 6.1: {query}") == ("supply", "6.1")
