"""Draw the pictures in docs/images from the samples: `python docs/screenshots.py`. It needs Chromium on the PATH."""

import io
import shutil
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import Browser, sync_playwright

import khabar

DOCS = Path(__file__).parent
SAMPLES = DOCS.parent / "samples"
DESKTOP, PHONE, GUTTER = (1200, 820), (390, 780), 16


def shoot(browser: Browser, report: Path, address: str, size: tuple[int, int], scheme: str = "light") -> Image.Image:
    page = browser.new_page(viewport={"width": size[0], "height": size[1]})
    page.emulate_media(color_scheme="dark" if scheme == "dark" else "light")
    page.goto(f"{report.as_uri()}#/{address}")
    page.wait_for_selector("#view h1" if address else ".scripted", state="attached")
    page.evaluate("document.fonts.ready.then(() => new Promise(requestAnimationFrame))")
    picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    page.close()
    return picture


def save(name: str, *pictures: Image.Image) -> None:
    """Side by side, in few enough colours to stay small."""
    sheet = Image.new("RGB", (sum(each.width + GUTTER for each in pictures) - GUTTER, pictures[0].height), "#8a857a")
    for place, picture in enumerate(pictures):
        sheet.paste(picture, (place * (picture.width + GUTTER), 0))
    sheet.quantize(128, Image.Quantize.MAXCOVERAGE, kmeans=1).save(DOCS / "images" / f"{name}.png", optimize=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        digests = {name: khabar.digest(SAMPLES / f"{name}.csv") for name in ("urdu", "english")}
        urdu, english = (digest.save(Path(scratch, name)) for name, digest in digests.items())
        save("front-urdu", shoot(browser, urdu, "", DESKTOP))
        save("front-english", shoot(browser, english, "", DESKTOP))
        save(
            "phone",
            shoot(browser, urdu, "", PHONE),
            shoot(browser, english, f"story/{digests['english'].stories['story'][0]}", PHONE),
            shoot(browser, urdu, "map", PHONE, "dark"),
        )


if __name__ == "__main__":
    main()
