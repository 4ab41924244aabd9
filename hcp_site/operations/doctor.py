"""What `hcp doctor` looks at. Each check returns what it found, or raises an error that says what is wrong."""

import asyncio
import os
import shutil
import stat
from collections.abc import Callable
from contextlib import aclosing
from uuid import uuid4

from django.conf import settings
from django.core import mail
from django.core.cache import cache
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from accounts.password_links import has_mail
from grounding.proving.admission import kept_result
from grounding.verifier.provers.builtin import scoring
from grounding.verifier.provers.llm.prover import LlmProver, prover_settings
from hcp_site.embedded.prepare_models import adapter_warning
from hcp_site.operations import heartbeat
from inference.llm import LlmSettings
from inference.llm.client import Client, Counts
from inference.llm.server import Server

LEAST_FREE_BYTES = 2**30
LEAST_PGVECTOR = (0, 8)


class MisconfiguredError(Exception):
    pass


def home() -> str:
    root = settings.HCP_HOME.root
    if not os.access(root, os.W_OK):
        raise MisconfiguredError(f"{root} is missing or cannot be written; set HCP_HOME, or run `hcp up`")
    if shutil.disk_usage(root).free < LEAST_FREE_BYTES:
        raise MisconfiguredError(f"{root} has less than 1 GB free")
    return str(root)


def secret_key() -> str:
    path = settings.HCP_HOME.root / "secret-key"
    if len(os.environ.get("HCP_SECRET_KEY") or settings.HCP_HOME.secret_key()) < 32:
        raise MisconfiguredError("it is missing or under 32 characters; set HCP_SECRET_KEY, or run `hcp up`")
    if path.exists() and path.stat().st_mode & (stat.S_IRGRP | stat.S_IROTH):
        raise MisconfiguredError(f"other users can read {path}; run chmod 600 on it")
    return "set"


def address() -> str:
    url = str(settings.HCP_URL)
    if not url.startswith(("https://", "http://127.0.0.1", "http://localhost")):
        raise MisconfiguredError(f"HCP_URL is {url}; passwords and documents need https:// beyond this machine")
    if url.startswith("https://") and not settings.HCP_TRUSTED_PROXIES:
        raise MisconfiguredError("HCP_TRUSTED_PROXIES is empty, so every caller has the TLS proxy's address")
    return url


def database() -> str:
    with connection.cursor() as cursor:
        cursor.execute("SELECT default_version FROM pg_available_extensions WHERE name = 'vector'")
        (version,) = cursor.fetchone() or ("0",)
    if tuple(map(int, version.split("."))) < LEAST_PGVECTOR:
        raise MisconfiguredError("PostgreSQL needs the pgvector extension, 0.8 or newer")
    executor = MigrationExecutor(connection)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        raise MisconfiguredError("migrations are waiting; run `hcp up` or `hcp setup`")
    return f"migrated, with pgvector {version}"


def redis() -> str:
    cache.set("doctor", 1, 10)
    return "reachable"


def workers() -> str:
    if faults := [f"{queue}: {state}" for queue, state in heartbeat.queue_states().items() if state != heartbeat.OK]:
        raise MisconfiguredError("; ".join(faults))
    return ", ".join(heartbeat.QUEUES)


def file_store() -> str:
    default_storage.delete(default_storage.save(f"doctor-{uuid4()}", ContentFile(b"")))
    return "writable"


def models() -> str:
    scoring.load()
    return f"{', '.join(scoring.versions().values())} {adapter_warning()}".strip()


def email() -> str:
    if not has_mail():
        return "off; set HCP_EMAIL_URL to send reminders, invitations and reports"
    with mail.get_connection():
        return "reachable"


def llm() -> str:
    configured = LlmSettings.from_environment()
    if not configured.is_set:
        return "none is named here; without one, answers are quotations and extractions are off"

    async def probe() -> Server:
        async with aclosing(Client(configured, Counts())) as client:
            return await client.probe()

    server = asyncio.run(probe())
    if server.takes_schemas and not server.enforces_schemas:
        raise MisconfiguredError(f"the server of {server.model} ignores JSON schemas")
    return f"{server.model}, with a context of {server.context} tokens"


def prover() -> str:
    if (configured := prover_settings()) is None:
        return "off; the built-in prover works alone"
    connected = LlmProver.connect(configured)
    if (result := kept_result(connected.identity)) is None:
        return f"{connected.server.model} has not taken the exam here; run hcp admit"
    return f"{result.model} {'passed the exam' if result.passed else 'failed the exam, so it can only add holds'}"


CHECKS: dict[str, Callable[[], str]] = {
    "Home (HCP_HOME)": home,
    "Secret key": secret_key,
    "Address (HCP_URL)": address,
    "Database (DATABASE_URL)": database,
    "Redis (REDIS_URL)": redis,
    "Workers": workers,
    "File store (HCP_S3_BUCKET)": file_store,
    "Models": models,
    "Email (HCP_EMAIL_URL)": email,
    "LLM (HCP_LLM_URL)": llm,
    "LLM prover (HCP_PROVER_URL)": prover,
}
