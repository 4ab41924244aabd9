"""The settings of an S3 bucket. Credentials and the endpoint come from the usual AWS_* variables."""

from typing import Any
from urllib.parse import urlsplit

from botocore.config import Config

# Alibaba's OSS and Tencent's COS want the bucket in the host name. MinIO and its like want it in the path.
NEED_VIRTUAL_HOSTS = (".aliyuncs.com", ".myqcloud.com")


def s3_storage(bucket: str, endpoint: str, addressing_style: str = "") -> dict[str, Any]:
    usual_style = "virtual" if (urlsplit(endpoint).hostname or "").endswith(NEED_VIRTUAL_HOSTS) else "auto"
    config = Config(
        s3={"addressing_style": addressing_style or usual_style},
        # OSS refuses trailing checksums. HCP checks each file against its own hash whenever it reads one.
        request_checksum_calculation="when_required",
        response_checksum_validation="when_required",
    )
    return {"BACKEND": "storages.backends.s3.S3Storage", "OPTIONS": {"bucket_name": bucket, "client_config": config}}
