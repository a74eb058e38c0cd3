"""Draw the pictures in docs/images from the samples: `python docs/screenshots.py`. It needs Chromium on the PATH."""

import io
import shutil
import tempfile
from pathlib import Path

import polars as pl
from PIL import Image
from playwright.sync_api import Page, sync_playwright

import khabar

DOCS = Path(__file__).parent
SAMPLES = DOCS.parent / "samples"
LAST_DAYS = pl.col("date") >= "2026-03-14"


def shoot(page: Page, name: str, address: str, awaited: str) -> None:
    """Save a picture of an address once it shows the `awaited` selector, in few enough colours to stay small."""
    page.goto(address)
    page.wait_for_selector(awaited, state="attached")
    page.wait_for_load_state("networkidle")
    page.evaluate("document.fonts.ready.then(() => new Promise(requestAnimationFrame))")
    picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    picture.quantize(128, Image.Quantize.MAXCOVERAGE, kmeans=1).save(DOCS / "images" / f"{name}.png", optimize=True)


def shoot_fronts(page: Page, scratch: Path) -> None:
    for name in ("urdu", "english"):
        report = khabar.digest(SAMPLES / f"{name}.csv").save(scratch / name)
        shoot(page, f"front-{name}", report.as_uri(), ".scripted")


def shoot_desk(page: Page, folder: Path) -> None:
    """Picture a digest of both languages, on the morning when its last days were added."""
    news = pl.concat(pl.read_csv(SAMPLES / f"{name}.csv") for name in ("urdu", "english"))
    digest = khabar.digest(news.remove(LAST_DAYS))
    digest.add(news.filter(LAST_DAYS))
    digest.save(folder)
    with khabar.serve(folder, browser=False) as server:
        shoot(page, "desk-send", f"{server.address}#/send", "text=New stories")
        shoot(page, "desk-story", f"{server.address}#/story/{digest.stories['story'][0]}", "text=Pin to the top")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1200, "height": 820})
        shoot_fronts(page, Path(scratch))
        shoot_desk(page, Path(scratch, "desk"))


if __name__ == "__main__":
    main()
