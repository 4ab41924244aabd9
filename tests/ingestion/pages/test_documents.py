import io
import zipfile

import docx
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from hcp_site.demo.files import demo_files
from ingestion.documents.readings import load_reading
from ingestion.sources.whitelist import add_source
from tests.support.cast import LOAN, RIGHT, work
from tests.support.tampering import assert_audit_passes

FILES_A_REQUEST = 50


def upload(firm, **files):
    uploads = [SimpleUploadedFile(name, content) for name, content in files.items()]
    page = firm.login("admin").post(firm.url("documents"), {"source": firm.source.pk, "files": uploads}, follow=True)
    work()
    return page


def seal_all(firm):
    firm.login("admin").post(firm.url("documents-seal"), {"everything": "1"})
    return firm.project.snapshots.latest("pk").pk


def fix(firm, words, **form):
    document = firm.project.documents.get()
    reading = load_reading(document.reading_id)
    position = next(
        index for index, chunk in enumerate(reading.chunks) if words in reading.text[chunk.start : chunk.end]
    )
    return firm.login("admin").post(firm.url("document-fix", document.pk, document.reading_id, position), form)


def chunk_texts(firm):
    return list(firm.project.documents.get().reading.chunks.order_by("position").values_list("text", flat=True))


def test_bad_files_name_their_cause_and_spoil_no_other(firm):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as members:
        members.writestr("合同/借款合同.txt", LOAN.encode("gb18030"))
        members.writestr("合同/损坏.pdf", b"%PDF-1.7 cut short")
    upload(firm, **{"合同.zip": archive.getvalue(), "空.txt": b""})
    documents = {document.name.split("/")[-1]: document for document in firm.project.documents.all()}
    assert {name: document.status for name, document in documents.items()} == {
        "借款合同.txt": "ready",
        "损坏.pdf": "failed",
        "空.txt": "failed",
    }
    assert "empty" in firm.login("counsel").get(firm.url("document", documents["空.txt"].pk)).text
    assert firm.api.verify(seal_all(firm), RIGHT)["status"] == "released"


def test_a_pdf_shows_its_outline_and_a_cited_span_on_the_original(firm):
    upload(firm, **{"借款合同.pdf": dict(demo_files())["借款合同.pdf"]})
    document = firm.project.documents.get()
    start = load_reading(document.reading_id).text.index("上海仲裁委员会")
    counsel = firm.login("counsel")
    page = counsel.get(firm.url("document", document.pk), {"at": start, "to": start + 7})
    assert '<mark class="cited">上海仲裁委员会</mark>' in page.text
    assert (page.context["page"].number, len(page.context["boxes"])) == (2, 1)
    assert any("第五条" in entry.title for entry in page.context["outline"])
    assert counsel.get(firm.url("document-page-image", document.pk, 2)).content.startswith(b"\x89PNG")
    assert counsel.get(firm.url("document-page-image", document.pk, 3)).status_code == 404


def test_markup_in_a_document_stays_text_and_its_original_is_a_download(firm):
    upload(firm, **{"<b>.html": "<p>第一条 &lt;script&gt;alert(1)&lt;/script&gt; 不得转租。</p>".encode()})
    document = firm.project.documents.get()
    assert "<script>alert" not in firm.login("admin").get(firm.url("document", document.pk)).text
    original = firm.login("admin").get(firm.url("document-original", document.pk))
    assert original["Content-Disposition"].startswith("attachment")


def test_a_fix_makes_a_new_reading_and_leaves_the_sealed_one(firm):
    upload(firm, **{"loan.txt": LOAN.replace("500万元", "5OO万元").encode()})
    before = seal_all(firm)
    fix(firm, "5OO", action="replace", text=RIGHT)
    assert firm.project.documents.get().readings.count() == 2
    assert firm.api.verify(before, RIGHT)["status"] == "pending_review"
    assert firm.api.verify(seal_all(firm), RIGHT)["status"] == "released"


def test_a_wrong_cut_can_be_split_and_joined(firm):
    upload(firm, **{"lease.txt": "第一条 租金按月支付。押金期满退还。".encode()})
    fix(firm, "押金", action="split", split_before="押金")
    assert chunk_texts(firm) == ["第一条 租金按月支付。", "押金期满退还。"]
    fix(firm, "押金", action="join")
    assert len(chunk_texts(firm)) == 1


def tracked_change(firm):
    word, content = docx.Document(), io.BytesIO()
    inserted = f'<w:ins {nsdecls("w")} w:id="1" w:author="a"><w:r><w:t>五万元。押金不退。</w:t></w:r></w:ins>'
    word.add_paragraph("第一条 违约金为")._p.append(parse_xml(inserted))
    word.save(content)
    upload(firm, **{"draft.docx": content.getvalue()})


def test_a_tracked_change_proves_nothing_until_an_admin_confirms_it(firm):
    tracked_change(firm)
    assert firm.api.verify(seal_all(firm), "违约金为五万元。")["status"] == "pending_review"
    fix(firm, "违约金", action="confirm")
    assert firm.api.verify(seal_all(firm), "违约金为五万元。")["status"] == "released"


