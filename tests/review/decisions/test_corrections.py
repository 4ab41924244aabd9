import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from review.decisions.corrections import apply_edits
from review.decisions.wording import changes


@pytest.mark.parametrize(
    ("original", "current", "edits", "result"),
    [
        ("借款500元。", "借款500元。", [(2, 6, "500万元")], "借款500万元。"),
        ("借款500元。", "𠮷方借款500元。", [(2, 6, "500万元")], "𠮷方借款500万元。"),
        ("借款500元。", "借款500万元。", [(2, 6, "500万元")], "借款500万元。"),
        ("借款500元。", "借款600元。", [(2, 6, "500万元")], "借款600元。"),
        ("付5元，罚5元。", "付5元，罚5元。", [(5, 7, "9元")], "付5元，罚9元。"),
        ("甲方付给乙方。", "甲方付给乙方。", [(0, 2, "乙方"), (4, 6, "甲方")], "乙方付给甲方。"),
        ("付5元。", "付5元。", [(1, 3, "9元"), (1, 3, "9元"), (1, 2, "7")], "付9元。"),
        ("为5年。", "为15年。", [(1, 3, "15年")], "为15年。"),
        ("乙方不得转租。", "乙方不得转租。", [(2, 3, "")], "乙方得转租。"),
    ],
)
def test_edits_land_on_the_words_that_they_were_made_for(original, current, edits, result):
    assert apply_edits(original, current, edits) == result


@settings(derandomize=True, max_examples=200)
@given(st.text("甲乙5元 a.\n𠮷", max_size=20), st.text("甲乙5元 a.\n𠮷", max_size=20))
def test_marked_changes_lose_nothing_of_either_text(old, new):
    runs = changes(old, new)
    assert "".join(words for tag, words in runs if tag != "insert") == old
    assert "".join(words for tag, words in runs if tag != "delete") == new


@settings(derandomize=True, max_examples=200)
@given(st.text("甲乙5元𠮷", min_size=1, max_size=12), st.text("甲5万", max_size=4), st.data())
def test_an_edit_of_untouched_text_is_a_plain_splice(text, words, data):
    start = data.draw(st.integers(0, len(text)))
    end = data.draw(st.integers(start, len(text)))
    assert apply_edits(text, text, [(start, end, words)]) == text[:start] + words + text[end:]
