"""Remakes the screenshots in docs/pictures/, by following the guide and by building this project's own site.

Run `python -m scripts.pictures` from the top of the repository. It needs the `dev` extra, Pillow and Chromium.
"""

import io
import shutil
import tempfile
from pathlib import Path
from typing import NamedTuple

from PIL import Image, ImageOps
from playwright.sync_api import Browser, sync_playwright

from generator import api
from tests.authoring.following import DOCS, follow, page

CASES = "v1/receipts/first/cases/1/index.html"
BACKGROUND = "getComputedStyle(document.body).backgroundColor"


class Picture(NamedTuple):
    name: str
    task: str  # the page of the guide that builds the site
    url: str
    part: str  # a CSS selector for the elements that the picture must hold
    clicks: str | None = None  # a CSS selector for what to unfold first
    width: int = 960  # of the window


PICTURES = [
    Picture("case", "publish", f"kits/measures/{CASES}", "#case-case-4"),
    Picture("citation", "publish", "guides/measures/index.html", "article, .source-note", width=1280),
    Picture("ranking", "leaderboard", "kits/measures/index.html", "#ranking"),
    Picture("transcript", "rag-and-agents", f"kits/orders/{CASES}", "#case-case-1", "#case-case-1 summary"),
    Picture("retest", "retest", "models/made-up-large/index.html", ".retests", ".history summary"),
]
OWN = Picture("number-questions", "", "kits/number-questions/index.html", "#ranking .ranking", width=1100)


def take(browser: Browser, site: Path, picture: Picture) -> None:
    tab = browser.new_page(viewport={"width": picture.width, "height": 1200}, device_scale_factor=1.5)
    tab.goto((site / picture.url).as_uri())
    for control in tab.locator(picture.clicks).all() if picture.clicks else []:
        control.dispatch_event("click")
    boxes = [element.bounding_box() for element in tab.locator(picture.part).all()]
    left, top = min(box["x"] for box in boxes), min(box["y"] for box in boxes)
    right, bottom = max(box["x"] + box["width"] for box in boxes), max(box["y"] + box["height"] for box in boxes)
    shot = tab.screenshot(full_page=True, clip={"x": left, "y": top, "width": right - left, "height": bottom - top})
    framed = ImageOps.expand(Image.open(io.BytesIO(shot)).convert("RGB"), 24, tab.evaluate(BACKGROUND))
    framed.quantize(128, Image.Quantize.FASTOCTREE).save(DOCS / "pictures" / f"{picture.name}.png", optimize=True)


def main() -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for picture in PICTURES:
            # The steps after the first build need GitHub or a model, and no picture shows them.
            steps = "".join(page(f"guide/{picture.task}.md").partition("evidence-generator build\n```")[:2])
            with tempfile.TemporaryDirectory() as folder:
                take(browser, follow(steps, folder).site, picture)
        take(browser, api.build(root=DOCS.parent).folder, OWN)


if __name__ == "__main__":
    main()
