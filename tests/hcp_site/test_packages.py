import io
import json
import tarfile

import pytest

from hcp_site.embedded.errors import StartError
from hcp_site.embedded.packages import install
from hcp_site.home import Home

PACKAGE = {"name": "greeter", "version": "1.0", "build": "0", "build_number": 0, "depends": [], "subdir": "noarch"}


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """A channel in a folder, with one package that conda-forge does not have."""
    (noarch := tmp_path / "mirror/noarch").mkdir(parents=True)
    files = {"info/index.json": json.dumps(PACKAGE), "info/files": "bin/greet\n", "bin/greet": "hello"}
    with tarfile.open(noarch / "greeter-1.0-0.tar.bz2", "w:bz2") as archive:
        for name, text in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text.encode()))
    (noarch / "repodata.json").write_text(json.dumps({"packages": {"greeter-1.0-0.tar.bz2": PACKAGE}}))
    monkeypatch.setenv("HCP_CONDA_CHANNEL", noarch.parent.as_uri())
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


def test_servers_come_from_the_mirror_that_is_named(mirror, tmp_path):
    assert (install(Home(tmp_path), "servers", ["greeter"]) / "greet").read_text() == "hello"


def test_a_failed_download_says_how_to_name_a_mirror(mirror, tmp_path):
    with pytest.raises(StartError, match="HCP_CONDA_CHANNEL"):
        install(Home(tmp_path), "servers", ["postgresql"])
