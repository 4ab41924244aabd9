from ingestion.reading import highlight, read_file, render_page
from tests.ingestion.reading.builders import archive, articles, records, texts

OFD = 'xmlns:ofd="http://www.ofdspec.org/2016"'


def text(x, y, words, steps=None):
    steps = " ".join("2.1" if character < "\u0100" else "4.2" for character in words[:-1]) if steps is None else steps
    return (
        f'<ofd:TextObject Boundary="{x} {y} 160 6" Size="4.2" Font="1">'
        f'<ofd:TextCode X="0" Y="4" DeltaX="{steps}">{words}</ofd:TextCode></ofd:TextObject>'
    )


def cell(x, y, words):
    frame = "<ofd:AbbreviatedData>M 0 0 L 40 0 L 40 10 L 0 10 C</ofd:AbbreviatedData>"
    return f'<ofd:PathObject Boundary="{x} {y} 40 10">{frame}</ofd:PathObject>{text(x + 2, y + 2, words)}'


def ofd(*pages, template=""):
    def page(objects, more=""):
        return f"<ofd:Page {OFD}>{more}<ofd:Content><ofd:Layer>{objects}</ofd:Layer></ofd:Content></ofd:Page>"

    listed = "".join(f'<ofd:Page BaseLoc="Pages/{number}.xml"/>' for number in range(len(pages)))
    document = (
        f"<ofd:Document {OFD}><ofd:CommonData><ofd:PageArea><ofd:PhysicalBox>0 0 210 297</ofd:PhysicalBox>"
        '</ofd:PageArea><ofd:TemplatePage ID="9" BaseLoc="/Doc_0/form.xml"/></ofd:CommonData>'
        f"<ofd:Pages>{listed}</ofd:Pages></ofd:Document>"
    )
    root = f"<ofd:OFD {OFD}><ofd:DocBody><ofd:DocRoot>Doc_0/Document.xml</ofd:DocRoot></ofd:DocBody></ofd:OFD>"
    drawn = {f"Doc_0/Pages/{at}.xml": page(each, '<ofd:Template TemplateID="9"/>') for at, each in enumerate(pages)}
    return archive({"OFD.xml": root, "Doc_0/Document.xml": document, "Doc_0/form.xml": page(template)} | drawn)


def test_an_ofd_is_read_by_place_with_its_tables_pages_and_boxes():
    table = "".join(
        cell(30 + 40 * (at % 2), 60 + 10 * (at // 2), each) for at, each in enumerate(["期次", "金额", "首期", "900"])
    )
    data = ofd(
        text(30, 48, "第二条 Million Ltd应付¥1,250.50。") + text(30, 40, "第一条 罚款三千元。") + table,
        text(30, 40, "第三条\u3000本决定即日生效。", "g 11 4.2"),
    )
    reading = read_file(data, "a.ofd")
    assert texts(reading)[:2] == ["第一条 罚款三千元。", "第二条 Million Ltd应付¥1,250.50。"]
    assert (articles(reading), reading.format, reading.marks) == (["第一条", "第二条", "第三条"], "ofd", ())
    assert records(reading) == [{"期次": "首期", "金额": "900"}]
    [box] = highlight(reading, reading.text.index("第三条"), len(reading.text))
    assert (box.page, round(box.x0 * 210)) == (2, 30)
    assert render_page(data, 2).startswith(b"\x89PNG")


def test_a_forms_printed_words_come_from_its_template():
    data = ofd(text(43, 40, "八百元", ""), template=text(30, 40, "税额："))
    assert read_file(data, "a.ofd").text == "税额：八百元"
