"""A real Chromium, found on PATH or in HCP_TEST_CHROMIUM."""

import os
import shutil
import threading

import pytest

from tests.support.cast import work

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    program = os.environ.get("HCP_TEST_CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def new_page(browser):
    """Opens pages with a context each, and fails the test if a script throws or the CSP blocks anything."""
    contexts, errors = [], []

    def open_page(locale="en", **options):
        from playwright.sync_api import expect

        expect.set_options(timeout=60_000)
        context = browser.new_context(locale=locale, **{"viewport": {"width": 1440, "height": 900}} | options)
        context.set_default_timeout(60_000)
        contexts.append(context)
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(error.message))
        page.on("console", lambda line: "Content Security Policy" in line.text and errors.append(line.text))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture
def page_for(live_server, firm, new_page):
    """`page_for("counsel")` is a browser page signed in to a live server, whose jobs a thread works off."""
    from django.db import connection

    stop = threading.Event()

    def keep_working():
        while not stop.wait(0.1):
            work()
        connection.close()

    def signed_in(name, **options):
        page = new_page(base_url=live_server.url, **options)
        session = firm.login(name).cookies["sessionid"].value
        page.context.add_cookies([{"name": "sessionid", "value": session, "url": live_server.url}])
        if not worker.is_alive():
            worker.start()
        return page

    worker = threading.Thread(target=keep_working)
    yield signed_in
    stop.set()
    if worker.is_alive():
        worker.join()


def serious_violations(page):
    from axe_playwright_python.sync_playwright import Axe

    violations = Axe().run(page).response["violations"]
    return [(v["id"], v["nodes"][0]["html"]) for v in violations if v["impact"] in ("serious", "critical")]
