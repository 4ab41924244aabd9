import socket
import subprocess
import time

import boto3
import pytest
from botocore.exceptions import BotoCoreError, ClientError
from django.conf import settings

from hcp_site.embedded.packages import install


@pytest.fixture
def s3_server(monkeypatch, tmp_path):
    """The bucket `hcp` on a real MinIO server, which the AWS_* variables now name."""
    program = install(settings.HCP_HOME, "s3", ["minio-server"]) / "minio"
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    environment = {
        **dict.fromkeys(
            ["MINIO_ROOT_USER", "MINIO_ROOT_PASSWORD", "AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"], "a" * 12
        ),
        **dict.fromkeys(["MINIO_UPDATE", "MINIO_BROWSER"], "off"),
        "AWS_ENDPOINT_URL": f"http://{address}",
        "AWS_EC2_METADATA_DISABLED": "true",
    }
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    command = [program, "server", "--quiet", "--address", address, "--certs-dir", tmp_path, tmp_path / "data"]
    with subprocess.Popen(command) as server:
        try:
            yield _new_bucket()
        finally:
            server.kill()


def _new_bucket():
    for _ in range(100):
        try:
            return boto3.Session().resource("s3").create_bucket(Bucket="hcp")
        except (BotoCoreError, ClientError):
            time.sleep(0.3)
    raise AssertionError("MinIO did not start")
