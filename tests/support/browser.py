"""Open a page of ours in a real browser."""

import shutil
from contextlib import contextmanager

import pytest

_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@contextmanager
def open_page(path, *, width=1280, color_scheme="light"):
    """Yield a Playwright page. Fail if it fetched anything, raised a dialog or logged an error."""
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        pytest.skip("needs chromium on PATH")
    address = path.resolve().as_uri()
    faults = []

    def note_request(request):
        if not request.url.startswith((address, "data:")):
            faults.append(f"fetched {request.url}")

    def note_dialog(dialog):
        faults.append(f"ran a script: {dialog.message}")
        dialog.dismiss()

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=_QUIET)
        page = browser.new_page(
            viewport={"width": width, "height": 900}, color_scheme=color_scheme, offline=True
        )
        page.on("request", note_request)
        page.on("dialog", note_dialog)
        page.on("console", lambda line: line.type == "error" and faults.append(line.text))
        page.goto(address)
        yield page
        browser.close()
    assert not faults, faults
