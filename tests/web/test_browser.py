"""The page and the report in a real Chromium, found on PATH."""

import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect, sync_playwright
from samples import MIDDLE, docx_bytes

import lexage

CHROMIUM = next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="no Chromium on PATH")
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture(scope="module")
def address():
    command = [sys.executable, "-m", "lexage", "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        yield process.stdout.readline().strip()
        process.terminate()


@pytest.fixture
def page(browser, address):
    """It fails on a script error, a blocked resource, or a request to anywhere else."""
    page, faults = browser.new_page(), []
    page.on("pageerror", faults.append)
    page.on("dialog", faults.append)
    page.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
    local = (address, "file:", "blob:", "data:")
    page.on("request", lambda sent: sent.url.startswith(local) or faults.append(sent.url))
    yield page
    page.close()
    assert faults == []


def expect_age(page, age):
    words = lexage.hard_words(MIDDLE, age)
    expect(page.locator("mark")).to_have_text(words["word"].to_list())
    expect(page.locator(".hard-count")).to_have_text(str(words.height))
    first = words.unique("lemma", keep="first").sort("word")
    expect(page.locator(".glossary .easier:visible")).to_have_text(
        first["easier"].fill_null("").to_list()
    )


def test_pasting_sliding_and_clicking(page, address):
    page.goto(address)
    page.get_by_label("Paste a text").fill(MIDDLE)
    expect_age(page, 8)
    page.get_by_role("slider").fill("10")
    expect_age(page, 10)
    page.locator("mark", has_text="physician").click()
    _, _, age, low, high, *_ = lexage.ages(["physician"]).row(0)
    details = page.locator("#details")
    expect(details).to_contain_text(f"about {age:.1f} (90% interval: {low:.1f} to {high:.1f})")
    expect(details).to_contain_text("Easier: doctor")
    style = "e => [getComputedStyle(e).fontWeight, getComputedStyle(e).textDecorationLine]"
    assert page.locator("mark").first.evaluate(style) == ["700", "underline"]


def test_the_report_by_keyboard_alone(page, tmp_path):
    lexage.report(MIDDLE, tmp_path / "report.html", age=9)
    page.goto((tmp_path / "report.html").as_uri())
    for key in ("Tab", "ArrowRight", "ArrowRight"):
        page.keyboard.press(key)
    expect_age(page, 10)
    for key in ("Tab", "ArrowRight", "ArrowRight"):
        page.keyboard.press(key)
    expect(page.locator("#details")).to_contain_text("Easier: started, began")
    page.keyboard.press("Shift+ArrowRight")
    expect(page.locator("#details p").first).to_have_text("work")
    page.keyboard.press("Escape")
    expect(page.locator("#details")).to_be_empty()


def test_opening_and_dropping_files(page, address, write):
    page.goto(address)
    page.get_by_label("Open a file").set_input_files(write("story.docx", docx_bytes([MIDDLE])))
    expect(page.locator("h2")).to_have_text("story.docx")
    expect_age(page, 8)
    drop = """([name, text]) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([text], name));
        document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    }"""
    hostile = "<img src=x onerror=alert(1)> is a tithe"
    page.evaluate(drop, ["<b>.txt", hostile])
    expect(page.locator(".text")).to_have_text(hostile)
    page.evaluate(drop, ["bad.pdf", "x"])
    expect(page.get_by_role("alert")).to_contain_text("bad.pdf: not a readable PDF")
    expect(page.get_by_label("Paste a text")).to_have_value(hostile)


def test_looking_up_and_downloading_words(page, address):
    page.goto(address)
    page.get_by_label("look up words").fill("dogs\nzxqv")
    expect(page.locator("#word-table tbody tr").last).to_contain_text("unknown")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download CSV").click()
    assert download.value.path().read_text() == lexage.ages(["dogs", "zxqv"]).write_csv()
