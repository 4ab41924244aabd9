import io
import json
import random
import zipfile
import zlib

import pymupdf
import pytest
from django.core.management import CommandError, call_command
from PIL import Image

from ingestion.reading import UnreadableFileError, limits, read_file, read_file_limited, unpack
from tests.ingestion.reading.builders import Pdf, archive, codes, docx, paragraph

TEXT = "第一条 租金十元。"


def pdf(**options):
    return Pdf().lines(TEXT).bytes(**options)


def pdf_bomb():
    document = pymupdf.open(stream=pdf())
    contents = document[0].get_contents()[0]
    document.update_stream(contents, zlib.compress(bytes(limits.PART_BYTES + 1), 1), compress=False)
    document.xref_set_key(contents, "Filter", "/FlateDecode")
    return document.tobytes()


def picture(size):
    Image.new("1", size, 1).save(output := io.BytesIO(), "PNG")
    return output.getvalue()


def many_pages():
    document = pymupdf.open(stream=pdf())
    for _ in range(limits.PAGES):
        document.get_new_xref()  # a file with fewer objects than pages counts as damaged
    pages = int(document.xref_get_key(document.pdf_catalog(), "Pages")[1].split()[0])
    document.xref_set_key(pages, "Kids", f"[{f'{document.page_xref(0)} 0 R ' * (limits.PAGES + 1)}]")
    document.xref_set_key(pages, "Count", str(limits.PAGES + 1))
    return document.tobytes()


BAD_FILES = [
    ("empty", "a.pdf", lambda: b""),
    ("no_text", "a.txt", lambda: b" \n\n"),
    ("no_text", "a.docx", lambda: docx(paragraph(""))),
    ("no_text", "a.pdf", lambda: Pdf().bytes()),
    ("no_text", "a.html", lambda: b"<html><script>x</script></html>"),
    ("encrypted", "a.pdf", lambda: pdf(encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="u", owner_pw="o")),
    ("damaged", "a.pdf", lambda: pdf()[:-200]),
    ("damaged", "a.docx", lambda: docx(paragraph(TEXT))[:-40]),
    ("damaged", "a.docx", lambda: docx("<w:p>")),
    ("damaged", "a.png", lambda: Pdf().lines(TEXT).scan()[:2000]),
    ("encoding", "a.txt", lambda: (TEXT * 20).encode()[:-1]),
    ("encoding", "a.txt", lambda: random.Random(1).randbytes(3000)),
    ("misnamed", "a.pdf", lambda: b"<html>Sign in to download</html>"),
    ("misnamed", "a.docx", lambda: TEXT.encode()),
    ("unsupported", "a.pptx", lambda: archive({"[Content_Types].xml": "", "ppt/presentation.xml": ""})),
    ("damaged", "a.rtf", lambda: rb"{\rtf1 {\b Rent} is"),
    ("damaged", "a.xlsx", lambda: archive({"[Content_Types].xml": "", "xl/workbook.xml": ""})),
    ("damaged", "a.ofd", lambda: archive({"OFD.xml": "<OFD><DocRoot>Doc_0/Document.xml</DocRoot></OFD>"})),
    ("damaged", "a.csv", lambda: b'Item,Price\n"Steel,300\nSand,120\n'),
    ("damaged", "a.eml", lambda: b"To: a@example.org\nContent-Type: multipart/mixed; boundary=x\n\n--x\n\nRent is"),
    ("too_many_columns", "a.csv", lambda: b"a," * 300 + b"\n" + b"1," * 300),
    ("bomb", "a.xlsx", lambda: archive({"[Content_Types].xml": "", "xl/a.xml": " " * (limits.PART_BYTES + 1)})),
    ("bomb", "a.ofd", lambda: archive({"OFD.xml": " " * (limits.PART_BYTES + 1)})),
    ("bomb", "a.docx", lambda: docx(" " * limits.PART_BYTES)),
    ("bomb", "a.pdf", pdf_bomb),
    ("too_many_pixels", "a.png", lambda: picture((20_000, 20_000))),
    ("too_many_pages", "a.pdf", many_pages),
    ("too_long", "a.txt", lambda: b"a" * (limits.CHARACTERS + 1)),
    ("too_large", "a.txt", lambda: bytes(limits.FILE_BYTES + 1)),
    ("too_deep", "a.html", lambda: b"<div>" * 5000 + b"Rent"),
]


