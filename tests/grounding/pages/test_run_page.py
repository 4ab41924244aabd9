import re
from datetime import timedelta

from tests.support.cast import RIGHT, WRONG
from tests.support.incidents import clock, press, reject, text_of


def ending(firm, run_id):
    page = text_of(firm, "auditor", "run", run_id)
    return page, re.search(r'id="ending".*?</div>', page, re.DOTALL)[0]


def test_a_rejected_run_says_who_rejected_it_and_why(firm, snapshot):
    _, said = ending(firm, reject(firm, snapshot, note="Off by 10,000").run_id)
    assert all(words in said for words in ("firm-counsel", "R1", "Figures differ", "Off by 10,000"))


def test_a_withdrawn_run_keeps_its_release_time_and_says_who_withdrew_it_and_why(firm, snapshot):
    with clock() as time:
        run = firm.api.verify(snapshot, RIGHT)
        time.shift(timedelta(days=2))
        place = {"document": firm.project.documents.get().pk, "article": "第一条"}
        press(firm, "counsel", "escape", run["id"], reason_code="R4", stage="rule", note="Another lender", **place)
        page, said = ending(firm, run["id"])
    assert all(words in said for words in ("firm-counsel", "reported as wrong", "Wrong party", "Another lender"))
    released, withdrawn = re.findall(r"<dt>Answer (?:released|withdrawn)</dt><dd>.*? · (\S+)", page)
    assert released < withdrawn


def test_an_answer_is_shown_as_its_reader_sees_it_with_no_codes(firm, snapshot):
    run = firm.api.verify(snapshot, f"- **{RIGHT}**\n- {WRONG}<script>alert(1)</script>")
    page = text_of(firm, "counsel", "run", run["id"])
    assert all(words in page for words in ("<li><strong>", "Proven", "Wrong value or unit", "[1] 第一条"))
    assert not re.search(r"\*\*|<script>alert|\[\d+, \d+\)", page)
