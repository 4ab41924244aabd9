"""Server programs, installed from conda-forge with no root, Docker or conda."""

import asyncio
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from hcp_site.embedded.errors import StartError
from hcp_site.home import Home

# A PostgreSQL data folder opens only under the major version that made it.
SERVERS = ("postgresql 18.*", "pgvector >=0.8", "redis-server >=7")


def install(home: Home, name: str, specs: Sequence[str]) -> Path:
    """Install `specs` under the home unless they are there already, and return the folder of programs."""
    prefix = home.root / name
    receipt = prefix / "hcp-receipt.json"
    # Programs have their folder's path built in, so a moved home installs them again.
    wanted = json.dumps({"specs": specs, "prefix": str(prefix)})
    if not receipt.exists() or receipt.read_text() != wanted:
        names = ", ".join(spec.split()[0] for spec in specs)
        print(f"Downloading {names} from conda-forge", file=sys.stderr, flush=True)
        _download(prefix, specs, names)
        receipt.write_text(wanted)
    return prefix / "bin"


def _download(prefix: Path, specs: Sequence[str], names: str) -> None:
    # In a process of its own: the installer's native threads neither fork nor shut down cleanly.
    command = [sys.executable, "-m", __name__, str(prefix), *specs]
    shutil.rmtree(prefix, ignore_errors=True)
    result = subprocess.run(command, stdout=subprocess.PIPE, text=True, umask=0o022, check=False)
    if result.returncode:
        cause = result.stdout.strip().partition("\n")[0].rstrip(".")
        remedy = "check the network, or name a mirror in HCP_CONDA_CHANNEL"
        raise StartError(f"Could not download {names} from conda-forge ({cause}); {remedy}.")


async def _solve_and_install(prefix: str, specs: Sequence[str]) -> None:
    import rattler

    channel = os.environ.get("HCP_CONDA_CHANNEL") or "conda-forge"
    records = await rattler.solve([channel], specs, virtual_packages=rattler.VirtualPackage.detect())
    await rattler.install(records, prefix, show_progress=True)


if __name__ == "__main__":
    try:
        asyncio.run(_solve_and_install(sys.argv[1], sys.argv[2:]))
    except Exception as error:
        print(error, flush=True)
        os._exit(1)
    os._exit(0)
