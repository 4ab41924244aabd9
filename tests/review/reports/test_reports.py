import csv
import io
from datetime import date, timedelta
from itertools import pairwise

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from review.reports.periods import DAY, Period
from tests.support.cast import RIGHT
from tests.support.incidents import press, reject, set_policy, sign, text_of


def shown(firm, *section, **query):
    return firm.login("auditor").get(firm.url("reports", *section), query).context


def rows(firm, name, *section, **query):
    table = next(table for table, _chart in shown(firm, *section, **query)["tables"] if table.name == name)
    return {row[0].text: [cell.text for cell in row[1:]] for row in table.rows}


def test_the_headlines_add_up_the_period(firm, march):
    headlines = {each.label: (each.figure.text, each.remark) for each in shown(firm, **march)["headlines"]}
    assert headlines == {
        "Hold rate": ("24.0%", "of 50 runs"),
        "Escape rate": ("10.0%", "1.8% to 40.4%, from 10 spot checks"),
        "Reported escapes": ("0", "Released, then reported as wrong"),
        "Median review time": ("30 min", "Missed deadlines: 1"),
        "Incidents": ("5", "Still open: 4"),
        "Loss": ("1,700.00", "Incidents with a loss: 3"),
    }


def test_days_end_at_the_installations_midnight(firm, march):
    rates = rows(firm, "hold-rate", **march)
    assert (rates["2025-03-03"], rates["2025-03-04"]) == (["10", "0", "0.0%"], ["40", "12", "30.0%"])
    assert rates["2025-03-05"] == ["0", "0", "—"]


def test_times_are_given_by_level_and_by_stage(firm, march):
    assert rows(firm, "review-time", **march)["L2"] == ["11", "30 min", "1.5 h", "1"]
    assert rows(firm, "closure-time", **march)["Generation"] == ["1", "6.0 h", "6.0 h", "3"]


def test_each_rule_shows_the_change_that_would_avoid_its_wrong_holds_and_its_price(firm, march):
    by_rule = rows(firm, "wrong-holds", "rules", **march)
    assert by_rule["Confidence too low"] == ["6", "4", "66.7%", "Lower the threshold to 0.57", "3", "1"]
    assert by_rule["Wrong party"] == ["5", "1", "20.0%", "Keep the rule on. If it were off:", "1", "4"]
    assert by_rule["Wrong value or unit"] == ["1", "1", "100.0%", "—", "—", "—"]
    assert rows(firm, "thresholds", "rules", **march) == {"0.78": ["2", "0"], "0.57": ["3", "1"]}


def test_the_heat_map_and_clusters_cover_one_week(firm, march):
    week = {"first": "2025-03-06"}
    assert rows(firm, "heat-article", "patterns", **week) == {
        "第五条": ["0", "3"],
        "第六条": ["0", "1"],
        "Not given": ["1", "0"],
    }
    assert rows(firm, "heat-document-type", "patterns", **week)["借款合同"] == ["0", "4"]
    assert rows(firm, "clusters", "patterns", **week) == {
        "“甲方” read as “乙方”, mostly in 第五条": ["R4 Wrong party", "4"]
    }
    assert rows(firm, "clusters", "patterns", first="2025-03-10") == {}


def test_real_rejections_cluster_whatever_their_figures(firm, snapshot):
    for figure in (600, 700):
        reject(firm, snapshot, f"甲方向乙方提供借款人民币{figure}万元。")
    (cluster,) = rows(firm, "clusters", "patterns")
    assert cluster.startswith("Another figure in “") and cluster.endswith("N万元”, all in 第一条")


def test_every_count_leads_to_exactly_that_many_cases(firm, march):
    client = firm.login("auditor")
    tables = client.get(firm.url("report-month", 2025, 3)).context["tables"]
    counts = [cell for table, _ in tables for row in table.rows for cell in row if cell.url and cell.text.isdigit()]
    assert len(counts) > 30
    for cell in counts:
        assert client.get(cell.url).context["page"].paginator.count == cell.value, cell.url


def test_exports_keep_users_text_as_text_and_figures_as_numbers(firm, march):
    def export(extension):
        return firm.login("auditor").get(firm.url("report-export", "patterns", "heat-field", extension), march).content

    sheet = openpyxl.load_workbook(io.BytesIO(export("xlsx"))).active
    assert [(cell.value, cell.data_type) for cell in sheet[2]] == [("=1+1", "s"), (0, "n"), (4, "n")]
    assert list(csv.reader(io.StringIO(export("csv").decode("utf-8-sig"))))[1] == ["'=1+1", "0", "4"]

    times = firm.login("auditor").get(firm.url("report-export", "overview", "review-time", "xlsx"), march).content
    header, _l1, l2, l3, _l4 = openpyxl.load_workbook(io.BytesIO(times)).active.values
    assert (header[2], l2, l3[2] or None) == ("Median time (hours)", ("L2", 11, 0.5, 1.5, 1), None)


def test_another_projects_figures_are_its_own(stranger, march):
    assert [each.figure.value or 0 for each in shown(stranger, **march)["headlines"]] == [0] * 6


@pytest.mark.parametrize(
    "query", [{"first": "2000-01-01", "last": "2199-12-31"}, {"first": "2025-04-01", "last": "2025-03-01"}]
)
def test_any_period_opens(firm, march, query):
    assert "24.0%" in text_of(firm, "auditor", "reports", **query)


@settings(derandomize=True)
@given(st.dates(date(2000, 1, 1), date(2100, 1, 1)), st.integers(0, 3000))
def test_a_periods_parts_cover_it_exactly_in_few_bars(first, days):
    parts = Period(first, first + timedelta(days=days)).parts()
    assert (parts[0].first, parts[-1].last) == (first, first + timedelta(days=days))
    assert all(earlier.first <= earlier.last == later.first - DAY for earlier, later in pairwise(parts))
    assert len(parts) <= 45


def test_a_confirmed_answer_that_is_withdrawn_later_was_rightly_held(firm, snapshot):
    set_policy(firm, custom_rules=[{"name": "loans", "hold_if": "answer.contains('500')"}])
    run = sign(firm, firm.api.verify(snapshot, RIGHT))

    def figures():
        (row,) = rows(firm, "wrong-holds", "rules").values()
        return row[1], row[3]

    assert figures() == ("1", "Switch the rule off")
    incident = firm.api.post("incidents/", {"run": run["id"], "reason_code": "R1"}).json()
    assert figures() == ("0", "—")
    assert {each.label: each.figure.text for each in shown(firm)["headlines"]}["Reported escapes"] == "1"
    press(firm, "partner", "incident-dismiss", incident["id"], reason="原答案无误")
    assert figures()[0] == "1"
