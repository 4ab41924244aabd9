import msgspec
import pytest

from ingestion.reading import Reading, read_file
from tests.ingestion.reading.builders import Pdf, articles, codes, docx, marked, paragraph, records, texts

LINES = ["第一条 甲。", "（一）乙；", "第二条 丙。"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "gb18030", "utf-16", "utf-32"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "text", ["第一条 定金", "第一条 定金\n\n第二条 押金不退。\n", "1. The “Tenant” pays the Landlord’s costs.\n"]
)
def test_encodings_and_line_ends_read_as_clean_utf8(text, encoding, line_end):
    reading = read_file(text.replace("\n", line_end).encode(encoding), "合同.txt")
    assert reading.text == text
    assert reading == read_file(text.encode(), "合同.txt")


@pytest.mark.parametrize(
    ("text", "encoding"), [("第一條 買方應於三日內付清價金。", "big5"), ("The “Tenant” pays £500 under § 5.", "cp1252")]
)
def test_other_regions_encodings_are_read(text, encoding):
    assert read_file(text.encode(encoding), "a.txt").text == text


def test_one_law_gives_one_tree_from_every_format():
    files = {
        "a.txt": "\n".join(LINES).encode(),
        "a.md": "\n\n".join(LINES).encode(),
        "a.html": "".join(f"<p>{line}</p>" for line in LINES).encode("gb18030"),
        "a.docx": docx(*map(paragraph, LINES)),
        "a.pdf": Pdf().lines(*LINES).bytes(),
    }
    for name, data in files.items():
        reading = read_file(data, name)
        assert texts(reading) == LINES, name
        assert [(chunk.path, chunk.lead_in) for chunk in reading.chunks] == [
            (("第一条",), None), (("第一条", "（一）"), 0), (("第二条",), None)
        ], name  # fmt: skip
        assert msgspec.json.decode(msgspec.json.encode(reading), type=Reading) == reading


def test_page_numbers_in_a_text_file_do_not_break_its_sentences():
    reading = read_file(b"1. Tenant shall pay within thirty\n\nPAGE 1\n\n(30) days.\n\n- 2 -\n", "lease.txt")
    assert [" ".join(text.split()) for text in texts(reading)] == ["1. Tenant shall pay within thirty (30) days."]


def test_a_missing_article_is_pointed_out():
    assert codes(read_file("第一条 甲。\n第三条 丙。".encode(), "a.txt")) == ["article_gap"]


def test_markdown_is_read_as_it_renders_with_its_numbers_as_written():
    source = """---\ntitle: x\n---\n# Lease\n\n<!-- draft -->

3. **Rent**. 3*4*5 [due](http://example.org).\n7. **“Term”**ends.

| 期次 | 金额 |\n|---|---|\n| 1 | 100 |"""
    reading = read_file(source.encode(), "lease.md")
    assert texts(reading)[:3] == ["Lease", "3. Rent. 3*4*5 due.", "7. “Term”ends."]
    assert records(reading) == [{"期次": "1", "金额": "100"}]


def test_html_gives_only_what_a_browser_shows():
    page = """<html><head><title>站点</title><style>.off{display:none}</style></head><body><nav>首页</nav>
    <script>第九条</script><p>第一条 面积为10<sup>2</sup>平方米，违约金为<del>十</del><ins>五</ins>万
    元：</p><ol type="a" start="2"><li>先付；</li></ol><p class="off">第八条 隐藏。</p></body></html><p>第二条 完。"""
    reading = read_file(page.encode(), "a.html")
    assert texts(reading) == ["第一条 面积为10²平方米，违约金为五万元：", "b. 先付；", "第二条 完。"]
    assert marked(reading, "revised") == ["为五"]
    assert "hidden_text" in codes(reading)


def test_html_tables_repeat_merged_cells_and_stack_their_headers():
    page = """<table><tr><th rowspan=2>付款方<th colspan=2>款项<tr><th>名称<th>比例
    <tr><td rowspan=2>甲方<td>首付<td>30%<tr><td>尾款<td>70%</table>"""
    assert records(read_file(page.encode(), "a.html")) == [
        {"付款方": "甲方", "款项 / 名称": "首付", "款项 / 比例": "30%"},
        {"付款方": "甲方", "款项 / 名称": "尾款", "款项 / 比例": "70%"},
    ]


def test_a_header_in_the_middle_of_a_table_renames_its_columns():
    rows = [("", "本期", "上期"), ("收入", "1,000", "2,000"), ("", "期末", "年初"), ("资产", "3,000", "4,000")]
    page = "<table>" + "".join("<tr><td>" + "<td>".join(row) for row in rows)
    assert records(read_file(page.encode(), "a.html"))[-1] == {"": "资产", "期末": "3,000", "年初": "4,000"}


