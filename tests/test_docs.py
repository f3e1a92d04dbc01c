"""The manual's examples run, and its links lead somewhere."""

import doctest
import re
import shlex
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^```(\w+)(?: title=(\S+))?\n(.*?)^```", re.MULTILINE | re.DOTALL)
LINK = re.compile(r'(?:\]\(|<img src=")([^)"#:]*)(?:#([^)]*))?[)"]')

each_page = pytest.mark.parametrize(
    "page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix().removeprefix("docs/")
)


def plain(text):
    """Return the text with single spaces, and on Windows without quotes, which differ there."""
    return " ".join((re.sub("['\"]", "", text) if sys.platform == "win32" else text).split())


@each_page
def test_the_examples_run(page, run):
    """A block with a title is a file, and a `text` block in a guide quotes the output above it."""
    names, output = {}, ""
    for language, title, text in BLOCK.findall(page.read_text(encoding="utf-8")):
        if title:
            Path(title).write_text(text, encoding="utf-8")
        elif language == "sh":
            output = ""
            for line in text.replace("\\\n", " ").splitlines():
                if line.startswith("dicegen ") and not line.startswith("dicegen studio"):
                    result = run(*shlex.split(line, comments=True)[1:])
                    status = 1 if line.endswith("# exit status 1") else 0
                    assert result.status == status, f"{line}\n{result.out}{result.err}"
                    output += result.out + result.err
        elif language == "text" and page.parent.name == "guides":
            for line in text.splitlines():
                assert plain(line) in plain(output)
        elif language == "pycon":
            example = doctest.DocTestParser().get_doctest(text, names, page.name, None, 0)
            runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)
            assert not runner.run(example, clear_globs=False).failed
            names = example.globs


@each_page
def test_the_links_lead_somewhere(page):
    for target, anchor in LINK.findall(page.read_text("utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8").lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings]


def test_every_page_and_picture_is_linked():
    linked = {
        (page.parent / target).resolve()
        for page in PAGES
        for target, _ in LINK.findall(page.read_text("utf-8"))
    }
    files = [*(ROOT / "docs").rglob("*.md"), *(ROOT / "docs" / "images").glob("*.png")]
    assert [file.name for file in files if file.resolve() not in linked] == []
