"""PostgreSQL refuses to run as root, so under root it gets a system account of its own."""

import os
import pwd
import stat
import struct
import subprocess
from pathlib import Path

from hcp_site.embedded.errors import StartError

ACCOUNT = "hcp-postgres"
ACL_ATTRIBUTE = "system.posix_acl_access"
ACL_ENTRY = struct.Struct("<HHI")
ACL_HEADER = struct.pack("<I", 2)
OWNER, NAMED_USER, GROUP, MASK, OTHERS = 0x01, 0x02, 0x04, 0x10, 0x20
NO_ID = 0xFFFFFFFF
TRAVERSE = 1


def database_user() -> pwd.struct_passwd | None:
    """The account that PostgreSQL runs as, or None for the current user."""
    if os.geteuid() != 0:
        return None
    try:
        return pwd.getpwnam(ACCOUNT)
    except KeyError:
        command = [
            "/usr/sbin/useradd",
            "--system",
            "--no-create-home",
            "--shell",
            "/usr/sbin/nologin",
            ACCOUNT,
        ]
    try:
        subprocess.run(command, check=True, capture_output=True)
    except (OSError, subprocess.CalledProcessError) as error:
        raise StartError(f"Could not add the account {ACCOUNT}; add it, or start HCP as an ordinary user.") from error
    return pwd.getpwnam(ACCOUNT)


def let_reach(user: pwd.struct_passwd, folder: Path) -> None:
    """Let this one account pass through the private folders down to `folder`. It cannot list them."""
    for step in (folder, *folder.parents):
        if not step.stat().st_mode & stat.S_IXOTH:
            try:
                _allow_traversal(step, user.pw_uid)
            except (OSError, AttributeError) as error:
                message = f"The account {ACCOUNT} cannot enter {step}; set HCP_HOME to a folder outside it."
                raise StartError(message) from error


def _allow_traversal(folder: Path, uid: int) -> None:
    """What `setfacl -m u:UID:x` does, which a bare machine does not have."""
    mode = folder.stat().st_mode
    entries = {(OWNER, NO_ID): mode >> 6 & 7, (GROUP, NO_ID): mode >> 3 & 7, (OTHERS, NO_ID): mode & 7}
    if ACL_ATTRIBUTE in os.listxattr(folder):
        stored = os.getxattr(folder, ACL_ATTRIBUTE)[len(ACL_HEADER) :]
        entries = {(tag, who): rights for tag, rights, who in ACL_ENTRY.iter_unpack(stored)}
    entries[NAMED_USER, uid] = entries.get((NAMED_USER, uid), 0) | TRAVERSE
    entries[MASK, NO_ID] = entries.get((MASK, NO_ID), entries[GROUP, NO_ID]) | TRAVERSE
    packed = b"".join(ACL_ENTRY.pack(tag, rights, who) for (tag, who), rights in sorted(entries.items()))
    os.setxattr(folder, ACL_ATTRIBUTE, ACL_HEADER + packed)