def test_a_table_that_only_lays_out_the_page_is_read_as_provisions():
    page = "<table><tr><td>菜单<td><p>第一条 甲。<p>第二条 乙。</table><table><tr><td>第三条<td>丙。</table>"
    assert articles(read_file(page.encode(), "a.html")) == ["第一条", "第二条", "第三条"]


@pytest.mark.parametrize(
    "rule",
    [
        "#old, .x {display: none !important}",
        "body > p:last-child {visibility: hidden}",
        "@media screen {[id=old] {opacity: 0}}",
        ":root {--size: 0px} p + p {font-size: var(--size)}",
        "#old {position: absolute; left: -9999px}",
        "#old {height: 0; overflow: hidden}",
        "#old {color: #FFF}",
        "#old {color: rgba(0, 0, 0, 0)}",
    ],
)
def test_text_that_a_stylesheet_hides_is_left_out(rule):
    reading = read_file(f"<style>{rule}</style><p>Rent is due.<p id=old>Rent is <b>waived</b>.".encode(), "a.html")
    assert (reading.text, codes(reading)) == ("Rent is due.", ["hidden_text"])


@pytest.mark.parametrize(
    "rule",
    [
        "@media print {p {display: none}}",
        "p {display: none} div p {display: block}",
        "div {font-size: 0} p {font-size: 14px}",
        "div {visibility: hidden} p {visibility: visible}",
        "div {background: navy} p {color: white}",
        "div {background: url(a.png)} p {color: white}",
    ],
)
def test_text_that_a_stylesheet_shows_is_kept(rule):
    assert read_file(f"<style>{rule}</style><div><p>Rent is due.</div>".encode(), "a.html").text == "Rent is due."


def test_a_line_through_an_element_strikes_all_that_it_holds():
    page = """<style>.old {text-decoration: red line-through}</style><div class=old><p>甲。</div>
    <table><tr><td>项目<td>金额<tr class=old><td>运费<td><b>90</b></table>"""
    assert marked(read_file(page.encode(), "a.html"), "revised") == ["甲。", "运费", "90"]


@pytest.mark.parametrize("rule", ['.no::before {content: "不"}', "@media screen {q:after, i:after {content:'不';}}"])
def test_words_that_a_stylesheet_adds_are_read_and_doubted(rule):
    style = f'<style>{rule} li::before {{content: "•"}}</style>'
    reading = read_file(f"{style}<p><i>乙方</i><b class=no>得</b>转租。<li>按月付租。".encode(), "a.html")
    assert (texts(reading), marked(reading, "doubtful")) == (["乙方不得转租。", "按月付租。"], ["不"])


@pytest.mark.parametrize(
    "head", ['<link rel=stylesheet href="a.css">', "<style>p::before {content: attr(title)}</style>"]
)
def test_styles_that_cannot_be_applied_are_pointed_out(head):
    assert codes(read_file(f"{head}<p>得转租。".encode(), "a.html")) == ["stylesheet"]


@pytest.mark.parametrize(
    "line",
    ["By <name>, <title>", "<title>", "<style> of cause", "<script>", "At <Site Address>", "a <!-- b", "[1]: Waived"],
)
def test_markdown_keeps_what_only_looks_like_markup(line):
    assert texts(read_file(f"1. Pay.\n\n{line}\n\n2. Go.".encode(), "a.md")) == ["1. Pay.", line, "2. Go."]


@pytest.mark.parametrize("opening", ["Tenant: Alder Ltd", "押金: 九千元", "note: Rent is 900.", "- Pay first"])
def test_text_between_opening_rules_is_no_front_matter(opening):
    assert opening.lstrip("- ") in read_file(f"---\n{opening}\n---\nPay.".encode(), "a.md").text


def test_a_markdown_checklist_has_boxes():
    assert read_file(b"- [ ] Air\n- [x] Sea", "a.md").text == "☐ Air\n☑ Sea"


@pytest.mark.parametrize("page_break", ["\f", "- {} -\n"])
def test_a_running_header_in_a_text_file_does_not_break_its_sentences(page_break):
    pages = ["1. Tenant shall pay within", "thirty days of the", "invoice."]
    text = "".join(f"Alder Lease\n{page}\n{page_break.format(at)}" for at, page in enumerate(pages, 1))
    assert " ".join(read_file(text.encode(), "a.txt").text.split()) == f"Alder Lease {' '.join(pages)}"


def test_line_numbers_in_a_text_file_are_left_out_and_clause_numbers_kept():
    def numbered(lines):
        return "\n".join(f"{number:2}  {line}" for number, line in enumerate(lines, 1))

    running = ["The receiver shall account within", "30 days after the order is served."] * 5
    assert read_file(numbered(running).encode(), "a.txt").text == "\n".join(running)
    clauses = numbered(["The receiver shall account in full."] * 10)
    assert read_file(clauses.encode(), "a.txt").text == clauses
