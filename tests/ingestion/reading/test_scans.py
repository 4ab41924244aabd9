import io

import pytest
from PIL import Image, ImageFilter

from ingestion.reading import highlight, read_file, render_page
from tests.ingestion.reading.builders import Pdf, articles, codes, marked, records, texts

CLAUSE = "第一条 租金为9,500万元，按月支付。"


def page(*lines):
    return Pdf(height=200).lines(*lines, y=70)


def compact(text):
    return "".join(text.split())


@pytest.mark.parametrize(
    ("format", "name", "turn"), [("PNG", "a.png", 0), ("JPEG", "a.jpg", 182), ("TIFF", "a.tif", 90)]
)
def test_a_scan_is_read_whichever_way_up_and_marked_as_ocr(format, name, turn):
    data = page(CLAUSE, "The deposit is $7000.00 in all.").scan(format, turn)
    reading = read_file(data, name)
    assert compact(reading.text) == compact(CLAUSE + "The deposit is $7000.00 in all.")
    assert marked(reading, "ocr") == [reading.text]
    assert articles(reading) == ["第一条"]
    image = Image.open(io.BytesIO(render_page(data, 1))).convert("L")
    start = reading.text.index("9,500")
    for box in highlight(reading, start, start + 5):
        assert (
            image.crop(
                (box.x0 * image.width, box.y0 * image.height, box.x1 * image.width, box.y1 * image.height)
            ).getextrema()[0]
            < 150
        )


@pytest.mark.parametrize("turn", [0, 1.5])
def test_a_scans_boxes_are_read_ticked_or_not_and_square_characters_are_no_boxes(turn):
    pdf = page("货物在出口口岸交付，回单由买方保管。").write(92, 100, "卖方负责运输。").write(92, 130, "买方自行提货。")
    for top in (90, 120):
        pdf.page.draw_rect((74, top, 85, top + 11), width=0.7)
    pdf.page.draw_polyline([(76, 125), (79, 129), (87, 117)], width=1.2)
    text = compact(read_file(pdf.scan("PNG", turn), "a.png").text).replace("□", "☐")
    assert text == "货物在出口口岸交付，回单由买方保管。☐卖方负责运输。☑买方自行提货。"


def test_a_hidden_ocr_layer_is_not_believed():
    pdf = Pdf(height=200).picture(page(CLAUSE).scan()).write(72, 70, CLAUSE.replace("9,", "孔"), render_mode=3)
    reading = read_file(pdf.bytes(), "a.pdf")
    assert (compact(reading.text), codes(reading)[0]) == (compact(CLAUSE), "bad_text_layer")


def test_only_a_font_without_a_map_to_unicode_goes_to_ocr():
    pdf = Pdf(height=200).write(240, 50, "采购合同", 20)
    pdf.document.subset_fonts()
    font = pdf.page.get_fonts()[0][0]
    pdf.document.xref_set_key(font, "ToUnicode", "null")
    pdf.page.insert_text((72, 100), "The price is 500 dollars, payable on delivery.")
    reading = read_file(pdf.document.tobytes(), "a.pdf")
    assert texts(reading) == ["采购合同", "The price is 500 dollars, payable on delivery."]
    assert (marked(reading, "ocr"), codes(reading)) == (["采购合同"], ["bad_text_layer"])


def test_a_date_under_a_seal_is_read_but_doubted():
    pdf = page("本合同自双方盖章之日起生效。").write(300, 130, "2024年3月1日")
    pdf.page.draw_circle((340, 126), 50, color=(0.9, 0.1, 0.1), width=3)
    pdf.write(300, 134, "合同专用", 20, color=(0.9, 0.1, 0.1)).write(300, 130, "2024年3月1日")
    reading = read_file(pdf.scan(), "a.png")
    assert "seal" in codes(reading)
    assert [compact(text) for text in marked(reading, "doubtful")] == ["2024年3月1日"]


def test_a_smudged_figure_is_doubted_and_not_passed_over():
    image = Image.open(io.BytesIO(page("The deposit is $7000.00 in all.").scan()))
    figure = (310, 120, 420, 155)
    image.paste(image.crop(figure).filter(ImageFilter.GaussianBlur(3.2)), figure)
    image.save(data := io.BytesIO(), "PNG")
    reading = read_file(data.getvalue(), "a.png")
    assert marked(reading, "doubtful")
    assert "deposit" not in "".join(marked(reading, "doubtful"))


def test_a_scanned_table_keeps_its_cells_and_a_near_blank_page_is_listed():
    pdf = Pdf(height=250).table(60, ("期次", "金额"), ("首期", "1,000"), ("尾期", "2,000")).new_page().lines("样本")
    reading = read_file(pdf.scan("TIFF"), "a.tiff")
    assert records(reading) == [{"期次": "首期", "金额": "1,000"}, {"期次": "尾期", "金额": "2,000"}]
    assert [warning.page for warning in reading.warnings if warning.code == "blank_page"] == [2]
    assert {chunk.page for chunk in reading.chunks} == {1}


def test_a_scan_pasted_into_a_typed_page_is_read_too():
    pdf = Pdf(height=400).lines("原合同约定如下：", y=60).picture(page(CLAUSE).scan(), (0, 80, 595, 280))
    reading = read_file(pdf.bytes(), "a.pdf")
    assert [compact(text) for text in marked(reading, "ocr")] == [compact(CLAUSE)]
    assert reading.text.startswith("原合同约定如下：\n")
