from review.integrations.webhooks.models import Delivery, Endpoint, Event
from review.models import DeskSettings, Task
from tests.support.cast import RIGHT, WRONG
from tests.support.incidents import press, text_of
from tests.support.tampering import assert_audit_passes


def test_a_shadow_run_releases_nothing_opens_no_task_and_is_reported(firm, snapshot):
    DeskSettings.objects.update(spot_check_percent=100)
    Endpoint.objects.create(project=firm.project, url="https://app.example/", events=Event.values, paused=True)
    fields = [{"name": "违约金", "value": "20万元"}]
    runs = [firm.api.verify(snapshot, answer, shadow=True, fields=fields) for answer in (RIGHT, WRONG, WRONG + "\n")]
    assert {(run["status"], run["answer"], run["provisional"], run["fields"][0]["value"]) for run in runs} == {
        ("shadowed", None, None, None)
    }
    assert [run["shadow"]["would_release"] for run in runs] == [True, False, False]
    assert (Task.objects.count(), Delivery.objects.count()) == (0, 0)

    firm.api.verify(snapshot, WRONG, fields=fields)
    real = Task.objects.get(kind="held")
    report = firm.api.get("shadow-report/").json()
    assert [report[name] for name in ("answers", "would_release", "would_hold", "tasks")] == [3, 1, 2, 1]
    assert (report["signatures"], report["levels"]) == (real.signatures_required, {f"L{real.level}": 1})
    assert {"rule": "value", "title": "Wrong value or unit", "answers": 2} in report["rules"]
    assert firm.api.get("shadow-report/", until="2000-01-01").json()["answers"] == 0
    page = text_of(firm, "auditor", "shadow", since="never")
    assert (WRONG in page, "Wrong value or unit" in page, "Go live" in page) == (True, True, False)
    assert_audit_passes()


def test_an_admin_puts_a_key_in_shadow_mode_whatever_its_requests_say(firm, snapshot):
    key = firm.project.keys.get().pk
    assert firm.login("counsel").post(firm.url("shadow-key", key), {"shadow": "on"}).status_code == 403
    assert "Go live" in press(firm, "admin", "shadow-key", key, shadow="on").text
    assert firm.api.verify(snapshot, RIGHT, shadow=False)["status"] == "shadowed"
    press(firm, "admin", "shadow-key", key, shadow="off")
    assert firm.api.verify(snapshot, RIGHT)["status"] == "released"
    assert firm.actions().count("key.shadow_set") == 2
