"""Time edits of a d20 in the studio, from the input event to the drawn dice, in Chromium.

    python benchmarks/studio.py [--rounds 15] [--browser PROGRAM] [--font FILE]

The edits are timed with the bundled font, and again with an uploaded one. The usual upload is a
system font, which is not drawn for dice and so needs repair.
No value is typed twice in one font, so no cache holds the answer.
The status is 1 if a median misses.
"""

import argparse
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from playwright.sync_api import Page, sync_playwright

TARGET_MILLISECONDS = 300
SYSTEM_FONT = Path("/usr/share/fonts/truetype/dejavu/DejaVuSerif.ttf")
QUIET = (
    "--disable-quic --no-first-run --disable-background-networking --disable-component-update "
    "--disable-sync"
)
EDITS = {
    "size": lambda n: f"{21 + n / 10:g}",
    "depth": lambda n: f"{0.81 + n / 200:g}",
    "face_text": lambda n: str(21 + n),
}
# Reading the pixels back waits until they are drawn, and shows that they are new.
STOPWATCH = """() => {
  const canvas = document.querySelector(".stage canvas"), gl = canvas.getContext("webgl2");
  const pixels = () => {
    const all = new Uint8Array(4 * canvas.width * canvas.height);
    gl.readPixels(0, 0, canvas.width, canvas.height, gl.RGBA, gl.UNSIGNED_BYTE, all);
    return new Uint32Array(all.buffer);
  };
  const before = pixels(), show = studio.show;
  let start;
  document.addEventListener("input", (e) => (start = e.timeStamp), { once: true, capture: true });
  window.lap = new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error("the edit never reached the screen")), 60000);
    studio.show = (...scene) => {
      studio.show = show;
      document.addEventListener("painted", () => {
        if (pixels().some((pixel, at) => pixel !== before[at])) resolve(performance.now() - start);
        else reject(new Error("the edit changed no pixel"));
      }, { once: true });
      return show(...scene);
    };
  });
}"""


@contextmanager
def studio_page(browser: str, width: int = 1440, height: int = 900) -> Iterator[Page]:
    """A new studio, open in a browser, with its first dice drawn."""
    program = shutil.which(browser) or sys.exit(f"{browser!r} is not installed. Give --browser.")
    command = [sys.executable, "-m", "dicegen", "studio", "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            with sync_playwright() as playwright:
                chromium = playwright.chromium.launch(executable_path=program, args=QUIET.split())
                page = chromium.new_page(viewport={"width": width, "height": height})
                page.goto(server.stdout.readline().split()[-1])
                page.wait_for_selector(".caption")
                yield page
        finally:
            server.terminate()


def timed(page: Page, field: str, value: str) -> float:
    # A pause, as between a person's edits, in which the last one's motion ends.
    page.wait_for_timeout(500)
    page.evaluate(STOPWATCH)
    page.fill(f"[data-field={field}] input", value)
    return page.evaluate("window.lap")


def upload_font(page: Page, font: Path) -> None:
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Upload font").click()
    chooser.value.set_files(font)
    page.locator(".command code", has_text="--font").wait_for(timeout=120_000)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, choices=range(2, 61), metavar="2..60", default=15)
    parser.add_argument("--browser", default="chromium")
    parser.add_argument("--font", type=Path, default=SYSTEM_FONT)
    arguments = parser.parse_args()
    if not arguments.font.is_file():
        sys.exit(f"There is no font {arguments.font}. Give --font.")
    medians = []
    with studio_page(arguments.browser) as page:
        timed(page, "what", "d20")
        page.get_by_role("button", name="d20, face 20:").click()
        for lap, font in enumerate(["bundled font", arguments.font.name]):
            if lap:
                upload_font(page, arguments.font)
            for field, value in EDITS.items():
                times = [timed(page, field, value(n)) for n in range(arguments.rounds)]
                medians.append(median(times))
                spread = f"({min(times):.0f} to {max(times):.0f})"
                print(f"{font:20} {field:10} median {medians[-1]:4.0f} ms {spread}")
    met = max(medians) < TARGET_MILLISECONDS
    print(f"The target of {TARGET_MILLISECONDS} ms is {'met' if met else 'missed'}.")
    return int(not met)


if __name__ == "__main__":
    sys.exit(main())
