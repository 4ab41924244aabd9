import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.bilingual import Bilingual
from grounding.runs.drafts import Draft
from grounding.verifier.verdict import ClaimResult, Finding, Verdict
from review.decisions import rulings
from review.decisions.assessment import assess
from review.decisions.rewriting import rewritten
from review.decisions.wording import bears_on, substance
from review.decisions.work import fresh_work
from review.pages.cards import cards_of


def work_of(marked):
    """Braces mark the claims."""
    answer = re.sub("[{}]", "", marked)
    spans = [(found.start() - 2 * n, found.end() - 2 * n - 2) for n, found in enumerate(re.finditer("{[^}]*}", marked))]
    claims = tuple(ClaimResult(start, end, 0.5, 1.0, ()) for start, end in spans)
    return fresh_work(Draft(answer), Verdict(False, 0.5, "low", claims, ()))


def claims_of(work):
    return [index for index, part in enumerate(work.parts) if part.kind == "claim"]


@pytest.mark.parametrize(
    ("marked", "left"),
    [
        ("{甲付款。}{乙交货。}", "乙交货。"),
        ("1. {甲付款。}\n2. {乙交货。}", "1. 乙交货。"),
        ("9. {甲付款。}\n10. {乙交货。}\n   1. {送到。}\n\n1. {另议。}", "9. 乙交货。\n   1. 送到。\n\n1. 另议。"),
        ("{- **甲**付款。\n}{- 乙交货。}", "- 乙交货。"),
        ("{- 甲付款。}{乙交货。}", "- 乙交货。"),
        ("{## 义务\n\n**付款**\n- 甲付款。}\n- {乙交货。}", "## 义务\n\n**付款**\n- 乙交货。"),
        ("{**可以解除。**\n\n1. 甲付款。}\n2. {乙交货。}", "2. 乙交货。"),
        ("{## Yes\n\nA pays.}\n{B delivers.}", "B delivers."),
        ("**{甲付款。}{乙交货。}**", "**乙交货。**"),
        ("|项|值|\n|-|-|\n|{租金|5元}|\n|{押金|9元}|", "|项|值|\n|-|-|\n|押金|9元|"),
    ],
)
def test_striking_a_claim_leaves_sound_markup_and_can_be_undone(marked, left):
    work = work_of(marked)
    first = claims_of(work)[0]
    struck = rulings.strike(work, first)
    assert struck.answer == rulings.strike(struck, first).answer == left
    assert [index for index, part in enumerate(struck.parts) if part.is_changed] == [first]
    assert rulings.undo(struck, first) == work


@pytest.mark.parametrize(
    ("answer", "texts"),
    [
        ("乙方应当交货。", ["", "乙方应当交货。"]),
        ("乙方应当在5日内付款。\n乙方应当交货。", ["乙方应当在5日内付款。", "乙方应当交货。"]),
        ("但乙方不必付款。\n乙方应当交货！", ["但乙方不必付款。", "乙方应当交货！"]),
        ("乙方应当付款。\n另有约定。\n乙方应当交货。", ["乙方应当付款。", "乙方应当交货。"]),
    ],
)
def test_an_edit_of_the_whole_text_falls_on_the_claims_that_it_touches(answer, texts):
    work = work_of("{乙方应当付款。}\n{乙方应当交货。}")
    work = rewritten(rulings.accept(work, claims_of(work)[1]), answer)
    assert [work.parts[index].text for index in claims_of(work)] == texts
    assert (work.parts[claims_of(work)[1]].ruling == "accepted") == (texts[1] == "乙方应当交货。")


PIECES = st.lists(
    st.sampled_from(["甲方应当付款。", "乙方应当交货。", "是。", "\n", "- ", "**", "𠮷", " "]), max_size=8
)


@settings(derandomize=True, max_examples=300)
@given(PIECES, PIECES, PIECES)
def test_the_parts_always_add_up_to_the_text(pieces, second, third):
    work = work_of("".join(f"{{{piece}}}" if piece.endswith("。") else piece for piece in pieces))
    assert work.answer == "".join(pieces)
    for text in ("".join(second), "".join(third), "".join(pieces)):
        work = rewritten(work, text)
        assert work.answer == text
    assert not any(part.is_changed for part in work.parts)


