import pytest

from ingestion.reading import read_file
from tests.ingestion.reading.builders import articles, codes, marked, records, texts


def read(body):
    fonts = r"{\fonttbl{\f0\fcharset0 Arial;}{\f1\fcharset134 SimSun;}{\f2\fcharset2 Wingdings;}}"
    return read_file(rf"{{\rtf1\ansi\ansicpg1252\deff0{fonts}{{\info{{\title Draft}}}}{body}}}".encode(), "a.rtf")


def gbk(text):
    return r"{\f1 " + "".join(rf"\'{byte:02x}" for byte in text.encode("gbk")) + "}"


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (r"Fee \'a3250, \{net\}", "Fee £250, {net}"),
        (gbk("第一条 押金"), "第一条 押金"),
        (r"\uc2\u25276\'d1\'ba\u-28207\'bd\'f0\uc0\u-10174 \u-8265 ", "押金𠮷"),
        (r"10{\super 6} m", "10⁶ m"),
        (r"{\header Secret}{\*\unknown x}Rent{\footer 1}", "Rent"),
        (r"See {\field{\*\fldinst REF a}{\fldrslt clause 5}}", "See clause 5"),
        (r"Fee {\field{\*\fldinst SYMBOL 163}{\fldrslt}}9", "Fee £9"),
        (r"{\f2 \'fe}Air {\f2 \'a8}Sea", "☑Air ☐Sea"),
        (r"{\field{\*\fldinst FORMCHECKBOX{\*\formfield{\fftype1\ffres25\ffdefres1}}}{\fldrslt}}Air", "☑Air"),
        (r"{\field{\*\fldinst FORMCHECKBOX{\*\formfield{\fftype1\ffres0\ffdefres1}}}{\fldrslt}}Air", "☐Air"),
        (r"{\field{\*\fldinst FORMCHECKBOX}{\fldrslt}}Air", "☐Air"),
        (r"{\pict\bin3 }}}}Rent", "Rent"),
    ],
)
def test_text_reads_as_word_shows_it(body, text):
    assert read(body).text == text


def test_changes_are_accepted_and_marked_and_hidden_words_left_out():
    reading = read(r"Pay in {\deleted ten}{\revised five} days\v  or never\v0 .\par {\strike No} interest.")
    assert reading.text == "Pay in five days.\nNo interest."
    assert marked(reading, "revised") == ["n five", "No"]
    assert "hidden_text" in codes(reading)


def test_list_numbers_notes_and_tables_keep_their_places():
    row = r"\trowd{}\cellx2000\cellx4000\pard\intbl {}\cell {}\cell\row"
    reading = read(
        r"{\listtext\pard\plain 1.\tab}\pard Rent is due{\footnote\pard Monthly.} in advance.\par"
        + row.format("", "Party", "Share")
        + row.format(r"\clvmgf", "Tenant", "30%")
        + row.format(r"\clvmrg", "", "70%")
        + r"\pard{\listtext 2.\tab}No pets.\par"
    )
    assert articles(reading) == ["1", "2"]
    assert texts(reading)[:2] == ["1. Rent is due in advance.", "Monthly."]
    assert records(reading) == [{"Party": "Tenant", "Share": "30%"}, {"Party": "Tenant", "Share": "70%"}]
