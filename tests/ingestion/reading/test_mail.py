from email.message import EmailMessage

import pytest

from ingestion.reading import read_file
from tests.ingestion.reading.builders import Pdf, archive, articles, codes, docx, paragraph, texts


def mail(body="同意延期至六月一日。", **options):
    message = EmailMessage()
    message["Subject"], message["From"], message["To"] = "关于延期的确认", "法务 <a@example.org>", "b@example.org"
    message.set_content(body, **options)
    return message


def attach(message, name, data):
    message.add_attachment(data, "application", "octet-stream", filename=name)


@pytest.mark.parametrize("name", ["a.eml", "a.txt"])
@pytest.mark.parametrize("options", [{"cte": "base64"}, {"cte": "quoted-printable", "charset": "gb18030"}])
def test_mail_is_decoded(options, name):
    reading = read_file(mail(**options).as_bytes(), name)
    assert (reading.title, reading.format) == ("关于延期的确认", "eml")
    assert texts(reading)[1:] == ["From: 法务 <a@example.org>", "To: b@example.org", "同意延期至六月一日。"]


def test_attachments_are_read_with_their_mail_and_the_body_once():
    message = mail()
    message.add_alternative("<p>同意延期至六月一日。</p>", subtype="html")
    attach(message, "补充协议.docx", docx(paragraph("第一条 租期延长。")))
    attach(message, "扫描.zip", archive({"收据.pdf": Pdf().lines("第一条 已收押金。").bytes()}))
    message.add_attachment(mail("此前不同意。"))
    reading = read_file(message.as_bytes(), "a.eml")
    assert reading.text.count("同意延期") == 1
    assert articles(reading) == ["第一条", "第一条"]
    assert {"补充协议.docx", "收据.pdf", "第一条 已收押金。", "此前不同意。"} <= set(texts(reading))


def test_an_attachment_that_cannot_be_read_is_named():
    message = mail()
    attach(message, "报价.rar", b"Rar!....")
    reading = read_file(message.as_bytes(), "a.eml")
    assert codes(reading) == ["attachment"]
    assert "报价.rar" in reading.warnings[0].message.en


def test_a_typed_memo_is_no_mail():
    assert read_file(b"To: Board\nFrom: Counsel\nSubject: Rent\n\nIt is due.", "a.txt").format == "text"


def test_a_web_archive_obeys_the_stylesheet_saved_with_it():
    page = EmailMessage()
    page.set_content('<link rel=stylesheet href="a.css"><p>甲。<p class=old>乙。', subtype="html")
    page.add_related(".old{display:none}", subtype="css")
    assert read_file(page.as_bytes(), "a.mht").text == "甲。"
