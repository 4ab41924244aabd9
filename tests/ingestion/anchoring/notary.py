"""AntChain's notary gateway on loopback. It checks and makes signatures as the SDK describes, with none of its code."""

import hmac
import json
from base64 import b64encode
from contextlib import contextmanager
from datetime import UTC, datetime
from urllib.parse import parse_qsl, quote, urlsplit
from uuid import uuid4

from tests.support.web_server import web_server

NOTARY_TIME = datetime(2026, 11, 4, 8, 30, tzinfo=UTC)
TRUSTED_TIME = {"code": "200", "ts": f"{NOTARY_TIME.timestamp() * 1000:.0f}", "sn": "1", "ctsr": "c3RhbXA="}
IDENTITY = {f"customer.{name}" for name in ("user_type", "cert_type", "cert_no", "cert_name")}


class Gateway:
    """Stands in for the server's `pages`, since the path of each request carries its signed query."""

    def __init__(self, server):
        self.server, self.cases = server, set()

    def get(self, path, _missing):
        return lambda body: self.reply(dict(parse_qsl(urlsplit(path).query) + parse_qsl(body.decode())))

    def reply(self, call):
        signature = call.pop("sign")
        signed = "&".join(f"{quote(name, safe='')}={quote(value, safe='')}" for name, value in sorted(call.items()))
        result = self.act(call) if signature == self.sign(signed) else {"result_code": "INVALID_SIGNATURE"}
        response = json.dumps({"req_msg_id": call["req_msg_id"], "result_code": "OK"} | result)
        return f'{{"response":{response},"sign":"{self.sign(response) if self.server.signs_replies else ""}"}}'

    def sign(self, text):
        return b64encode(hmac.digest(self.server.secret.encode(), text.encode(), "sha1")).decode()

    def act(self, call):
        fresh, texts = uuid4().hex, self.server.texts
        match call["method"]:
            case "twc.notary.trans.create" if set(call) >= IDENTITY:
                self.cases.add(fresh)
                return {"transaction_id": fresh}
            case "twc.notary.text.create" if call["transaction_id"] in self.cases:
                texts[fresh] = call
                return {"tx_hash": fresh, "tsr": TRUSTED_TIME}
            case "twc.notary.text.get" if call["tx_hash"] in texts and not self.server.is_pending:
                return {"content": texts[call["tx_hash"]]["notary_content"], "tsr": TRUSTED_TIME}
            case "twc.notary.text.get":
                return {"result_code": "TX_NOT_FOUND"}
        return {"result_code": "INVALID_PARAMETER"}


@contextmanager
def antchain_notary():
    with web_server() as server:
        server.secret, server.texts, server.is_pending, server.signs_replies = "a shared secret", {}, False, True
        server.pages = Gateway(server)
        yield server
