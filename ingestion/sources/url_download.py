"""Fetching one listed URL, without leaving its source's hosts."""

import mimetypes
import time
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from email.message import Message
from pathlib import PurePosixPath
from urllib.parse import unquote, urljoin, urlsplit

import requests
import urllib3
from django.core.exceptions import ValidationError

from core.bilingual import Bilingual
from core.outbound import AddressRefusedError, guarded_session, validate_url

MAX_REDIRECTS = 5
MAX_SECONDS = 300
DEFAULT_PORTS = {"http": 80, "https": 443}

CAUSES = {
    "private_address": Bilingual(
        "{detail} 是内网地址，运维未将其列入 HCP_PRIVATE_NETWORKS。",
        "{detail} is a private address that the operator has not listed in HCP_PRIVATE_NETWORKS.",
    ),
    "foreign_host": Bilingual(
        "重定向到了该来源之外的主机 {detail}。", "It redirects to {detail}, off the source's hosts."
    ),
    "bad_redirect": Bilingual(
        "重定向次数过多、目标无效，或从 https 降级为 http。",
        "It redirects too often, to something that is no address, or from https to http.",
    ),
    "http_status": Bilingual("服务器返回 HTTP {detail}。", "The server answered HTTP {detail}."),
    "too_large": Bilingual("文件超过 {detail} MB 的上限。", "The file is larger than the limit of {detail} MB."),
    "too_slow": Bilingual("下载超过了 {detail} 秒。", "The download took more than {detail} seconds."),
    "certificate": Bilingual("无法验证服务器的证书。", "The server's certificate could not be verified."),
    "unreachable": Bilingual("无法连接服务器，或连接中断。", "The server could not be reached, or broke off."),
    "credential": Bilingual(
        "密钥更换后凭据无法解密，请重新填写。", "The credential was stored under another secret key. Enter it again."
    ),
}


class FetchError(Exception):
    def __init__(self, code: str, detail: object = "") -> None:
        super().__init__(code)
        self.code = code
        self.message = CAUSES[code].format(detail=detail)


@dataclass(frozen=True)
class Fetched:
    name: str
    content: bytes


def host_of(url: str) -> str:
    """The host, with its port unless that is the usual one: another port may be another party's service."""
    parts = urlsplit(url)
    host = (parts.hostname or "").rstrip(".")
    host = f"[{host}]" if ":" in host else host
    return host if parts.port in (None, DEFAULT_PORTS.get(parts.scheme)) else f"{host}:{parts.port}"


def fetch(url: str, hosts: Collection[str], credential: Mapping[str, str], max_megabytes: int) -> Fetched:
    """The credential goes only to the listed URL's own host."""
    home, deadline = host_of(url), time.monotonic() + MAX_SECONDS
    try:
        with guarded_session() as session:
            for _ in range(MAX_REDIRECTS + 1):
                headers = credential if host_of(url) == home else {}
                with session.get(url, headers=headers, stream=True) as response:
                    if not response.is_redirect:
                        return Fetched(_name(response), _body(response, max_megabytes, deadline))
                    url = _redirected(url, response.headers["Location"], hosts)
    except AddressRefusedError as error:
        raise FetchError("private_address", error.address) from None
    except requests.exceptions.SSLError:
        raise FetchError("certificate") from None
    except (requests.RequestException, urllib3.exceptions.HTTPError, UnicodeError):
        raise FetchError("unreachable") from None
    raise FetchError("bad_redirect")


def _redirected(url: str, location: str, hosts: Collection[str]) -> str:
    try:
        target = urljoin(url, _header_text(location))
        validate_url(target)
    except (ValueError, ValidationError):
        raise FetchError("bad_redirect") from None
    if host_of(target) not in hosts:
        raise FetchError("foreign_host", host_of(target))
    if (urlsplit(url).scheme, urlsplit(target).scheme) == ("https", "http"):
        raise FetchError("bad_redirect")
    return target


def _body(response: requests.Response, max_megabytes: int, deadline: float) -> bytes:
    if response.status_code != 200:
        raise FetchError("http_status", response.status_code)
    content = bytearray()
    while piece := response.raw.read1(2**16, decode_content=True):
        content += piece
        if len(content) > max_megabytes * 2**20:
            raise FetchError("too_large", max_megabytes)
        if time.monotonic() > deadline:
            raise FetchError("too_slow", MAX_SECONDS)
    if response.raw.length_remaining:
        raise FetchError("unreachable")
    return bytes(content)


def _name(response: requests.Response) -> str:
    headers = Message()
    headers["Content-Disposition"] = _header_text(response.headers.get("Content-Disposition", ""))
    path = PurePosixPath(unquote(headers.get_filename() or urlsplit(response.url).path))
    name = path.name or host_of(response.url)
    media_type = response.headers.get("Content-Type", "").partition(";")[0].strip()
    return name if path.suffix[1:].isalpha() else name + (mimetypes.guess_extension(media_type) or "")


def _header_text(value: str) -> str:
    """Servers send UTF-8 in headers, which HTTP clients decode as Latin-1."""
    return value.encode("latin-1").decode(errors="replace")
