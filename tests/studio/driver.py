"""What a user does on a page, and what a user sees there."""

import io
import json
import re
import shlex
import subprocess
import sys
from base64 import b64decode
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from dicegen.studio.draft import Draft
from dicegen.studio.kept import to_text
from dicegen.studio.place import Place

PATIENCE_MILLISECONDS = 40_000
MARKUP = '<b>&"'
TRIANGLE = b'<svg xmlns="http://www.w3.org/2000/svg"><path d="M5 0L10 10H0Z"/></svg>'

expect.set_options(timeout=PATIENCE_MILLISECONDS)


@contextmanager
def running(folder, port=0):
    """The address of a studio, which must end cleanly, having logged no error and left nothing."""
    command = [sys.executable, "-m", "dicegen", "studio", "--port", str(port), "--no-browser"]
    with (
        (folder / "log").open("w") as log,
        subprocess.Popen(
            command, cwd=folder, stdout=subprocess.PIPE, stderr=log, text=True
        ) as server,
    ):
        try:
            first = server.stdout.readline()
            assert "http://127.0.0.1:" in first, (folder / "log").read_text()
            yield first.split()[-1]
        finally:
            server.terminate()
    logged = (folder / "log").read_text().splitlines()
    assert [line for line in logged if not line.endswith(" not found")] == []
    assert [path.name for path in folder.iterdir()] == ["log"]


def made(run, command, name):
    """The bytes of a file that the command writes."""
    assert run(*shlex.split(command)[1:], "--format", "stl", "--jobs", 1, "-o", "made").status == 0
    return Path("made", name).read_bytes()


def drag(page, target, right, down):
    target.scroll_into_view_if_needed()
    box = target.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + right, y + down, steps=2)
    page.mouse.up()


def pixels(view):
    """The canvas as RGBA, once whatever is due has been drawn."""
    address = view.locator("canvas").evaluate(
        """async (canvas) => {
          for (let n = 0; n < 3; n++) await new Promise(requestAnimationFrame);
          return canvas.toDataURL();
        }"""
    )
    return image_at(address)


def image_at(address):
    return np.array(Image.open(io.BytesIO(b64decode(address.split(",")[1]))).convert("RGBA"))


def assert_drawn(view, count):
    assert_bodies(pixels(view), count)


def assert_bodies(image, count):
    """So many separate bodies stand on the canvas, each dark with light marks."""
    solid = image[..., 3] == 255
    bodies = [
        image[rows, columns][solid[rows, columns]]
        for rows in _runs(solid.any(axis=1))
        for columns in _runs(solid[rows].any(axis=0))
    ]
    assert len(bodies) == count
    for body in bodies:
        assert len(body) > 1000
        assert 0.005 < (body[:, :3].min(axis=1) > 190).mean() < 0.4


def count_of_colour(image, channel):
    """How many pixels are plainly red (0), green (1) or blue (2)."""
    rgb = image[image[..., 3] == 255][:, :3].astype(int)
    return int((2 * rgb[:, channel] - rgb.sum(axis=1) > 80).sum())


def _runs(flags):
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False))
    return [slice(*pair) for pair in edges.reshape(-1, 2)]


def upload(name, content):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


class Studio:
    def __init__(self, page):
        self.page = page
        self.command = page.locator(".command code")
        self.news = page.locator(".news")
        self.progress = page.locator("[data-view=progress]")

    @classmethod
    def opened(cls, page, address, what):
        """The tab remembers `what` as it would an earlier design, which saves building `rpg`."""
        page.goto(f"{address}assets/logo.svg")
        page.evaluate("sessionStorage.clear()")
        if what != "rpg":
            text, files = to_text(((Draft().typed("what", what), Place("")),), None)
            design = json.dumps({"name": what, "text": text, "files": files})
            page.evaluate("(design) => (sessionStorage['dicegen-design'] = design)", design)
        page.goto(address)
        studio = cls(page)
        studio.says(what)
        return studio

    def remark(self, key):
        return self.page.locator(f"[data-field={key}] > .remarks")

    def unfold(self, title):
        self.page.locator("summary", has_text=title).click()

    def switch(self, key):
        self.page.locator(f"[data-field={key}] .q-toggle").click()

    def bar(self, result):
        return self.page.get_by_role("button", name=re.compile(f"^(Remove|Bring back) {result}:"))

    def charts(self, *results):
        expect(self.page.locator(".bars span")).to_have_text(list(map(str, results)))

    def open(self, name, text):
        self.send("Open a design file", upload(name, text.encode()))

    def edit(self, die, number):
        self.face(die, number).click()
        expect(self.page.locator(".face h2")).to_have_text(f"Face {number} of {die}")

    def relabel(self, die, number, label):
        self.edit(die, number)
        self.field("face_text").fill(label)
        expect(self.face(die, number)).to_have_attribute("title", label)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def field(self, key):
        return self.page.locator(f"[data-field={key}] :is(textarea, input[type=text])")

    def error(self, key):
        return self.page.locator(f"[data-field={key}] > .error")

    def face(self, die, number):
        return self.page.get_by_role("button", name=f"{die}, face {number}:")

    def shows(self, *captions):
        """Wait for dice whose captions, like 'd6 cube, 16 mm', start with these words."""
        starts = [re.compile("^" + re.escape(words.replace(" ", "", 1))) for words in captions]
        expect(self.page.locator(".caption")).to_have_text(starts)

    def says(self, arguments):
        expect(self.command).to_have_text(f"dicegen make {arguments}")

    def start(self, what):
        self.field("what").fill(what)
        self.says(what)

    def choose(self, key, option):
        self.page.locator(f"[data-field={key}] .q-select").click()
        self.page.get_by_role("option", name=option, exact=True).click()
        expect(self.page.get_by_role("listbox")).to_have_count(0)

    def send(self, opener, *files):
        with self.page.expect_file_chooser() as chooser:
            self.button(opener).click()
        chooser.value.set_files(list(files))

    def saved(self, control):
        """The name and the bytes of the file that a click downloads."""
        with self.page.expect_download() as download:
            control.click()
        return download.value.suggested_filename, download.value.path().read_bytes()

    def download(self, format, name):
        self.button("Download").click()
        self.page.locator(f"[data-format='{format}']").click()
        _, content = self.saved(self.page.locator(f"a[download='{name}']"))
        self.button("Close").click()
        expect(self.page.get_by_role("dialog")).to_have_count(0)
        return content
