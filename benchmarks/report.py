"""Measure a digest's report: its size, the CPU time of drawing it again, and its first paint in Chromium.

Usage: python benchmarks/report.py DIR...
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, sync_playwright

RUNS = 3
FIRST_PAINT = "performance.getEntriesByName('first-contentful-paint')[0]?.startTime"


def drawing_seconds(folder: Path) -> float:
    before = os.times()
    subprocess.run([Path(sys.executable).with_name("khabar"), "report", folder], check=True, stdout=subprocess.DEVNULL)
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


def paint_seconds(browser: Browser, report: Path) -> float:
    with browser.new_page(bypass_csp=True) as page:  # the page's policy forbids the probe
        page.goto(report.as_uri())
        return page.wait_for_function(FIRST_PAINT).json_value() / 1000


def main() -> None:
    if not sys.argv[1:]:
        raise SystemExit(__doc__)
    program = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    print("| Digest | `report.html` | CPU time of `khabar report DIR` | First paint in Chromium |\n|---|---|---|---|")
    for given in sys.argv[1:]:
        with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
            report = shutil.copytree(given, Path(scratch, "digest")) / "report.html"
            drawing = median(drawing_seconds(report.parent) for _ in range(RUNS))
            browser = playwright.chromium.launch(executable_path=program)
            paint = median(paint_seconds(browser, report) for _ in range(RUNS))
            print(f"| {given} | {report.stat().st_size / 1e6:.1f} MB | {drawing:.1f} s | {paint:.1f} s |")


if __name__ == "__main__":
    main()
