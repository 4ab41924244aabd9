"""Forms and court papers: check boxes, filled blanks, line numbers, and headers that occur once."""

import pymupdf
import pytest

from ingestion.reading import read_file
from tests.ingestion.reading.builders import Pdf, articles, marked, texts

ORDER = (
    "The receiver shall take charge of the stock and shall file an account of it within",
    "30 days after this order is served, and any creditor may then object to it within",
    "14 days by a notice that gives the grounds and is served on every other party to",
    "this action.",
)


def read(pdf):
    return read_file(pdf.bytes(), "a.pdf")


def add_field(pdf, kind, area, value):
    field = pymupdf.Widget()
    field.field_type, field.field_name, field.rect, field.field_value = kind, str(area), pymupdf.Rect(area), value
    field.border_color, field.text_fontsize = ((0, 0, 0), 0) if isinstance(value, bool) else (None, 11)
    field.border_width = 0.5 if field.border_color else 0
    pdf.page.add_widget(field)


@pytest.mark.parametrize("flattened", [False, True])
def test_a_forms_check_boxes_are_read_in_their_lines(flattened):
    pdf = Pdf().write(90, 110, "卖方负责运输。").write(90, 140, "买方自行提货。")
    add_field(pdf, pymupdf.PDF_WIDGET_TYPE_CHECKBOX, (72, 100, 84, 112), False)
    add_field(pdf, pymupdf.PDF_WIDGET_TYPE_CHECKBOX, (72, 130, 84, 142), True)
    if flattened:
        pdf.document.bake()
    assert texts(read(pdf)) == ["☐卖方负责运输。", "☑买方自行提货。"]


def test_drawn_boxes_and_ticks_are_read():
    pdf = Pdf().write(72, 110, "Delivery:").write(146, 110, "air").write(196, 110, "sea").write(246, 110, "rail")
    for left in (130, 180, 230):
        pdf.page.draw_rect((left, 100, left + 11, 111))
    pdf.page.draw_polyline([(182, 105), (185, 110), (192, 98)])
    pdf.write(232, 110, "X")
    assert read(pdf).text.split() == ["Delivery:", "☐", "air", "☑", "sea", "☑", "rail"]


@pytest.mark.parametrize(
    "lines",
    [
        [("第一条 争议解决：□提交仲裁", "□向法院起诉。"), ("第二条 付款方式：□现金支付", "□银行转账。")],
        [("第一条 本合同的履约保证金为", "八万元整。"), ("第二条 本合同的质量保修期为", "两年。")],
        [
            ("1. The deposit payable on signing is", "eight per cent of the price."),
            ("2. The warranty on all the parts runs", "for two years from delivery."),
        ],
    ],
)
def test_gaps_that_line_up_in_a_forms_clauses_make_no_columns(lines):
    pdf = Pdf()
    for y, (begun, rest) in zip((110, 130), lines, strict=True):
        pdf.write(72, y, begun).write(260, y, rest)
    assert "".join(read(pdf).text.split()) == "".join("".join(begun + rest for begun, rest in lines).split())


def test_a_page_set_in_vertical_lines_proves_nothing():
    pdf = Pdf()
    for x, line in ((200, "第一条租金每月二万元"), (180, "第二条押金为四万元整")):
        for place, character in enumerate(line):
            pdf.write(x, 100 + 12 * place, character)
    reading = read(pdf)
    assert "".join("".join(marked(reading, "doubtful")).replace("|", "").split()) == "".join(
        reading.text.replace("|", "").split()
    )


def test_a_typed_box_ticked_afterwards_is_ticked():
    pdf = Pdf().write(72, 110, "□现金 □转账").write(72, 140, "□含税 □不含税").write(73, 140, "√")
    pdf.page.add_ink_annot([[(101, 105), (104, 110), (111, 98)]])
    assert read(pdf).text.split() == ["□现金", "☑转账", "☑含税", "□不含税"]


def test_a_value_written_on_a_blank_takes_its_place():
    pdf = Pdf().write(72, 110, "承租人为________________，押金为__________元。").write(135, 109, "林晓")
    add_field(pdf, pymupdf.PDF_WIDGET_TYPE_TEXT, (256, 98, 290, 112), "900")
    assert read(pdf).text == "承租人为林晓，押金为900元。"


