import pytest
from django.core.files.storage import default_storage, storages
from django.core.management import call_command

from hcp_site.object_storage import s3_storage
from tests.support.cast import LOAN, RIGHT


@pytest.mark.parametrize(
    ("endpoint", "style", "address"),
    [
        ("https://oss-cn-shanghai.aliyuncs.com", "", "https://hcp.oss-cn-shanghai.aliyuncs.com/file"),
        ("https://minio.example", "", "https://minio.example/hcp/file"),
        ("https://store.example", "virtual", "https://hcp.store.example/file"),
    ],
)
def test_the_bucket_goes_where_the_service_wants_it(endpoint, style, address):
    """Signing an address sends nothing."""
    parameters = s3_storage("hcp", endpoint, style)
    parameters["OPTIONS"] |= {"endpoint_url": endpoint, "access_key": "a", "secret_key": "b", "region_name": "cn"}
    assert storages.create_storage(parameters).url("file").partition("?")[0] == address


def test_files_go_to_a_real_bucket_with_no_checksum_that_oss_refuses(firm, s3_server, settings):
    settings.STORAGES = settings.STORAGES | {"default": s3_storage("hcp", s3_server.meta.client.meta.endpoint_url)}
    headers = set()
    events = default_storage.connection.meta.client.meta.events
    events.register("before-send.s3", lambda request, **_: headers.update(map(str.lower, request.headers)))

    assert firm.api.verify(firm.api.seal(loan=LOAN), RIGHT)["status"] == "released"
    call_command("audit")
    assert LOAN.encode() in [stored.get()["Body"].read() for stored in s3_server.objects.all()]
    assert "authorization" in headers
    assert [name for name in headers if "checksum" in name or "trailer" in name] == []
