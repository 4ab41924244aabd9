import errno
import shutil

import pytest
from django.core.files.storage import FileSystemStorage
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.support.cast import LOAN, RIGHT


def upload_on_the_page(firm):
    admin = firm.login("admin")
    admin.raise_request_exception = False
    return admin.post(firm.url("documents"), {"source": firm.source.pk, "files": SimpleUploadedFile("a.txt", b"1. A.")})


def assert_uploads_are_refused(firm):
    firm.api.client.raise_request_exception = False
    before, reply, page = firm.project.documents.count(), firm.api.upload("b.txt", "1. B."), upload_on_the_page(firm)
    assert (reply.status_code, reply.json()["code"]) == (507, "disk_full")
    assert (page.status_code, "The disk is full" in page.text) == (507, True)
    assert firm.project.documents.count() == before


def test_a_nearly_full_disk_turns_health_red_and_stops_uploads_but_not_verifications(firm, snapshot, client):
    assert client.get("/healthz").json()["checks"]["disk"] == "ok"
    nearly_full = shutil.disk_usage("/")._replace(free=50 * 2**20)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(shutil, "disk_usage", lambda folder: nearly_full)
        assert "uploads are refused" in client.get("/healthz").json()["checks"]["disk"]
        assert_uploads_are_refused(firm)
        assert firm.api.verify(snapshot, RIGHT)["status"] == "released"
    assert firm.api.upload("b.txt", "1. B.").status_code == 201


def test_a_write_that_finds_no_room_is_explained(firm):
    def no_room(*_):
        raise OSError(errno.EDQUOT, "Disk quota exceeded")

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(FileSystemStorage, "_save", no_room)
        assert_uploads_are_refused(firm)
    assert firm.api.upload("loan.txt", LOAN).status_code == 201
