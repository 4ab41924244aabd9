import ssl

import pytest
import requests
from django.core.exceptions import ValidationError

from core.outbound import AddressRefusedError, guarded_session, is_allowed, validate_url
from tests.support.web_server import web_server
from tests.support.witnesses import make_certificate

NOT_PUBLIC = [
    *("127.0.0.1", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.1.1", "100.64.0.1", "0.0.0.0", "224.0.0.1"),
    *("::1", "::", "fc00::1", "fe80::1", "ff02::1", "::ffff:10.0.0.1", "::10.0.0.1", "64:ff9b::a00:1", "2002:a00:1::"),
]


@pytest.mark.parametrize("address", NOT_PUBLIC)
def test_an_address_that_is_not_public_is_not_allowed(address):
    assert not is_allowed(address)


@pytest.mark.parametrize("address", ["93.184.216.34", "2606:2800:220:1::1", "::ffff:93.184.216.34"])
def test_a_public_address_is_allowed(address):
    assert is_allowed(address)


def test_the_operator_allows_networks_one_by_one(monkeypatch):
    monkeypatch.setenv("HCP_PRIVATE_NETWORKS", "10.2.0.0/16, 192.168.1.5")
    assert [is_allowed(each) for each in ("10.2.9.9", "192.168.1.5", "10.3.0.1")] == [True, True, False]


@pytest.mark.parametrize(
    "url",
    [
        "file:///etc/passwd",
        "ftp://a.example/",
        "http://",
        "http://a:b@c.example/",
        "http://a.example:x/",
        "http://a\\b/",
    ],
)
def test_only_plain_web_addresses_are_valid(url):
    with pytest.raises(ValidationError):
        validate_url(url)


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "2130706433", "127.1"])
def test_loopback_is_refused_however_it_is_written(host):
    with web_server() as server, pytest.raises(AddressRefusedError):
        guarded_session().get(f"http://{host}:{server.server_port}/")
    assert server.seen == []


def test_an_allowed_server_is_reached_directly_and_its_redirects_are_not_followed(monkeypatch):
    monkeypatch.setenv("HCP_PRIVATE_NETWORKS", "127.0.0.1")
    with web_server() as server, web_server() as other:
        monkeypatch.setenv("http_proxy", other.url)
        server.pages["/"] = (302, {"Location": other.url}, b"")
        assert guarded_session().get(server.url).status_code == 302
    assert other.seen == []


def test_https_is_guarded_and_its_certificate_is_checked(monkeypatch, tmp_path):
    certificate = make_certificate(tmp_path, "server", "-addext subjectAltName=IP:127.0.0.1")
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, tmp_path / "server.key")
    with web_server(tls) as server:
        server.pages["/"] = "hello"
        with pytest.raises(AddressRefusedError):
            guarded_session().get(server.url)
        monkeypatch.setenv("HCP_PRIVATE_NETWORKS", "127.0.0.1")
        with pytest.raises(requests.exceptions.SSLError):
            guarded_session().get(server.url)
        monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(certificate))
        assert guarded_session().get(server.url).text == "hello"
