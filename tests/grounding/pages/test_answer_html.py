import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grounding.pages.answer_html import answer_html, answer_text, claim_text

OWN_TAGS = re.compile(r'</?(p|h3|ul|ol|li|blockquote|t\w+|em|strong|code|pre|br|hr|mark)( (class|start)="\w+")?>')


@pytest.mark.parametrize(
    ("answer", "words", "html"),
    [
        (
            "## 租金\n每月**5万**元。",
            "5万**元",
            '<h3>租金</h3><p>每月<strong><mark class="x">5万</mark></strong><mark class="x">元</mark>。</p>',
        ),
        ("3. 𠮷方付款\n4. 交货", "交货", '<ol start="3"><li>𠮷方付款</li><li><mark class="x">交货</mark></li></ol>'),
        (
            "a|b\n-:|-\n5|6",
            "6",
            "<table><thead><tr><th>a</th><th>b</th></tr></thead><tbody><tr><td>5</td>"
            '<td><mark class="x">6</mark></td></tr></tbody></table>',
        ),
        ("<b>[a](//b)</b>", "", "<p>&lt;b&gt;[a](//b)&lt;/b&gt;</p>"),
    ],
)
def test_marks_land_on_the_words_that_the_reader_sees(answer, words, html):
    start = answer.index(words)
    assert answer_html(answer, [(start, start + len(words), "x")] if words else []) == html


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.lists(st.sampled_from([*'<>"&*`|-#!\\\n\r\t 甲1.', "<img ", "[a](b)", "```", "&lt;"]), max_size=25).map("".join)
)
def test_no_answer_brings_a_tag_of_its_own(answer):
    assert not re.search('[<>"]', OWN_TAGS.sub("", answer_html(answer, [(1, len(answer) // 2 + 1, "x")])))


def test_plain_text_has_no_markup():
    assert answer_text("## 租金\n- 每月**5万**元\n- 季付") == "租金 每月5万元 季付"


def test_a_claim_cut_inside_bold_shows_no_stars():
    assert claim_text("**不可以转租。") == "不可以转租。"