def test_values_on_drawn_lines_make_sentences_and_no_table():
    pdf = Pdf()
    for y, value in ((110, "45"), (130, "60")):
        pdf.write(72, y, "Pay within").write(170, y, value).write(222, y, "days.")
        pdf.page.draw_line((132, y + 2), (220, y + 2))
    assert " ".join(texts(read(pdf))) == "Pay within 45 days. Pay within 60 days."


@pytest.mark.parametrize(("x", "step"), [(40, 1), (560, 1), (40, 2)])
def test_line_numbers_are_left_out(x, step):
    pdf = Pdf().lines(*ORDER, *ORDER)
    for number in range(step, 9, step):
        pdf.write(x, 90 + 20 * number, str(number))
    pdf.new_page().lines("So ordered.").write(x, 110, "1")
    assert texts(read(pdf)) == [" ".join(ORDER)] * 2 + ["So ordered."]


def test_the_numbers_of_paragraphs_and_rows_are_no_line_numbers():
    paragraphs, rows = Pdf().lines(*ORDER * 4), Pdf().lines(*["Steel beams"] * 5).lines(*"12345", x=40)
    for number in range(4):
        paragraphs.write(40, 110 + 80 * number, str(number + 1))
    assert [text[0] for text in texts(read(paragraphs))] == list("1234")
    assert [text[0] for text in texts(read(rows))] == list("12345")


@pytest.mark.parametrize("size", [9, 12])
def test_a_header_and_footer_that_occur_once_do_not_break_a_sentence(size):
    pdf = Pdf().lines(*ORDER[:2], y=720).write(72, 800, "Harbour Chambers", size)
    pdf.new_page().write(72, 40, "In re Alder Stores", size).lines(*ORDER[2:], y=90)
    assert texts(read(pdf)) == [" ".join(ORDER)]


def test_the_end_of_a_sentence_high_on_a_page_is_no_header():
    pdf = Pdf().lines(*ORDER[:3], y=720).new_page().write(72, 45, ORDER[3]).lines("2. Costs are reserved.", y=90)
    assert texts(read(pdf))[0] == " ".join(ORDER)


@pytest.mark.parametrize("colour", [(1, 0.7, 0), (0.4, 0.8, 1), (0.7, 0.7, 0.7)])
def test_a_pale_title_is_no_watermark(colour):
    pdf = Pdf().write(200, 70, "还款承诺书", 28, color=colour).lines("第一条 按期还款。", "第二条 逾期付息。")
    pdf.write(150, 450, "样本", 90, color=colour)
    assert read(pdf).text == "还款承诺书\n第一条 按期还款。\n第二条 逾期付息。"


def test_a_value_picked_out_in_colour_is_kept_however_often_it_recurs():
    pdf = Pdf().lines("运费", "保险", "关税")
    for y in (110, 130, 150):
        pdf.write(96, y, "不含", color=(1, 0.7, 0))
    assert read(pdf).text.count("不含") == 3


def test_words_struck_by_an_annotation_are_marked():
    pdf = Pdf().write(72, 110, "第一条 押金不予退还。")
    pdf.page.add_strikeout_annot(pdf.page.search_for("不予"))
    assert marked(read(pdf), "revised") == ["不予"]


def test_each_column_of_a_bilingual_contract_runs_on_over_the_page():
    pdf = Pdf().lines("第一条 买方应当付清全部货款。", "第二条 卖方应当在收到货款以后的")
    pdf.lines("Article 1 The Buyer shall pay the price.", "Article 2 The Seller shall deliver within", x=310)
    pdf.new_page().lines("十日内交付合同约定的全部货物。", "第三条 本合同自双方签字时生效。")
    pdf.lines("ten days after it receives the payment.", "Article 3 This contract binds when signed.", x=310)
    reading = read(pdf)
    assert articles(reading) == ["第一条", "第二条", "第三条", "Article 1", "Article 2", "Article 3"]
    assert "Article 2 The Seller shall deliver within ten days after it receives the payment." in texts(reading)
