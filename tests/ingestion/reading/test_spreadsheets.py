import io
from datetime import date

import pytest
import xlsxwriter

from ingestion.reading import read_file
from tests.ingestion.reading.builders import codes, marked, records, texts

ROWS = [{"货物": "木材", "件数": "7", "单价": "250"}, {"货物": "玻璃", "件数": "", "单价": "1,900"}]


def workbook(fill):
    output = io.BytesIO()
    with xlsxwriter.Workbook(output) as book:
        fill(book, book.add_worksheet("价目"))
    return read_file(output.getvalue(), "a.xlsx")


@pytest.mark.parametrize(
    "text",
    [
        '货物,件数,单价\n木材,7,250\n玻璃,,"1,900"\n',
        "货物;件数;单价\r\n木材;7;250\r\n玻璃;;1,900",
        "货物\t件数\t单价\n木材\t7\t250\n\t\t\n玻璃\t\t1,900",
        '供方,青禾\n日期,2031-03-01\n货物,件数,单价\n木材,7,250\n玻璃,,"1,900"',
        '品类,报价,\n货物,件数,单价\n木材,7,250\n玻璃,,"1,900"',
        'sep=;\n价目表;;\n\n货物;件数;单价;\n"木材";7;250;\n玻璃;;1,900;',
    ],
)
def test_csv_is_a_table_however_it_was_saved(text):
    assert records(read_file(text.encode("gb18030"), "a.csv"))[-2:] == ROWS


@pytest.mark.parametrize("role", ["供应商", "Supplier"])
def test_a_list_whose_first_column_is_a_role_has_a_header_and_a_form_has_none(role):
    listed = read_file(f"{role},货物,单价,备注\n青禾,木材,250,现货\n白鹭,玻璃,900,订货".encode(), "a.csv")
    assert records(listed)[-1] == {role: "白鹭", "货物": "玻璃", "单价": "900", "备注": "订货"}
    form = read_file(f"{role},青禾,联系人,林晓\n账号,6222001,电话,88001234".encode(), "a.csv")
    assert not any(cell.column for chunk in form.chunks for cell in chunk.cells)


def test_captions_over_groups_of_columns_leave_each_column_its_own_name():
    def fill(book, sheet):
        sheet.merge_range("A1:B1", "品类")
        sheet.merge_range("C1:D1", "报价")
        sheet.write_row("A2", ["货物", "产地", "单价", "运费"])
        sheet.write_row("A3", ["木材", "龙泉", 250, 30])

    named = {"品类 / 货物": "木材", "品类 / 产地": "龙泉", "报价 / 单价": "250", "报价 / 运费": "30"}
    assert records(workbook(fill)) == [named]


def test_a_table_saved_as_text_is_a_table_and_prose_with_commas_is_not():
    assert records(read_file('货物,件数,单价\n木材,7,250\n玻璃,,"1,900"'.encode(), "a.txt")) == ROWS
    assert (
        read_file(b"Rent, rates, and tax\nare due, in full, monthly\nat noon, in cash, here", "a.txt").format == "text"
    )


def test_a_row_with_more_values_than_columns_proves_nothing():
    reading = read_file("货物,件数,单价\n木材,7,250\n玻璃,2,1,900\n砖,9,3".encode(), "a.csv")
    assert marked(reading, "doubtful") == ["玻璃", "2", "1", "900"]


@pytest.mark.parametrize(
    ("value", "format", "shown"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (1200000, "General", "1200000"),
        (0.0435, "0.00%", "4.35%"),
        (12000.5, '"¥"#,##0.00', "¥12,000.50"),
        (-1500, "#,##0_);(#,##0)", "(1,500)"),
        (-1500, "0;[Red]0", "-1500"),
        (2.5, "0", "3"),
        (1250000, '#,##0,"千元"', "1,250千元"),
        (80, r"[$€-407]\ 0.0#", "€ 80.0"),
        (7, "000", "007"),
        (date(2031, 2, 1), "dd/mm/yyyy", "2031-02-01"),
        (date(2031, 2, 1), 'yyyy"年"m"月"d"日"', "2031年2月1日"),
    ],
)
def test_a_cell_reads_as_its_format_shows_it(value, format, shown):
    reading = workbook(lambda book, sheet: sheet.write(0, 0, value, book.add_format({"num_format": format})))
    assert (reading.text, reading.marks) == (shown, ())


def test_a_workbook_gives_what_its_sheets_show():
    def fill(book, sheet):
        sheet.merge_range("B1:D1", "价目表")
        for number, row in enumerate(
            [("货物", "规格", "单价"), ("", "甲级", 250), ("", "乙级", 180), ("旧价", "", 99)]
        ):
            sheet.write_row(number + 2, 1, row)
        sheet.merge_range("B4:B5", "木材")
        sheet.write("D5", 180, book.add_format({"font_strikeout": True}))
        sheet.set_row(5, options={"hidden": True})
        sheet.write_row(6, 1, ["合计", "全部"])
        sheet.write_formula("D7", "=D4+D5", value=430)
        sheet.write("XFD1048576", None, book.add_format({"bold": True}))
        secret = book.add_worksheet("底价")
        secret.write(0, 0, "底价为一元")
        secret.hide()

    reading = workbook(fill)
    assert texts(reading)[0] == "价目表"
    assert [list(row.values()) for row in records(reading)] == [
        ["木材", "甲级", "250"], ["木材", "乙级", "180"], ["合计", "全部", "430"]
    ]  # fmt: skip
    assert marked(reading, "revised") == ["180"]
    assert "hidden_text" in codes(reading)
    assert "底价" not in reading.text


def test_a_value_that_cannot_be_shown_is_in_doubt():
    def fill(book, sheet):
        sheet.write_row(0, 0, ["未算", "出错", "分数"])
        sheet.write_formula("A2", "=1+1", value="")
        sheet.write_formula("B2", "=1/0", value="#DIV/0!")
        sheet.write("C2", 0.5, book.add_format({"num_format": "# ?/?"}))

    assert marked(workbook(fill), "doubtful") == ["\ufffd", "#DIV/0!", "0.5"]