@pytest.mark.parametrize(
    ("old", "new", "differs"),
    [
        ("乙方应在30日内付款。", "乙方应当在三十日内把款项付清。", False),
        ("乙方应在30日内付款。", "乙方应在60日内付款。", True),
        ("甲方向乙方付款。", "乙方向甲方付款。", True),
        ("The Tenant may sublet.", "The Tenant may not sublet.", True),
    ],
)
def test_a_change_of_value_party_or_effect_is_told_from_a_rewording(old, new, differs):
    assert (substance(old) != substance(new)) == differs


@pytest.mark.parametrize(("rule", "marked"), [("confidence", "乙交货。"), ("custom", "")])
def test_a_finding_that_starts_in_a_lead_in_is_on_the_claim_that_it_ends_in(rule, marked):
    work = work_of("{义务：\n- 甲付款。}\n- {乙交货。}")
    claims = (ClaimResult(0, 10, 1.0, 1.0, (), status="proven"), ClaimResult(13, 17, 0.5, 1.0, ()))
    verdict = Verdict(False, 0.5, "low", claims, (Finding(rule, Bilingual("存疑", "In doubt"), 0, 17, "low"),))
    assert [each.part.text for each in assess(work, verdict, verdict, {}, {}) if each.findings] == [marked]


def assessed(marked, *findings):
    """Each finding is a rule, the words that it marks and their replacement. Gives the parts that have findings."""
    work = work_of(marked)
    answer, message = work.answer, Bilingual("存疑", "In doubt")
    found = tuple(
        Finding(rule, message, answer.index(words), answer.index(words) + len(words), "high", replacement=replacement)
        for rule, words, replacement in findings
    )
    verdict = Verdict(False, 0.5, "high", (ClaimResult(0, len(answer), 0.5, 1.0, ()),), found)
    return [each for each in assess(work, verdict, verdict, {}, {}) if each.findings]


def test_a_rewording_does_not_bring_its_lead_in_along():
    work = work_of("{义务：\n- 甲付9元。}")
    claim = ClaimResult(0, len(work.answer), 0.5, 1.0, (), suggestion="义务：\n- 甲付8元。")
    verdict = Verdict(False, 0.5, "high", (claim,), (Finding("judge", Bilingual("存疑", "In doubt"), 6, 11, "high"),))
    assert [each.suggestion for each in assess(work, verdict, verdict, {}, {}) if each.findings] == ["甲付8元。"]


def test_a_doubt_of_a_lead_in_is_shown_once_and_settles_the_claims_under_it():
    work = work_of("{义务：\n- 甲付款。}\n- {乙交货。}\n{丙担保。}")
    claims = (ClaimResult(0, 10, 0.5, 1.0, ()), ClaimResult(13, 17, 0.5, 1.0, ()))
    claims += (ClaimResult(18, 22, 1.0, 1.0, (), status="proven"),)
    findings = tuple(Finding("name", Bilingual(words, words), 0, 2, "high") for words in ("付款", "交货"))
    verdict = Verdict(False, 0.5, "high", claims, findings)

    def cards(work):
        return cards_of(assess(work, verdict, verdict, {}, {}), verdict, verdict, {}, is_signed=False)

    assert [(len(card.findings), card.state) for card in cards(work)[::2]] == [(1, "doubted"), (0, "doubted")]
    assert cards(rulings.accept(work, cards(work)[0].assessment.index))[2].state == "accepted"


def test_a_wrong_word_in_a_lead_in_is_mended_there():
    [lead_in] = assessed("{须附以下三项：\n- 检验报告}", ("value", "三项", "四项"))
    assert lead_in.suggestion == "须附以下四项：\n"


@pytest.mark.parametrize(
    ("rule", "suggestion"), [("calculation", None), ("other_matter", None), ("condition", "违约金为92万元。")]
)
def test_the_sources_value_is_not_offered_for_words_that_would_still_be_wrong(rule, suggestion):
    [claim] = assessed("{违约金为14万元。}", ("value", "14万元", "92万元"), (rule, "违约金为14万元", None))
    assert claim.suggestion == suggestion


@pytest.mark.parametrize(("rule", "risk"), [("value", "high"), ("amended", "high"), ("disagreement", "medium")])
def test_two_signers_are_for_a_doubt_of_what_is_said_and_not_of_where(rule, risk):
    assert [each.risk for each in assessed("{租金为8万元。}", (rule, "8万元", None))] == [risk]


def test_a_clause_bears_on_its_paraphrase_and_not_on_a_greeting():
    clause = "任何一方提前三十日书面通知对方的，可以解除本合同。"
    assert bears_on(clause, "想解除合同，要提前书面通知。") and not bears_on(clause, "您好，很高兴为您解答。")
