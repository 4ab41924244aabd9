import io

import pytest
from PIL import Image, ImageChops

from ingestion.reading import highlight, read_file, render_page
from tests.ingestion.reading.builders import Pdf, articles, codes, marked, records, texts

FULL = "保管人应当在货物入库之前验收，发现货物与约定不符的，应当及时通知存货人"  # fills a line


def read(pdf):
    return read_file(pdf.bytes(), "合同.pdf")


def test_radicals_are_stored_as_the_characters_they_show():
    pdf = Pdf()
    pdf.page.insert_text((72, 110), "ABCDEFGHI")
    mapping = "".join(
        f"<{code:02x}> <{ord(shown):04x}> " for code, shown in enumerate("第\u2f00条甲\u2f45人\u2ea0币。", 65)
    )
    to_unicode = pdf.document.get_new_xref()
    pdf.document.update_object(to_unicode, "<<>>")
    pdf.document.update_stream(
        to_unicode, f"1 begincodespacerange <00> <ff> endcodespacerange 9 beginbfchar {mapping} endbfchar".encode()
    )
    pdf.document.xref_set_key(pdf.page.get_fonts()[0][0], "ToUnicode", f"{to_unicode} 0 R")
    reading = read(pdf)
    assert (reading.text, articles(reading)) == ("第一条甲方人民币。", ["第一条"])


def test_gaps_within_chinese_do_not_become_spaces():
    pdf, x = Pdf(), 72
    for part, width in (("违", 12), ("约金于", 36), ("2024", 27), ("年", 12), ("3", 7), ("月支付", 36)):
        pdf.write(x, 110, part)
        x += width + 3
    assert read(pdf).text == "违约金于2024年3月支付"


