"""Outside witnesses on loopback: OpenSSL as a time-stamp authority, and py-evm as a chain."""

import json
import subprocess
from collections.abc import Mapping
from contextlib import contextmanager

from tests.support.web_server import web_server

AUTHORITY_SETTINGS = """
[tsa]
default_tsa = authority
[authority]
serial = serial
signer_cert = signer.pem
signer_key = signer.key
signer_digest = sha256
default_policy = 1.2.3.4
digests = sha256
ess_cert_id_alg = sha256
"""


def openssl(folder, command, stdin=b""):
    return subprocess.run(
        ["openssl", *command.split()], cwd=folder, input=stdin, capture_output=True, check=True
    ).stdout


def make_certificate(folder, name, options=""):
    key = f"-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout {name}.key"
    openssl(folder, f"req -x509 {key} -out {name}.pem -subj /CN={name} -days 2 {options}")
    return folder / f"{name}.pem"


@contextmanager
def time_stamp_authority(folder):
    """Yields the server. Its root certificate is `folder / "root.pem"`."""
    make_certificate(folder, "root")
    usage = "-addext extendedKeyUsage=critical,timeStamping -addext basicConstraints=critical,CA:FALSE"
    make_certificate(folder, "signer", f"-CA root.pem -CAkey root.key {usage}")
    (folder / "authority.cnf").write_text(AUTHORITY_SETTINGS)

    def reply(query):
        (folder / "query.tsq").write_bytes(query)
        return openssl(folder, "ts -reply -config authority.cnf -queryfile query.tsq")

    with web_server() as server:
        server.pages["/"] = reply
        yield server


@contextmanager
def evm_chain():
    """Yields a JSON-RPC server, with the chain as `.tester` and a funded account's key as `.key`."""
    from web3 import EthereumTesterProvider, Web3

    provider = EthereumTesterProvider()
    chain = Web3(provider)

    def reply(body):
        call = json.loads(body)
        result = chain.manager._make_request(call["method"], call["params"]).get("result")
        return json.dumps({"jsonrpc": "2.0", "id": call["id"], "result": _on_the_wire(result)})

    with web_server() as server:
        server.pages["/"] = reply
        server.tester = provider.ethereum_tester
        server.key = server.tester.backend.account_keys[0].to_hex()
        yield server


def _on_the_wire(value):
    if isinstance(value, Mapping):
        # Inside a block, py-evm calls a transaction's `input` its `data`.
        renamed = {"data": "input"} if "nonce" in value else {}
        return {renamed.get(name, name): _on_the_wire(inner) for name, inner in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_on_the_wire, value))
    if isinstance(value, bytes):
        return f"0x{bytes(value).hex()}"
    return hex(value) if type(value) is int else value
