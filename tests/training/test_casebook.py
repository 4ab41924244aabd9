import json
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from training.casebook import as_json_line, is_held_out, load_cases, unmark

FILE = """=== lease
租赁合同
第一条 月租金三千元。
---
+ paraphrase | | 每月租金\\n三千元。
- amount | 租金多少？ | ⟦五千⟧元 | 每月。
"""


def test_a_file_gives_its_cases(tmp_path):
    (tmp_path / "a.txt").write_text(FILE, encoding="utf-8")

    right, wrong = load_cases(tmp_path)

    assert (right.source, right.answer, right.supported) == (
        "租赁合同\n第一条 月租金三千元。",
        "每月租金\n三千元。",
        True,
    )
    assert json.loads(as_json_line(wrong)) == {
        "id": "lease-2",
        "group": "lease",
        "sources": [right.source],
        "question": "租金多少？",
        "answer": "五千元 | 每月。",
        "label": "unsupported",
        "kind": "amount",
        "wrong": "五千",
    }


def test_a_bad_line_is_named(tmp_path):
    (tmp_path / "a.txt").write_text(FILE + "+ paraphrase | no answer", encoding="utf-8")

    with pytest.raises(ValueError, match=r"a\.txt: .*no answer"):
        load_cases(tmp_path)


@settings(derandomize=True)
@given(st.lists(st.tuples(st.text("ab 甲"), st.text("cd乙"))))
def test_spans_point_at_the_marked_words(pieces):
    answer, spans = unmark("".join(f"{plain}⟦{marked}⟧" for plain, marked in pieces))

    assert [answer[start:end] for start, end in spans] == [marked for _, marked in pieces]


def test_the_committed_cases_are_well_formed():
    cases = load_cases()

    assert len(cases) > 3000
    assert [name for name, count in Counter(case.id for case in cases).items() if count > 1] == []
    assert [case.id for case in cases if {"⟦", "⟧"} & set(case.answer) or (case.supported and case.wrong)] == []
    assert 0.1 < sum(is_held_out(case.document) for case in cases) / len(cases) < 0.3
