import pytest
from playwright.sync_api import expect

from grounding.generation.library import load_template, shipped_templates
from grounding.generation.pages.template_forms import initial_of
from tests.support.browser import serious_violations
from tests.support.cast import LOAN, RIGHT
from tests.support.llm import error


def posted(name, after=1, **changes):
    """What the editor sends for a shipped template, with some inputs changed."""
    template = shipped_templates()[name]
    data = {"title_zh": template.title.zh, "title_en": template.title.en, "after": after}
    data |= {"form-TOTAL_FORMS": len(template.fields), "form-INITIAL_FORMS": len(template.fields)}
    for index, spec in enumerate(template.fields):
        data |= {f"form-{index}-{key}": value for key, value in (initial_of(spec) | {"ORDER": index}).items()}
    return data | changes


@pytest.mark.parametrize("name", shipped_templates())
def test_a_shipped_template_passes_the_editor_unchanged_as_a_new_version(firm, name):
    assert firm.login("admin").post(firm.url("template", name), posted(name)).status_code == 302
    saved = load_template(firm.project, name)
    assert (saved.number, saved.detail) == (2, shipped_templates()[name])
    assert "template.saved" in firm.actions()


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"form-1-name": "lender"}, "Two fields have the same name"),
        ({"form-1-name": "a[1]"}, "Use small letters"),
        ({"form-1-kind": "check"}, "in at least one language"),
        ({"form-14-formula": "principal + term"}, "A formula cannot be computed"),
        ({"form-5-DELETE": "on"}, "A formula cannot be computed"),
        ({"after": 7}, "Someone has saved a newer version"),
    ],
)
def test_a_faulty_template_is_not_saved_and_keeps_what_was_typed(firm, changes, message):
    page = firm.login("admin").post(firm.url("template", "loan"), posted("loan", note="typed here", **changes))
    assert message in page.content.decode() and "typed here" in page.content.decode()
    assert load_template(firm.project, "loan").number == 1


def test_only_lawyers_and_admins_edit_templates_and_auditors_start_nothing(firm, stranger, snapshot):
    assert firm.login("assistant").get(firm.url("template", "loan")).status_code == 403
    assert firm.login("counsel").post(firm.url("template", "loan"), posted("loan")).status_code == 302
    assert stranger.login("admin").get(firm.url("template", "loan")).status_code == 404
    for page in ("ask", "extractions"):
        assert firm.login("auditor").post(firm.url(page), {"snapshot": snapshot}).status_code == 403


def test_a_question_is_previewed_asked_and_retried_in_the_browser(llm, firm, snapshot, page_for):
    llm.reply = lambda ask: error(503, "Busy")
    page = page_for("counsel")
    page.goto(firm.url("ask"))
    page.get_by_label("Question").fill("借款金额是多少？")
    page.get_by_role("button", name="Preview the prompt").click()
    expect(page.get_by_text(f"] {RIGHT}")).to_be_visible()
    assert (llm.hits, serious_violations(page)) == (0, [])
    page.get_by_role("button", name="Get an answer").click()
    expect(page.get_by_text("The LLM server was overloaded")).to_be_visible()
    llm.answers(RIGHT, "500万元")
    page.get_by_role("button", name="Retry this run").click()
    expect(page.locator("#result .badge.released")).to_be_visible()
    page.get_by_text("Prompt 1").click()
    expect(page.get_by_text("Raw output, sample 3")).to_be_visible()


def test_a_new_template_is_run_over_a_snapshot_compared_and_downloaded(llm, firm, page_for):
    firm.api.seal(a=LOAN, b=LOAN.replace("20万元", "35万元"))
    llm.reply = lambda ask: ask.fill(penalty=ask.quoting("20万元", "35万元"), term="十二个月")
    page = page_for("admin")
    page.goto(firm.url("template-new"))
    page.get_by_label("Short name").fill("damages")
    page.get_by_label("Title in English").fill("Damages")
    for index, (name, kind, label) in enumerate([("penalty", "money", "违约金"), ("term", "period", "借款期限")]):
        if index:
            page.get_by_role("button", name="Add another field").click()
        page.locator(f"#id_form-{index}-name").fill(name)
        page.locator(f"#id_form-{index}-kind").select_option(kind)
        page.locator(f"#id_form-{index}-label_zh").fill(label)
    assert serious_violations(page) == []
    page.get_by_role("button", name="Save as a new version").click()
    page.get_by_role("link", name="Use it").click()
    page.get_by_role("button", name="Start extracting").click()
    expect(page.get_by_text("Released 2", exact=True)).to_be_visible()
    assert serious_violations(page) == []
    with page.expect_download() as download:
        page.get_by_role("link", name="Download CSV").click()
    assert "350000 CNY" in download.value.path().read_text(encoding="utf-8")
    page.get_by_role("link", name="Compare two documents").click()
    expect(page.get_by_role("row", name="违约金")).to_contain_text("Different")
    expect(page.get_by_role("row", name="借款期限")).to_contain_text("The same")
