"""How to get into the demo."""

import json
from typing import Any

from django.conf import settings

from hcp_site.demo.seeding import CREDENTIALS
from hcp_site.home import Home

WRONG_ANSWER = "本合同的借款金额为人民币500元。"


def publish_demo(home: Home) -> None:
    """Written last, so that a script may take the file as the sign that the demo is ready."""
    home.write_private("demo.json", json.dumps({"url": settings.HCP_URL, **_credentials(home)}, indent=2) + "\n")


def demo_logins(home: Home) -> str:
    demo = _credentials(home)
    body = json.dumps({"snapshot": demo["snapshot"], "answer": WRONG_ANSWER}, ensure_ascii=False)
    return "\n".join(
        [
            "Sign in as demo-counsel to work the queue:",
            *(f"  {user['username']:<16}{user['password']}  ({user['role']})" for user in demo["users"]),
            "",
            "Post a wrong answer (the contract says 500万元):",
            f"  curl {settings.HCP_URL}/api/v1/verifications/ -H 'Authorization: Bearer {demo['api_key']}'"
            f" -H 'Content-Type: application/json' -H 'Prefer: wait=30' -d '{body}'",
        ]
    )


def _credentials(home: Home) -> dict[str, Any]:
    return dict(json.loads((home.root / CREDENTIALS).read_text()))
