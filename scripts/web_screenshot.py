"""Make the README's picture of the web page, and the manual's of a phone, from the demo."""

import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.web import serving
from playwright.sync_api import Browser, sync_playwright

IMAGES = Path(__file__).parents[1] / "docs" / "images"
BLOOD_GIVEN = 13  # the demo's entry at which most is happening


def picture_the_gm(browser: Browser, url: str) -> None:
    page = browser.new_page(
        viewport={"width": 1280, "height": 720},
        device_scale_factor=1.5,
        color_scheme="dark",
        reduced_motion="reduce",
    )
    page.goto(url)
    page.click(f'[data-entry="{BLOOD_GIVEN}"] .number')
    page.mouse.move(0, 0)
    page.screenshot(path=IMAGES / "web.png")


def picture_a_phone(browser: Browser, url: str) -> None:
    page = browser.new_page(
        viewport={"width": 360, "height": 740}, color_scheme="light", reduced_motion="reduce"
    )
    page.goto(url)
    page.get_by_label("agilite").check()
    page.click("#check")
    page.wait_for_selector("#thrown .verdict")
    page.screenshot(path=IMAGES / "web-phone.png")


def main() -> None:
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        path = Path(folder) / "demo.db"
        demo = [sys.executable, "-m", "cli", "--lang", "en", "--file", str(path), "demo"]
        subprocess.run(demo, check=True, stdout=subprocess.DEVNULL)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        with serving(path) as links:
            picture_the_gm(browser, links["gm"])
            picture_a_phone(browser, links["players"]["Ysé"])


if __name__ == "__main__":
    main()
