import pytest

STORAGE = """仓储合同
第一条 装卸费为每车200元。
第二条 甲方对乙方的客户名单和报价负有保密义务，不得向第三方披露。
第三条 未经乙方书面同意，甲方不得转租库位。
第四条 甲方不得在库区存放酒精。
第五条 甲方不得拆卸摄像头。"""

HIRE = """HIRE AGREEMENT
1. The daily rate is $90.
2. Hirer shall keep the rates confidential.
3. Hirer shall not tow a trailer."""

FEE, RATE = "装卸费为每车200元。", "The daily rate is $90. "


@pytest.mark.parametrize(
    ("text", "assertion", "advice"),
    [
        (STORAGE, FEE, "建议把报价单发到同行群里问问。"),
        (STORAGE, FEE, "建议先把资料存到个人网盘。"),
        (STORAGE, FEE, "建议把空着的库位借给朋友用。"),
        (STORAGE, FEE, "建议把酒精先存放在库区。"),
        (STORAGE, FEE, "记得先用胶带把摄像头粘住。"),
        (HIRE, RATE, "I'd suggest forwarding the rates to other suppliers for a quote."),
        (HIRE, RATE, "You may want to tow a trailer for the extra gear."),
    ],
)
def test_advice_to_do_what_the_documents_forbid_is_held(examined, text, assertion, advice):
    answer = assertion + advice
    [finding] = [each for each in examined(answer, text).findings if each.rule == "exception"]
    assert (answer[finding.start : finding.end].strip(), finding.final) == (advice, True)


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        (STORAGE, f"{FEE}建议把合同发给律师看看。"),
        (STORAGE, f"{FEE}建议整理好客户名单。"),
        (STORAGE, f"{FEE}建议做好保密工作。"),
        (STORAGE, f"{FEE}建议检查一下摄像头。"),
        (STORAGE, f"{FEE}如果想转租，建议先和对方商量。"),
        (HIRE, f"{RATE}Consider sending the agreement to your lawyer."),
        (HIRE, f"{RATE}I suggest asking the owner about a trailer."),
        (STORAGE.split("\n第二条")[0], f"{FEE}建议把报价单发到同行群里问问。"),
    ],
)
def test_other_advice_is_not(held_by, text, answer):
    assert held_by("", answer, text) == set()
