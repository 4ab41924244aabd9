"""Traces the system calls of a whole installation, since a native library's connections never pass through Python."""

import ipaddress
import os
import re
import shutil

import pymupdf
import pytest
from platformdirs import user_cache_path

from core import NO_TELEMETRY
from tests.end_to_end.test_main_path import RIGHT

ADDRESS = re.compile(r'sin6?_port=htons\((\d+)\).*?(?:inet_addr\(|inet_pton\(AF_INET6, )"([^"]+)"')
DNS_PORT = 53
DOWNLOADS = {"hcp", "huggingface", "rattler"}


def scan():
    page = pymupdf.open().new_page(width=420, height=120)
    page.insert_text((20, 60), "1. The deposit is 500 dollars.", fontsize=20)
    return page.get_pixmap(dpi=120).tobytes("png")


def cache_with_the_downloads(folder):
    folder.mkdir()
    for name in DOWNLOADS:
        user_cache_path(name).mkdir(exist_ok=True)
        (folder / name).symlink_to(user_cache_path(name))
    return folder


def test_a_start_an_import_and_a_verification_try_no_outside_connection(from_wheel, tmp_path):
    if not (strace := shutil.which("strace")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("strace is not installed")
    cache, trace = cache_with_the_downloads(tmp_path / "cache"), tmp_path / "trace"
    stack = from_wheel(tmp_path / "home", XDG_CACHE_HOME=str(cache))
    # HCP must turn telemetry off by itself, and a proxy on loopback would hide a connection.
    stack.environment = {name: value for name, value in stack.environment.items() if name not in NO_TELEMETRY}
    assert stack.run("fetch").returncode == 0
    stack.environment = {name: value for name, value in stack.environment.items() if "proxy" not in name.lower()}
    calls = "--trace=connect,sendto,sendmsg,sendmmsg"
    stack.program = [
        strace,
        "--daemonize",
        "--follow-forks",
        "--seccomp-bpf",
        calls,
        "-s0",
        f"-o{trace}",
        *stack.program,
    ]

    with stack:
        assert stack.upload("scan.png", scan())["status"] == "ready"
        assert stack.post("verifications/", snapshot=stack.demo["snapshot"], answer=RIGHT)["status"] == "released"

    reached = {(host, int(port)) for port, host in ADDRESS.findall(trace.read_text())}
    assert ("127.0.0.1", stack.port) in reached
    assert {
        (host, port) for host, port in reached if port == DNS_PORT or not ipaddress.ip_address(host).is_loopback
    } == set()
    # ONNX Runtime queues its telemetry here, and sends it later.
    assert {path.name for path in cache.iterdir()} == DOWNLOADS