def test_characters_set_on_a_wide_grid_are_still_lines():
    pdf, text = Pdf(), f"第一条\u3000{FULL}。"
    for index, character in enumerate(text):
        pdf.write(72 + 24 * (index % 18), 110 + 24 * (index // 18), character) if character.strip() else None
    assert read(pdf).text == f"第一条 {FULL}。"


def test_overprinted_bold_is_read_once_and_real_repeats_stay():
    assert read(Pdf().write(72, 110, "1100元").write(72.3, 110.3, "1100元").write(72, 130, "1100元")).text.split() == [
        "1100元",
        "1100元",
    ]


def test_a_character_drawn_after_its_line_takes_its_place():
    assert read(Pdf().write(72, 110, "期限为").write(115, 110, "年。").write(108, 110, "3")).text == "期限为3年。"


@pytest.mark.parametrize(
    "style", [{"turn": 30}, {"turn": 30, "opacity": 0.2}, {"opacity": 0.2}, {"color": (0.8, 0.8, 0.8)}, {}], ids=str
)
def test_a_watermark_stays_out_of_cells(style):
    pdf = Pdf().table(100, ("项目", "金额"), ("租金", "50,000")).write(150, 170, "样本2024", 40, **style)
    assert read(pdf).text == "项目 | 金额\n租金 | 50,000"


@pytest.mark.parametrize("style", [{"render_mode": 3}, {"color": (1, 1, 1)}], ids=str)
def test_invisible_text_is_left_out(style):
    reading = read(Pdf().lines("第一条 租金十元。").write(72, 130, "租金全免。", **style))
    assert (reading.text, codes(reading)) == ("第一条 租金十元。", ["hidden_text"])


def test_white_text_on_shading_is_read():
    pdf = Pdf()
    pdf.page.draw_rect((60, 90, 300, 120), fill=(0, 0, 0.4))
    assert read(pdf.write(72, 110, "租金十元。", color=(1, 1, 1))).text == "租金十元。"


def test_struck_out_words_are_marked():
    pdf = Pdf().lines("乙方不得转租。")
    pdf.page.draw_line((96, 106), (108, 106))
    assert marked(read(pdf), "revised") == ["不"]


def test_a_provision_runs_over_a_page_without_its_furniture():
    pdf = (
        Pdf()
        .lines(f"第一条 {FULL}", "处理。", f"第二条 {FULL[:-4]}依照本法")
        .write(250, 40, "仓储合同", 9)
        .write(290, 810, "1", 9)
    )
    pdf.new_page().lines("第九条的规定处理。", "第三条 完。").write(250, 40, "仓储合同", 9).write(290, 810, "2", 9)
    reading = read(pdf)
    assert texts(reading) == [f"第一条 {FULL}处理。", f"第二条 {FULL[:-4]}依照本法第九条的规定处理。", "第三条 完。"]
    assert [chunk.page for chunk in reading.chunks] == [1, 1, 2]
    assert reading.text[reading.pages[1].start : reading.pages[1].end].startswith("第九条")
    assert [box.page for box in highlight(reading, reading.chunks[1].start, reading.chunks[1].end)] == [1, 2]


def test_like_provisions_at_the_top_of_each_page_are_not_a_header():
    pdf = Pdf()
    for number in range(1, 5):
        pdf.lines(f"第{number}条 乙方应当付款", "逾期的，按日计息。", y=50).new_page()
    reading = read(pdf)
    assert len(articles(reading)) == reading.text.count("逾期") == 4
    assert [(warning.code, warning.page) for warning in reading.warnings] == [("blank_page", 5)]
    assert reading.pages[4].start == reading.pages[4].end


def test_columns_are_read_one_after_the_other():
    text = f"第一条 {FULL}。{FULL}。{FULL}。"
    lines = [text[at : at + 16] for at in range(0, len(text), 16)]
    pdf = Pdf().lines(*lines[4:], x=310).lines(*lines[:4], x=72).write(230, 70, "仓储管理条例", 18)
    assert texts(read(pdf)) == ["仓储管理条例", text]


def test_a_label_that_wraps_in_the_margin_is_one_label():
    pdf = Pdf().lines("第五条", "第五条", "之一").lines("甲。", FULL[:30], "处理。", x=140)
    reading = read(pdf)
    assert articles(reading) == ["第五条", "第五条之一"]
    assert texts(reading)[1].endswith(f"{FULL[:30]}处理。")


def test_a_footnote_does_not_interrupt_the_sentence_above_it():
    pdf = Pdf().lines(f"第一条 {FULL}", FULL + "并且", y=700).write(72, 770, "① 见附件。", 8)
    reading = read(pdf.new_page().lines("记录在案。"))
    assert texts(reading, "note") == ["① 见附件。"]
    assert texts(reading, "paragraph") == [f"第一条 {FULL}{FULL}并且记录在案。"]


def test_a_merged_cell_belongs_to_each_of_its_rows():
    pdf = Pdf().table(100, ("付款方", "款项")).cell(72, 140, "甲方", height=80)
    pdf.cell(192, 140, "首付 30%").cell(192, 180, "尾款 70%")
    assert records(read(pdf)) == [{"付款方": "甲方", "款项": "首付 30%"}, {"付款方": "甲方", "款项": "尾款 70%"}]


@pytest.mark.parametrize("repeated", [[], [("期次", "金额")]])
def test_a_table_runs_on_over_a_page(repeated):
    reading = read(Pdf().table(700, ("期次", "金额"), ("1", "100")).new_page().table(72, *repeated, ("2", "200")))
    assert records(reading) == [{"期次": "1", "金额": "100"}, {"期次": "2", "金额": "200"}]
    assert [chunk.page for chunk in reading.chunks] == [1, 1, 2]


def test_a_table_without_rules_keeps_its_columns_over_a_page():
    pdf = Pdf().lines("期次", "1", y=720).lines("金额", "100", x=200, y=720)
    reading = read(pdf.new_page().write(72, 90, "2").write(200, 90, "200"))
    assert records(reading) == [{"期次": "1", "金额": "100"}, {"期次": "2", "金额": "200"}]


def test_a_figure_wrapped_in_its_cell_is_whole():
    assert records(read(Pdf().table(100, ("项目", "金额"), ("租金", "1,200,\n000元")))) == [
        {"项目": "租金", "金额": "1,200,000元"}
    ]


def test_a_row_cut_by_the_end_of_a_page_is_one_row():
    pdf = (
        Pdf().table(700, ("期次", "条件"), ("1", "验收合格并且收到")).new_page().table(72, ("", "发票"), ("2", "期满"))
    )
    assert records(read(pdf))[0] == {"期次": "1", "条件": "验收合格并且收到发票"}


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_a_highlight_covers_its_words_on_the_page_image(rotation):
    pdf = Pdf().write(72, 110, "第一条 租金为").write(146, 110, "一万元", color=(0, 0, 1))
    pdf.page.set_rotation(rotation)
    data = pdf.bytes()
    reading = read_file(data, "a.pdf")
    [box] = highlight(reading, reading.text.index("一万元"), len(reading.text))
    image = Image.open(io.BytesIO(render_page(data, box.page, 2)))
    red, _, blue = image.split()
    left, top, right, bottom = ImageChops.subtract(blue, red).getbbox()
    expected = left / image.width, top / image.height, right / image.width, bottom / image.height
    assert (box.x0, box.y0, box.x1, box.y1) == pytest.approx(expected, abs=0.006)


def test_a_page_that_is_not_there_cannot_be_drawn():
    with pytest.raises(IndexError):
        render_page(Pdf().lines("甲。").bytes(), 2)
