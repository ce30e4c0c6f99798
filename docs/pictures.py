"""Makes the README's pictures from the example's results: make pictures"""

import io
import shutil
import subprocess
import sys
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

import wordtide
from wordtide.figures.render import as_bytes

DOCS = Path(__file__).parent


def save(image: Image.Image, name: str, width: int) -> None:
    image.thumbnail((width, 10_000), Image.Resampling.LANCZOS)
    image.convert("RGB").quantize(128, Image.Quantize.FASTOCTREE).save(DOCS / name, optimize=True)


with sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    tab = browser.new_page(viewport={"width": 1100, "height": 1000})
    tab.goto(Path("results/report.html").resolve().as_uri() + "#word=war&word=jobs&word=treasury&smooth=2")
    tab.wait_for_selector("#explorer[aria-busy=false]")
    tab.click(".plot", position={"x": 510, "y": 100})
    tab.wait_for_selector("#examples .match")
    explorer = Image.open(io.BytesIO(tab.screenshot()))
    tab.evaluate("scrollTo(0, 0)")
    both = Image.new("RGB", (2200, 900))
    both.paste(Image.open(io.BytesIO(tab.screenshot())))
    both.paste(explorer, (1100, 0))
    save(both, "report.png", 2200)

    command = [sys.executable, "-m", "wordtide", "serve", "config/config.yaml", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            tab = browser.new_page(viewport={"width": 1400, "height": 900})
            address = server.stdout.readline().strip()
            tab.goto(f"{address}#text=upon,+on&view=shares&first=1930&last=1950")
            tab.wait_for_selector(".line", timeout=120_000)
            save(Image.open(io.BytesIO(tab.screenshot())), "workbench.png", 1400)
        finally:
            server.terminate()

curve = wordtide.load("results").figures("variants/the United States")["curve"]
save(Image.open(io.BytesIO(as_bytes(curve, "png"))), "s-curve.png", 1100)
