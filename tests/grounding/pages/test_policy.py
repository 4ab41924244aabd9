import re

import pytest

from grounding.policies import current_policy
from grounding.verifier import PRESETS, Policy
from tests.support.cast import RIGHT, WRONG, work

LARGE_SUM = '大额：values.exists(v, v.kind == "money" && v.amount >= 1000000.0)'


def propose(firm, language="en", start="", **changes):
    """Post the form as a browser would: what it shows, with these changes."""
    admin = firm.login("admin")
    admin.cookies["django_language"] = language
    url = f"{firm.url('policy')}?from={start}"
    page = admin.get(url)
    shown = {field.name: field.value() for field in page.context["form"] if field.value() not in (None, False)}
    shown["min_similarity"] = page.context["form"]["min_similarity"].value()
    return admin.post(url, {**shown, "base": page.context["current"].number, **changes})


def save(firm, proposal):
    return firm.login("admin").post(proposal["Location"], follow=True)


@pytest.mark.parametrize("language", ["en", "zh-hans"])
@pytest.mark.parametrize("preset", PRESETS)
def test_a_preset_survives_the_form_unchanged(firm, preset, language):
    save(firm, propose(firm, language, start=preset))
    assert Policy.from_dict(current_policy(firm.project).settings) == PRESETS[preset]


def test_an_admin_sees_what_would_change_and_new_runs_use_the_saved_version(firm, snapshot):
    released = firm.api.verify(snapshot, RIGHT)
    firm.api.verify(snapshot, WRONG)
    proposal = propose(firm, custom_rules=LARGE_SUM)
    work()
    preview = firm.login("admin").get(proposal["Location"]).context
    assert [str(change["run"].pk) for change in preview["changes"]] == [released["id"]]
    assert (preview["trial"].replayed, preview["held"], current_policy(firm.project).number) == (2, 1, 1)

    save(firm, proposal)
    run = firm.api.verify(snapshot, RIGHT)
    assert (run["status"], run["policy_version"]) == ("pending_review", 2)
    assert "大额" in run["findings"][0]["message"]
    assert firm.api.get(f"runs/{released['id']}/").json()["status"] == "released"


@pytest.mark.parametrize(
    ("field", "typed"),
    [
        ("custom_rules", "typo: confidense < 0.9"),
        ("custom_rules", "confidence < 0.9"),
        ("logic", "合同有效 合同无效"),
        ("look_alike_terms", "定金"),
        ("min_confidence", "82"),
    ],
)
def test_a_bad_setting_is_named_and_nothing_is_saved(firm, field, typed):
    assert list(propose(firm, **{field: typed}).context["form"].errors) == [field]
    assert not firm.project.policy_trials.exists()


def test_two_admins_do_not_undo_each_other(firm):
    first, second = propose(firm, min_confidence=0.9), propose(firm, decay=0.9)
    save(firm, first)
    assert "changed in the meantime" in save(firm, second).text
    assert current_policy(firm.project).settings["min_confidence"] == 0.9


def test_going_on_editing_loads_that_draft_and_not_a_later_one(firm):
    mine = propose(firm, min_confidence=0.9, note="更严")
    propose(firm, min_confidence=0.5)
    admin = firm.login("admin")
    form = admin.get(re.search(r'href="([^"]+)">Go on editing', admin.get(mine["Location"]).text)[1]).context["form"]
    assert (form["min_confidence"].value(), form["note"].value()) == (0.9, "更严")


def test_the_preview_lists_each_setting_that_changes(firm):
    rules = firm.login("admin").get(firm.url("policy")).context["form"]["rules"].value()
    proposal = propose(firm, decay=0.5, custom_rules=LARGE_SUM, rules=[rule for rule in rules if rule != "party"])
    assert firm.login("admin").get(proposal["Location"]).context["differences"] == [
        ("Decay per paragraph", ["0.95"], ["0.5"]),
        ("Rules in force", ["Wrong party"], []),
        ("Custom rules", [], [LARGE_SUM.replace("：", ": ")]),
    ]


def test_the_strict_preset_keeps_custom_rules_and_the_defaults_say_that_they_drop_them(firm):
    save(firm, propose(firm, custom_rules=LARGE_SUM))
    save(firm, propose(firm, start="strict"))
    policy = Policy.from_dict(current_policy(firm.project).settings)
    assert (policy.sign_off_high_risk, [rule.name for rule in policy.custom_rules]) == (True, ["大额"])
    differences = firm.login("admin").get(firm.url("policy"), {"from": "default"}).context["differences"]
    assert ("Custom rules", [LARGE_SUM.replace("：", ": ")], []) in differences


def previewed(firm, **changes):
    proposal = propose(firm, **changes)
    work()
    return firm.login("admin").get(proposal["Location"]).context["changes"]


def test_the_preview_leaves_out_runs_that_an_earlier_change_flipped(firm, snapshot):
    firm.api.verify(snapshot, RIGHT)
    save(firm, propose(firm, custom_rules=LARGE_SUM))
    assert previewed(firm, decay=0.9) == []


def test_an_answer_that_fell_with_its_document_is_not_called_wrong(firm, snapshot):
    run = firm.api.verify(snapshot, RIGHT)
    firm.login("admin").post(firm.url("document-standing", firm.project.documents.get().pk), {"action": "withdraw"})
    (change,) = previewed(firm, custom_rules=LARGE_SUM)
    assert (str(change["run"].pk), change["run"].status, change["was_wrong"]) == (run["id"], "withdrawn", False)
