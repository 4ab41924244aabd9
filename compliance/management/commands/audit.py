import re
import zipfile
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from django.core.exceptions import ImproperlyConfigured
from django.core.management import BaseCommand, CommandError, CommandParser

from accounts.models import Project
from audit.signing import public_keys
from compliance.bundle.checking import NotABundleError, Place, check_bundle
from compliance.inspection import audit_project
from ingestion.anchoring.receipts import Trusted
from ingestion.anchoring.witnesses import Witnesses

CHANGED, UNUSABLE = 1, 2
PUBLIC_KEY = re.compile(r"\b[0-9a-f]{64}\b", re.IGNORECASE)


class Command(BaseCommand):
    help = "Re-hash the files, snapshots and event chains, or check one evidence bundle. Exit 1 names what changed."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("bundle", nargs="?", type=Path, help="a bundle's ZIP or folder; needs no database")
        parser.add_argument(
            "--public-key", action="append", default=[], metavar="KEY", help="the bundle's signer: hex, or a file of it"
        )
        parser.add_argument("--authority", metavar="PEM", help="root certificates to check time stamps against")
        parser.add_argument("--chain", metavar="URL", default="", help="an EVM node to check anchors against")
        parser.add_argument("--antchain", action="store_true", help="check anchors with the HCP_ANTCHAIN_* account")
        parser.add_argument("--project", metavar="SLUG", help="audit only this project")
        parser.add_argument("--show-key", action="store_true", help="print this installation's public keys")

    def handle(self, *args: Any, bundle: Path | None, public_key: list[str], **options: Any) -> None:
        witnesses = Witnesses.from_environment()
        if options["antchain"] and not witnesses.antchain:
            raise CommandError("--antchain needs HCP_ANTCHAIN_ACCESS_KEY and its secret.", returncode=UNUSABLE)
        antchain = witnesses.antchain if options["antchain"] else None
        trusted = Trusted(options["authority"] or witnesses.authority_roots, options["chain"], antchain)
        if trusted.authority_roots and not Path(trusted.authority_roots).is_file():
            raise CommandError(f"There is no file {trusted.authority_roots}.", returncode=UNUSABLE)
        if options["show_key"]:
            self.stdout.write("\n".join(_own_keys()))
            return
        if bundle:
            keys = [key for given in public_key for key in _keys_in(given)] or _own_keys()
            faults = self._check_bundle(bundle, keys, trusted)
        else:
            _own_keys()
            faults = self._audit(options["project"], trusted)
        for fault in faults:
            # Names come from senders, and must not steer the terminal.
            self.stdout.write("".join(character if character.isprintable() else " " for character in fault))
        if faults:
            raise CommandError(f"The audit failed. Problems found: {len(faults)}.", returncode=CHANGED)

    def _audit(self, slug: str | None, trusted: Trusted) -> list[str]:
        projects = list(Project.objects.filter(**{"slug": slug} if slug else {}).order_by("pk"))
        if slug and not projects:
            raise CommandError(f"There is no project {slug}.", returncode=UNUSABLE)
        faults = []
        for project in projects:
            found = audit_project(project, trusted)
            faults += [f"{project.slug}: {fault}" for fault in found]
            if not found:
                counts = f"{project.documents.count()} files, {project.snapshots.count()} snapshots"
                self.stdout.write(f"{project.slug}: {counts} and {project.events.count()} events are intact.")
        return faults

    def _check_bundle(self, path: Path, keys: list[str], trusted: Trusted) -> list[str]:
        try:
            with ExitStack() as stack:
                top: Place = path
                if not path.is_dir():
                    archive = stack.enter_context(zipfile.ZipFile(path))
                    if twice := [name for name, count in Counter(archive.namelist()).items() if count > 1]:
                        return [f"{name} is in the bundle twice" for name in twice]
                    top = zipfile.Path(archive)
                result = check_bundle(top, keys, trusted)
        except (OSError, RuntimeError, zipfile.BadZipFile, NotABundleError) as error:
            raise CommandError(f"{path} is not an evidence bundle: {error}", returncode=UNUSABLE) from None
        if (record := result.record) and not result.faults:
            snapshot = record.snapshot.header.leaf["snapshot"]
            self.stdout.write(f"The bundle is intact. Run {record.run} on {snapshot} is {record.status}.")
            self.stdout.write("\n".join(result.notes))
        return result.faults


def _own_keys() -> list[str]:
    try:
        return public_keys()
    except ImproperlyConfigured:
        message = "This machine has no HCP secret. Set HCP_HOME or HCP_SECRET_KEY; for a bundle, give --public-key."
        raise CommandError(message, returncode=UNUSABLE) from None


def _keys_in(given: str) -> list[str]:
    is_file = not PUBLIC_KEY.fullmatch(given.strip()) and len(given) < 255 and Path(given).is_file()
    # Dropping NULs reads the UTF-16 that PowerShell's `>` writes.
    text = Path(given).read_bytes().replace(b"\0", b"").decode("ascii", "replace") if is_file else given
    if keys := PUBLIC_KEY.findall(text):
        return keys
    raise CommandError(f"{given} is neither 64 hex digits nor a file that holds them.", returncode=UNUSABLE)