def test_a_fix_from_a_stale_page_is_refused_and_keeps_what_was_typed(firm):
    upload(firm, **{"lease.txt": "第一条 月租金为八干元。".encode()})
    document = firm.project.documents.get()
    stale = firm.url("document-fix", document.pk, document.reading_id, 0)
    fix(firm, "八干元", action="replace", text="第一条 月租金为八千元。")
    page = firm.login("admin").post(stale, {"action": "replace", "text": "第一条 月租金为九千元。"})
    assert "corrected in the meantime" in page.text
    assert "九千元" in page.text
    assert chunk_texts(firm) == ["第一条 月租金为八千元。"]


@pytest.mark.parametrize("role", ["counsel", "auditor", "engineer"])
def test_only_admins_upload(firm, role):
    form = {"source": firm.source.pk, "files": SimpleUploadedFile("loan.txt", LOAN.encode())}
    assert firm.login(role).post(firm.url("documents"), form).status_code == 403


def test_confirming_saves_what_was_retyped_and_can_be_undone(firm):
    tracked_change(firm)
    fix(firm, "违约金", action="confirm", text="第一条 违约金为三万元。押金不退。")
    assert chunk_texts(firm) == ["第一条 违约金为三万元。押金不退。"]
    document = firm.project.documents.get()
    assert load_reading(document.reading_id).marks == ()
    fixed = seal_all(firm)

    for _ in range(2):
        firm.login("admin").post(firm.url("document-undo-fix", document.pk, document.reading_id))
    assert chunk_texts(firm) == ["第一条 违约金为五万元。押金不退。"]
    assert load_reading(firm.project.documents.get().reading_id).marks
    assert "misread" in firm.api.verify(fixed, "违约金为三万元。", historical=True)["findings"][0]["message"]
    assert_audit_passes()


def test_enter_in_the_split_box_saves_the_text_and_the_split_and_confirms_nothing(firm, page_for):
    tracked_change(firm)
    page = page_for("admin")
    page.goto(firm.url("document", firm.project.documents.get().pk))
    page.get_by_role("link", name="Fix").click()
    page.get_by_label("Text").fill("第一条 违约金为三万元整。押金不退。")
    page.get_by_label("Split before these words").fill("押金")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Undo the last fix").wait_for()
    assert chunk_texts(firm) == ["第一条 违约金为三万元整。", "押金不退。"]
    assert load_reading(firm.project.documents.get().reading_id).marks


def test_sealing_all_waits_for_files_being_read_and_shows_its_progress(firm):
    upload(firm, **{"loan.txt": LOAN.encode()})
    for name, text in {
        "loan.txt": LOAN.replace("500", "600"),
        "lease.txt": "第一条 不得转租。",
        "bad.pdf": "x",
    }.items():
        firm.api.upload(name, text)
    snapshot, admin = seal_all(firm), firm.login("admin")
    assert firm.api.get(f"snapshots/{snapshot}/").json()["unread"] == 3
    assert all("1 of 4" in admin.get(url).text for url in (firm.url("documents"), firm.url("snapshot", snapshot)))
    work()
    sealed = firm.api.get(f"snapshots/{snapshot}/").json()
    in_force = {str(document.pk) for document in firm.project.documents.in_force()}
    assert (sealed["status"], set(sealed["documents"]), len(in_force)) == ("sealed", in_force, 2)
    assert_audit_passes()


def test_a_folder_keeps_its_paths_and_loses_its_clutter_and_tick_all_skips_old_versions(firm, page_for, tmp_path):
    upload(firm, **{"loan.txt": LOAN.encode()})
    upload(firm, **{"loan.txt": LOAN.replace("500", "600").encode()})
    scans = add_source(firm.project, "Scans", actor=None)
    wanted = [f"2026/{number}.txt" for number in range(FILES_A_REQUEST)] + ["2027/0.txt"]
    for name in [*wanted, ".DS_Store", "2026/~$0.docx"]:
        (tmp_path / "合同" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "合同" / name).write_text("第一条 不得转租。")
    page = page_for("admin")
    page.goto(firm.url("source", scans.pk))
    page.get_by_label("Name", exact=True).fill("Scanned")
    page.get_by_role("button", name="Rename").click()
    page.get_by_role("heading", name="Scanned").wait_for()
    page.get_by_role("link", name="Upload documents").click()
    page.get_by_label("Or a folder").set_input_files(tmp_path / "合同")
    page.get_by_role("button", name="Upload", exact=True).click()
    page.get_by_text(f"Files received: {len(wanted)}.").wait_for()
    assert sorted(scans.documents.values_list("name", flat=True)) == sorted(f"合同/{name}" for name in wanted)

    page.get_by_label("Tick all").check()
    page.get_by_role("button", name="Seal the ticked documents").click()
    page.wait_for_url("**/snapshots/**")
    assert set(firm.project.snapshots.get().documents.all()) == set(firm.project.documents.filter(superseded_by=None))


def test_a_page_that_waits_goes_on_asking_after_the_network_was_cut(firm, page_for):
    upload(firm, **{"loan.txt": LOAN.encode()})
    firm.project.documents.update(status="reading")
    page = page_for("admin")
    page.goto(firm.url("documents"))
    page.context.set_offline(True)
    page.get_by_text("The server did not answer").wait_for()
    firm.project.documents.update(status="ready")
    page.context.set_offline(False)
    page.get_by_text("Files read:").wait_for(state="detached")