@pytest.mark.parametrize(("code", "name", "make"), BAD_FILES, ids=[f"{code}-{name}" for code, name, _ in BAD_FILES])
def test_a_bad_file_is_refused_with_its_cause(code, name, make):
    with pytest.raises(UnreadableFileError) as refused:
        read_file(make(), name)
    assert refused.value.code == code


def test_a_sound_file_under_the_wrong_extension_is_read_and_pointed_out():
    reading = read_file(pdf(), "a.docx")
    assert (reading.text, codes(reading)) == (TEXT, ["misnamed"])


def test_a_pdf_that_only_forbids_copying_is_read():
    assert read_file(pdf(encryption=pymupdf.PDF_ENCRYPT_AES_256, owner_pw="o", permissions=0), "a.pdf").text == TEXT


def test_the_child_process_gives_the_same_reading_and_the_same_refusal():
    assert read_file_limited(data := pdf(), "合同.pdf") == read_file(data, "合同.pdf")
    with pytest.raises(UnreadableFileError) as refused:
        read_file_limited(b"Rent", "a.pdf")
    assert refused.value.code == "misnamed"
    assert ".pdf" in refused.value.message.zh


@pytest.mark.parametrize(
    ("limit", "code"), [({"seconds": 0.05}, "too_slow"), ({"memory": 60 * limits.MEGABYTE}, "out_of_memory")]
)
def test_reading_stops_at_its_limits(limit, code):
    with pytest.raises(UnreadableFileError) as refused:
        read_file_limited(f"{TEXT}\n".encode() * 400_000, "a.txt", **limit)
    assert refused.value.code == code
    assert [read_file_limited(text.encode(), "b.txt").text for text in (TEXT, "Rent.")] == [TEXT, "Rent."]


def outcomes(data, name="a.zip"):
    return {name: getattr(content, "code", content) for name, content in unpack(data, name)}


@pytest.mark.parametrize(
    ("name", "encoding"), [("合同/租赁合同.txt", "gbk"), ("租賃契約書.txt", "big5"), ("合同/租赁合同.txt", "utf-8")]
)
def test_chinese_names_are_right_when_the_archive_does_not_say_their_encoding(name, encoding):
    stand_in = "x" * len(name.encode(encoding))
    assert outcomes(archive({stand_in: b"1"}).replace(stand_in.encode(), name.encode(encoding))) == {name: b"1"}


def test_a_bad_member_spoils_no_other():
    members = {
        "bomb.txt": bytes(50 * limits.MEGABYTE),
        "../../合同.txt": b"1",
        "__MACOSX/._合同.txt": b"",
        "inner.zip": archive({"a.docx": (word := docx(paragraph(TEXT)))}),
        "cut.zip": archive({"b.txt": b"2"})[:-10],
    }
    assert outcomes(archive(members)) == {
        "bomb.txt": "bomb", "合同.txt": b"1", "inner.zip/a.docx": word, "cut.zip": "damaged"
    }  # fmt: skip


def test_archives_are_limited_in_depth_and_number():
    nested = b"1"
    for _ in range(limits.ARCHIVE_DEPTH + 1):
        nested = archive({"a.zip": nested})
    assert list(outcomes(nested).values()) == ["too_deep"]
    crowded = archive({f"{n}.txt": b"1" for n in range(limits.ARCHIVE_FILES + 1)}, zipfile.ZIP_STORED)
    assert outcomes(crowded) == {"a.zip": "too_many_files"}


def test_any_other_file_unpacks_to_itself():
    assert outcomes(word := docx(paragraph(TEXT)), "a.docx") == {"a.docx": word}


def test_the_command_prints_one_file_as_json(tmp_path, capsys):
    (tmp_path / "合同.pdf").write_bytes(pdf())
    call_command("read", str(tmp_path / "合同.pdf"), "--json")
    printed = json.loads(capsys.readouterr().out)
    assert (printed["text"], printed["warnings"]) == (TEXT, [])
    expected = {"start": 0, "end": len(TEXT), "page": 1, "path": ["第一条"], "article": "第一条"}
    assert expected.items() <= printed["chunks"][0].items()


def test_the_command_reads_the_rest_of_a_folder_and_fails_for_the_bad_file(tmp_path, capsys):
    (tmp_path / "a.pdf").write_bytes(b"")
    (tmp_path / "b.zip").write_bytes(archive({"合同.txt": TEXT}))
    with pytest.raises(CommandError, match=r"a\.pdf: .*The file is empty") as failed:
        call_command("read", str(tmp_path))
    assert failed.value.returncode == 2
    assert TEXT in capsys.readouterr().out
