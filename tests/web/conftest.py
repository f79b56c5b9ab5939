import re
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from preprocess.datasets import SAMPLE_FOLDER
from tests.support import ROOT

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
expect.set_options(timeout=30_000)

# WCAG's ratio for each visible text, against the fill behind it. It lists those under 4.5.
FAINT_TEXTS = """() => {
  const canvas = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
  const light = (...layers) => {
    for (const [colour, opacity = 1] of layers) {
      Object.assign(canvas, { fillStyle: colour, globalAlpha: opacity }).fillRect(0, 0, 1, 1);
    }
    const [r, g, b] = [...canvas.getImageData(0, 0, 1, 1).data].map((part) => ((part / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const behind = (one) => (one ? [...behind(one.parentElement), [getComputedStyle(one).backgroundColor]] : []);
  const hasText = (one) => [...one.childNodes].some((node) => node.nodeType === 3 && node.data.trim());
  return [...document.body.querySelectorAll("*")].filter((one) => {
    if (!one.checkVisibility() || !hasText(one)) return false;
    const box = one.localName === "text" && getComputedStyle(one.previousSibling);
    const back = light(...behind(one), ...(box ? [[box.fill, Number(box.fillOpacity)]] : []));
    const front = light([getComputedStyle(one)[box ? "fill" : "color"]]);
    return Math.max(back / front, front / back) < 4.5;
  }).map((one) => one.textContent);
}"""


@contextmanager
def serving(*flags):
    """The address of a real `hms serve`, which Ctrl-C must stop."""
    words = [sys.executable, "-m", "hms_dgl", "serve", "--port", "0", *map(str, flags)]
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True, cwd=ROOT) as process:
        try:
            yield re.search(r"http://\S+", process.stdout.readline())[0]
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == 130
        finally:
            process.kill()


@pytest.fixture(scope="session")
def server():
    with serving("--parser", "none") as address:
        yield address


@pytest.fixture
def parsing_server():
    """It has spaCy's parses of the sample, and fails on any other text."""
    with serving("--model", "en", "--parser", SAMPLE_FOLDER / "parses.conllu") as address:
        yield address


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("needs Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def visit(browser, server):
    """Opens the page on a phone. A test fails if a script does, or if another host is asked for anything.

    It also fails if the page, as the test leaves it, is wider than the phone or has faint text in either theme.
    """
    pages, faults = [], []

    def visit(language="en", address=server, view=""):
        page = browser.new_page(locale={"en": "en-GB", "zh": "zh-CN"}[language], viewport={"width": 360, "height": 740})
        page.on("pageerror", faults.append)
        page.on("request", lambda request: address in request.url or faults.append(request.url))
        page.goto(address + view)
        expect(page.locator("h1")).not_to_be_empty()
        pages.append(page)
        return page

    yield visit
    for page in pages:
        assert page.evaluate("() => document.documentElement.scrollWidth") <= 360
        for theme in ("light", "dark"):
            page.emulate_media(color_scheme=theme)
            assert page.evaluate(FAINT_TEXTS) == []
        page.close()
    assert not faults
