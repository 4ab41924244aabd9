"""What Word shows without storing it as plain text: equations, symbols, strike-through and form fields."""

import pytest

from ingestion.reading import read_file
from tests.ingestion.reading.builders import articles, docx, marked, numbered, numbering, ole, paragraph, run


def read(*body, **parts):
    return read_file(docx(*body, **parts), "a.docx")


def math(name, settings="", **parts):
    inner = "".join(f"<m:{part}>{term(content)}</m:{part}>" for part, content in parts.items())
    return f"<m:{name}><m:{name}Pr>{settings}</m:{name}Pr>{inner}</m:{name}>"


def term(content):
    return content if content.startswith("<") else f"<m:r><m:t>{content}</m:t></m:r>"


def field(instruction, form=""):
    begin = f'<w:r><w:fldChar w:fldCharType="begin">{form}</w:fldChar></w:r>'
    halves = "".join(f"<w:r><w:instrText>{half}</w:instrText></w:r>" for half in (instruction[:4], instruction[4:]))
    return f'{begin}{halves}<w:r><w:fldChar w:fldCharType="end"/></w:r>'


@pytest.mark.parametrize(
    ("equation", "text"),
    [
        (math("f", num="3", den="4"), "3/4"),
        (term("1") + math("f", num="1", den="2"), "1 1/2"),
        (math("f", num="A+B", den="365"), "(A+B)/365"),
        (math("sSup", e="10", sup="6"), "10⁶"),
        (math("sSup", e=math("d", e="1+r"), sup="n"), "(1+r)^n"),
        (math("sSub", e="P", sub="0"), "P_0"),
        (math("rad", deg="3", e="27"), "³√27"),
    ],
)
def test_an_equation_is_written_on_one_line(equation, text):
    reading = read(paragraph(f"{run('比例为')}<m:oMath>{equation}</m:oMath>{run('。')}"))
    assert (reading.text, reading.marks) == (f"比例为{text}。", ())


@pytest.mark.parametrize(
    "shown",
    [
        f"<m:oMath>{math('nary', sub='1', sup='12', e='x')}</m:oMath>",
        '<w:r><w:object><v:imagedata/><v:OLEObject ProgID="Equation.3"/></w:object></w:r>',
        "<w:r><w:pict><v:imagedata/></w:pict></w:r>",
        field(r"EQ \r(3,27)"),
        field(r'SYMBOL 40 \f "Wingdings"'),
    ],
    ids=["sum", "old equation", "picture", "root", "unknown symbol"],
)
def test_what_cannot_be_written_out_leaves_its_sentence_in_doubt(shown):
    assert len(marked(read(paragraph(run("利息为") + shown + run("元。"))), "doubtful")) == 1


@pytest.mark.parametrize(
    ("shown", "text"),
    [
        (field(" SYMBOL 128 "), "€"),
        (field(r'SYMBOL 163 \f "Symbol" \s 12'), "≤"),
        (field(r"SYMBOL 0x2030 \u"), "‰"),
        ('<w:fldSimple w:instr="SYMBOL 165"/>', "¥"),
        (f'<w:fldSimple w:instr="SYMBOL 165">{run("¥")}</w:fldSimple>', "¥"),
        (field(r"eq \f(2,5)"), "2/5"),
        (field(r"eq \o\ac(□,√)"), "☑"),
        (field(r"eq \o\ac(○,3)"), "③"),
        (field("FORMCHECKBOX", '<w:ffData><w:checkBox><w:default w:val="0"/></w:checkBox></w:ffData>'), "☐"),
        (field("FORMCHECKBOX", "<w:ffData><w:checkBox><w:checked/></w:checkBox></w:ffData>"), "☑"),
        ('<w:r><w:sym w:font="Wingdings 2" w:char="00A3"/></w:r>', "☐"),
        ('<w:r><w:sym w:font="Wingdings" w:char="F0FD"/></w:r>', "☑"),
        *(
            (
                f'<w:sdt><w:sdtPr><w14:checkbox><w14:checked w14:val="{state}"/></w14:checkbox></w:sdtPr>'
                f"<w:sdtContent>{run(drawn)}</w:sdtContent></w:sdt>",
                text,
            )
            for state, drawn, text in ((0, "○", "☐"), (1, "☒", "☑"))
        ),
    ],
)
def test_fields_and_boxes_read_as_word_draws_them(shown, text):
    assert read(paragraph(run("甲") + shown + run("乙"))).text == f"甲{text}乙"


def test_a_checklists_bullets_are_its_boxes():
    levels = numbering(
        *(("bullet", sign, '<w:rPr><w:rFonts w:ascii="Wingdings"/></w:rPr>') for sign in "\uf0a8\uf0fe\uf071")
    )
    reading = read(*(numbered("包装", depth) for depth in range(3)), numbering=levels)
    assert reading.text == "☐ 包装\n☑ 包装\n• 包装"


def test_words_struck_out_by_a_style_or_twice_are_marked():
    styles = (
        '<w:style w:styleId="Gone"><w:rPr><w:strike/></w:rPr></w:style>'
        '<w:style w:styleId="AlsoGone"><w:basedOn w:val="Gone"/></w:style>'
        '<w:style w:styleId="Twice"><w:rPr><w:dstrike/></w:rPr></w:style>'
    )
    reading = read(
        paragraph(
            "<w:r><w:t>可以转租</w:t></w:r>" + run("。", '<w:strike w:val="0"/>'), '<w:pStyle w:val="AlsoGone"/>'
        ),
        paragraph(run("押金") + run("不", '<w:rStyle w:val="Twice"/>') + run("退，") + run("免租", "<w:dstrike/>")),
        styles=styles,
    )
    assert marked(reading, "revised") == ["可以转租", "不", "免租"]


@pytest.mark.parametrize(
    ("typed", "text"),
    [
        ("押金为___9,000__元", "押金为9,000元"),
        ("自_2031_年__3__月起", "自2031年3月起"),
        ("期限__叁__年", "期限叁年"),
        ("押金为9000_____元", "押金为9000元"),
        ("within ____45 days", "within 45 days"),
        ("20__年__月__日", "20__年__月__日"),
        ("编号 A_12_3，甲方：____ 乙方：____", "编号 A_12_3，甲方：____ 乙方：____"),
    ],
)
def test_a_figure_typed_into_a_blank_loses_the_blank(typed, text):
    assert read(paragraph(run(typed[:5]) + run(typed[5:]))).text == text
    assert read_file(typed.encode(), "a.txt").text == text


def test_a_courts_doc_that_holds_a_web_page_is_read():
    page = "<html><body><div>一、准许原告撤回起诉。</div><div>二、受理费减半收取。</div></body></html>"
    assert articles(read_file(ole("WordDocument", page.encode("gbk")), "a.doc")) == ["一", "二"]
