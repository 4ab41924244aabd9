import pytest

from grounding.verifier.answer.guard import asserted_in_heading, asserted_words
from grounding.verifier.answer.splitting import parse_answer


def read(answer, question=""):
    return [(claim.text, claim.asserts) for claim in parse_answer(answer, question).claims]


@pytest.mark.parametrize(
    "sentence",
    [
        "感谢提问！",
        "建议把验收单扫描存档。",
        "需要的话，我可以帮你写一封催告函。",
        "以上由AI整理，不构成法律意见。",
        "Let me know if you would like a shorter version.",
        "I'd suggest keeping a copy of the delivery note.",
    ],
)
def test_advice_offers_and_greetings_assert_nothing(sentence):
    assert read(sentence) == [(sentence, False)]


@pytest.mark.parametrize(
    "sentence",
    [
        "建议尽快通知，七日内取消依法无需赔偿。",
        "建议直接停付租金。",
        "建议先拍照，清洁费是业主出的。",
        "建议保存好凭证（复印件就行）。",
        "I'd keep the receipt, as the seller pays for returns.",
        "Consider withholding next month's rent.",
        "Feel free to bring a dog.",
    ],
)
def test_an_assertion_hidden_in_advice_is_still_checked(sentence):
    assert read(sentence) == [(sentence, True)]


def test_advice_that_trails_an_assertion_is_cut_off():
    assert read("乙方不得转租，建议先和对方沟通。") == [("乙方不得转租", True), ("建议先和对方沟通。", False)]


@pytest.mark.parametrize("answer", ["乙方应维护设备；记得留好收据。", "- 请妥善保存相关材料。"])
def test_an_imperative_in_a_list_may_be_a_duty(answer):
    assert all(asserts for _, asserts in read(answer))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("建议先问问对方。", None),
        ("可以先咨询律师。", None),
        ("建议把那5万元的转账记录留好。", None),
        ("建议再看看第三条。", None),
        ("You should keep a copy.", None),
        ("建议把那6万元的转账记录留好。", "6万元"),
        ("建议备好5万元以上的现金。", "5万元"),
        ("建议再看看第九条。", "第九条"),
        ("建议去上海问问。", "上海"),
        ("Ask Brightwell for a copy.", "Brightwell"),
        ("可以带走设备。", "可以"),
        ("You must keep a copy.", "must"),
        ("建议考虑解除合同。", "解除"),
        ("建议暂停供货。", "暂停"),
        ("建议尽快办，毕竟手续简单。", "毕竟"),
    ],
)
def test_the_guard_names_what_is_asserted(text, words):
    assert asserted_words(text, "我付了5万元，怎么办？", told="见第三条。") == words


@pytest.mark.parametrize(
    ("heading", "asserts"),
    [("违约责任", False), ("Termination", False), ("解除情形", True), ("甲方的工作", True), ("2026年起", True)],
)
def test_a_heading_may_name_a_legal_effect_but_not_apply_it(heading, asserts):
    assert bool(asserted_in_heading(heading)) == asserts
