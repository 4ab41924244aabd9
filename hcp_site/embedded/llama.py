"""llama.cpp's server, for `hcp up --llm MODEL`."""

import re
import secrets
import socket
from pathlib import Path

import httpx

from hcp_site.embedded import packages
from hcp_site.embedded.errors import StartError
from hcp_site.embedded.supervisor import Service, Supervisor
from inference import hub

PACKAGES = ("llama.cpp >=9222",)
SLOTS = 3
CONTEXT = 8192
USUAL_QUANTISATION = "Q4_K_M"
HUB_NAME = re.compile(r"(?P<repository>\w[\w.-]*/[\w.-]+)(?::(?P<quantisation>[\w.-]+))?")


def start_llama(supervisor: Supervisor, model: str) -> dict[str, str]:
    """Serve a GGUF file, or a hub model such as `org/name-GGUF:Q8_0`. Returns the environment that points HCP at it."""
    weights = find_weights(model)
    programs = packages.install(supervisor.home, "llama", PACKAGES)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    name, key, url = Path(model).name.removesuffix(".gguf"), secrets.token_urlsafe(32), f"http://127.0.0.1:{port}"
    command: list[str | Path] = [programs / "llama-server", "--model", weights, "--alias", name, "--jinja"]
    command += ["--host", "127.0.0.1", "--port", str(port), "--no-webui", "--no-slots"]
    command += ["--parallel", str(SLOTS), "--ctx-size", str(SLOTS * CONTEXT)]
    # The key goes in the environment, since any user can read a command line.
    supervisor.start(Service("llama", command, {"LLAMA_API_KEY": key}, is_server=True))
    supervisor.wait_until(lambda: _is_ready(url), "llama.cpp")
    return {
        "HCP_LLM_URL": f"{url}/v1",
        "HCP_LLM_MODEL": name,
        "HCP_LLM_KEY": key,
        "HCP_LLM_MAX_LENGTH": "true",
        "HCP_LLM_CONCURRENCY": str(SLOTS),
        # A processor takes minutes over a full window.
        "HCP_LLM_TIMEOUT": "900",
    }


def find_weights(model: str) -> Path:
    path = Path(model).expanduser()
    if path.is_file():
        with path.open("rb") as file:
            if file.read(4) != b"GGUF":
                raise StartError(f"{model} is not a GGUF file.")
        return path.resolve()
    named = HUB_NAME.fullmatch(model)
    if not named or model.endswith(".gguf"):
        raise StartError(f"{model} is neither a GGUF file nor a hub name such as org/name-GGUF.")
    try:
        folder = hub.derived(("gguf", model), lambda draft: _fetch(draft, **named.groupdict()))
    except StartError:
        raise
    except Exception as error:
        cause = str(error).partition("\n")[0].rstrip(".")
        raise StartError(f"Could not download {model} ({cause}); check the name and the network.") from None
    # A model in several parts is opened by its first.
    return min(folder.rglob("*.gguf"))


def _fetch(folder: Path, repository: str, quantisation: str | None) -> None:
    from huggingface_hub import hf_hub_download, list_repo_files

    from hcp_site.embedded.gguf_export import write_gguf

    published = [name for name in list_repo_files(repository) if name.endswith(".gguf") and "mmproj" not in name]
    if not published and not quantisation:
        write_gguf(repository, folder / "model.gguf")
        return
    for name in choose_files(published, quantisation):
        hf_hub_download(repository, name, local_dir=folder)


def choose_files(published: list[str], quantisation: str | None) -> list[str]:
    if len(published) == 1 and not quantisation:
        return published
    wanted = quantisation or USUAL_QUANTISATION
    ending = re.compile(rf"(?<![a-z0-9]){re.escape(wanted)}(-\d+-of-\d+)?\.gguf$", re.IGNORECASE)
    if chosen := [name for name in published if ending.search(name)]:
        return chosen
    raise StartError(
        f"That model has no {wanted} file; name one after a colon. It has: {', '.join(published) or 'none'}."
    )


def _is_ready(url: str) -> bool:
    try:
        return httpx.get(f"{url}/health", trust_env=False).is_success
    except httpx.HTTPError:
        return False
