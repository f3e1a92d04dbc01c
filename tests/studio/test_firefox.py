"""The main journey and the shared page, in Firefox."""

from pathlib import Path

import pytest

from tests.studio.driver import assert_bodies, made
from tests.studio.firefox import eventually, started, virtual_screen


@pytest.fixture(scope="module")
def firefox(program, tmp_path_factory):
    browser, folder = program("firefox-esr", "firefox"), tmp_path_factory.mktemp("firefox")
    with virtual_screen(program("Xvfb")) as screen, started(browser, screen, folder) as firefox:
        yield firefox


def test_two_dice_without_seven_are_designed_rolled_and_downloaded(firefox, address, run):
    firefox.go(address)
    firefox.fill("[data-field=what] input", "2d6")
    firefox.shows(".caption b", "d6-1", "d6-2")
    firefox.click("[aria-label^='Remove 7:']")
    firefox.shows(".caption b", "d5", "d6")
    firefox.fill("[data-field=size] input", "19")
    command = "dicegen make 2d6 --without 7 --size 19"
    firefox.shows(".command code", command)
    assert_bodies(firefox.pixels(), 2)

    firefox.click(".actions .main")
    (result,) = eventually(lambda: firefox.texts("[data-view=result] b"))
    assert int(result) in {*range(2, 13)} - {7}

    firefox.click("header .main")
    firefox.click("a[download='d5.stl']")
    expected, saved = made(run, command, "d5.stl"), firefox.downloads / "d5.stl"
    eventually(lambda: saved.exists() and saved.read_bytes() == expected)


def test_the_shared_page_shows_the_dice_and_their_odds(firefox, run):
    assert run("make", "tatham", "--format", "html", "--jobs", 1, "-o", "made").status == 0
    firefox.go(Path("made/tatham.html").resolve().as_uri())
    firefox.shows(".caption b", "d5", "d6")
    before = firefox.pixels()
    assert_bodies(before, 2)
    assert firefox.texts("tbody td")[:2] == ["1/30 = 3.33%", "1/15 = 6.67%"]
    firefox.click("[aria-label^='d6, face 2:']")
    eventually(lambda: (firefox.pixels() != before).mean() > 0.01)
