"""Where an installation keeps its data."""

import hashlib
import os
import secrets
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

# A Unix socket's whole path must fit in about 100 bytes.
LONGEST_SOCKET_FOLDER = 70


@dataclass(frozen=True)
class Home:
    root: Path

    @classmethod
    def from_environment(cls) -> "Home":
        # PostgreSQL runs as another user under root, and that user cannot enter root's own home.
        default = "/var/lib/hcp" if os.geteuid() == 0 else "~/.local/share/hcp"
        return cls(Path(os.environ.get("HCP_HOME") or default).expanduser().resolve())

    @property
    def sockets(self) -> Path:
        beside_data = self.root / "run"
        plain = quote(str(beside_data)) == str(beside_data)
        if plain and len(str(beside_data)) <= LONGEST_SOCKET_FOLDER:
            return beside_data
        return Path("/tmp") / f"hcp-{os.geteuid()}-{hashlib.sha256(bytes(self.root)).hexdigest()[:16]}"

    @property
    def postgres_sockets(self) -> Path:
        return self.sockets / "postgres"

    @property
    def redis_socket(self) -> Path:
        return self.sockets / "redis.sock"

    @property
    def database_url(self) -> str:
        return f"postgres://hcp@/hcp?host={self.postgres_sockets}"

    @property
    def redis_url(self) -> str:
        return f"unix://{self.redis_socket}"

    def secret_key(self) -> str:
        """Empty until `create` has run. Commands that need no server never ask for it."""
        path = self.root / "secret-key"
        return path.read_text().strip() if os.access(path, os.R_OK) else ""

    def create(self) -> None:
        self.root.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not self.secret_key():
            self.write_private("secret-key", secrets.token_urlsafe(64))

    def folder(self, name: str) -> Path:
        path = self.root / name
        path.mkdir(mode=0o700, exist_ok=True)
        return path

    def write_private(self, name: str, text: str) -> None:
        partial = self.root / f"{name}.partial"
        partial.touch(mode=0o600)
        partial.write_text(text, encoding="utf-8")
        partial.replace(self.root / name)
