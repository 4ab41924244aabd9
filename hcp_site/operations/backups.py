"""A backup is one tar file: a database dump, the original files, and the secret key."""

import io
import os
import shutil
import subprocess
import tarfile
import tempfile
from collections.abc import Iterator
from pathlib import Path

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management import CommandError
from django.db import connection
from psycopg.conninfo import make_conninfo
from tqdm import tqdm

from audit.checkpoints import is_newest_copy
from hcp_site.embedded import packages
from hcp_site.home import Home

DUMP = "database.dump"
SECRET_KEY = "secret-key"
FILES = "files/"
HOME_FILES = ("demo-credentials.json", "first-admin-password")


def write_backup(home: Home, target: Path) -> None:
    connection.ensure_connection()
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        dump, partial = Path(scratch) / DUMP, Path(scratch) / "backup"
        # The dump comes first: files are stored before their rows, so it names none that the copy lacks.
        _run_client(home, "pg_dump", "--format=custom", f"--file={dump}")
        partial.touch(mode=0o600)
        with tarfile.open(partial, "w") as archive:
            _add(archive, SECRET_KEY, settings.SECRET_KEY.encode())
            archive.add(dump, DUMP)
            for name in HOME_FILES:
                if (home.root / name).exists():
                    archive.add(home.root / name, name)
            # A checkpoint signed since the dump would make the restored chain look cut short.
            names = [name for name in _stored_files("") if not is_newest_copy(name)]
            for name in tqdm(names, desc="Files", disable=None):
                with default_storage.open(name) as stored:
                    _add(archive, FILES + name, stored.read())
        partial.replace(target)


def restore_backup(home: Home, source: Path) -> None:
    """The database comes last and in one transaction, so a restore that failed can simply be run again."""
    if connection.introspection.table_names():
        raise CommandError("This installation already has data. Restore into a new HCP_HOME, or an empty database.")
    with tarfile.open(source) as archive, tempfile.NamedTemporaryFile(dir=home.root) as dump:
        members = {
            member.name: content for member in archive if member.isfile() and (content := archive.extractfile(member))
        }
        if DUMP not in members or SECRET_KEY not in members:
            raise CommandError(f"{source} is not an HCP backup.")
        secret_key = members[SECRET_KEY].read().decode()
        if os.environ.get("HCP_SECRET_KEY", "") not in ("", secret_key):
            raise CommandError(f"HCP_SECRET_KEY is not the backup's; `tar -xOf {source} {SECRET_KEY}` prints that.")
        home.write_private(SECRET_KEY, secret_key)
        for name, content in tqdm(members.items(), desc="Files", disable=None):
            if name in HOME_FILES:
                home.write_private(name, content.read().decode())
            elif name.startswith(FILES):
                default_storage.save(name.removeprefix(FILES), File(io.BytesIO(content.read())))
        shutil.copyfileobj(members[DUMP], dump)
        dump.flush()
        _run_client(home, "pg_restore", "--single-transaction", "--no-owner", "--no-acl", "--no-comments", dump.name)


def _stored_files(folder: str) -> Iterator[str]:
    try:
        folders, files = default_storage.listdir(folder)
    except FileNotFoundError:
        return
    yield from (folder + name for name in files)
    for name in folders:
        yield from _stored_files(f"{folder}{name}/")


def _add(archive: tarfile.TarFile, name: str, content: bytes) -> None:
    member = tarfile.TarInfo(name)
    member.size, member.mode = len(content), 0o600
    archive.addfile(member, io.BytesIO(content))


def _run_client(home: Home, program: str, *arguments: str) -> None:
    """Run one of PostgreSQL's client programs on HCP's database. The password stays off the command line."""
    home.create()
    path = packages.install(home, "servers", packages.SERVERS) / program
    database = {
        name: value for name, value in connection.get_connection_params().items() if isinstance(value, str | int)
    }
    environment = {**os.environ, "PGPASSWORD": str(database.pop("password", ""))}
    command = [str(path), f"--dbname={make_conninfo('', **database)}", *arguments]
    result = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    if result.returncode:
        raise CommandError(" ".join(result.stderr.split()))
