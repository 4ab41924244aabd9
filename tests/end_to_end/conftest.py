"""The real stack, run from a freshly built wheel in a folder that is not the checkout."""

import subprocess
import sys
import zipfile

import pytest

from benchmarks.stack import CHECKOUT, Stack


@pytest.fixture(scope="package")
def from_wheel(tmp_path_factory):
    """Makes a Stack whose code, templates, translations and weights all come from the wheel."""
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder], cwd=CHECKOUT, check=True)
    zipfile.ZipFile(next(folder.glob("*.whl"))).extractall(folder / "site")

    def make(home, **environment):
        return Stack(home, [sys.executable, "-m", "hcp_site"], {"PYTHONPATH": str(folder / "site"), **environment})

    return make


@pytest.fixture(scope="package")
def stack(from_wheel, tmp_path_factory):
    with from_wheel(tmp_path_factory.mktemp("installation") / "home") as running:
        yield running


@pytest.fixture
def sign_in(stack, new_page):
    def signed_in(username, locale="en"):
        page = new_page(locale, base_url=stack.url)
        page.goto("/")
        page.locator("[name=login]").fill(username)
        page.locator("[name=password]").fill(stack.password_of(username))
        page.keyboard.press("Enter")
        page.wait_for_url("**/p/demo/**")
        return page

    return signed_in
