"""Undo, reloads, tabs, slow builds, the keyboard and a narrow screen."""

import re

from playwright.sync_api import expect

from tests.studio.driver import Studio, assert_drawn, pixels

SLOW = "100d20"


def test_a_reload_keeps_the_dice_the_history_and_an_unfinished_edit(studio):
    studio.start("d6")
    studio.button("Sharp").click()
    studio.says("d6 --edge sharp")
    studio.face("d6", 1).click()
    studio.field("face_text").fill("X")
    expect(studio.face("d6", 1)).to_have_attribute("title", "X")
    studio.field("size").fill("1x")
    expect(studio.error("size")).to_be_visible()

    studio.page.reload()
    expect(studio.face("d6", 1)).to_have_attribute("title", "X")
    expect(studio.field("face_text")).to_have_value("X")
    expect(studio.field("size")).to_have_value("1x")
    expect(studio.error("size")).to_contain_text("'1x'")
    assert_drawn(studio.page, 1)

    studio.button("Undo (Ctrl+Z)").click()
    expect(studio.field("size")).to_have_value("")
    expect(studio.error("size")).to_be_hidden()
    studio.page.keyboard.press("Control+z")
    studio.says("d6 --edge sharp")
    expect(studio.field("face_text")).to_have_value("1")
    studio.page.keyboard.press("Control+z")
    studio.says("d6")
    studio.page.keyboard.press("Control+Shift+z")
    studio.says("d6 --edge sharp")
    studio.button("Redo (Ctrl+Shift+Z)").click()
    expect(studio.face("d6", 1)).to_have_attribute("title", "X")


def test_a_duplicated_tab_starts_alike_and_then_goes_its_own_way(studio):
    studio.start("d8")
    with studio.page.expect_popup() as popup:
        studio.page.evaluate("void window.open(location.href)")
    other = Studio(popup.value)
    other.says("d8")
    other.start("d12")
    studio.field("size").fill("21")
    studio.says("d8 --size 21")
    for tab, caption in ((other, "d12 dodecahedron, 18 mm"), (studio, "d8 octahedron, 21 mm")):
        tab.page.reload()
        tab.shows(caption)


def test_a_slow_build_shows_progress_holds_up_no_tab_and_is_superseded(studio, new_tab):
    other = new_tab()
    studio.progress.evaluate(
        """(line) => {
          window.seen = [];
          new MutationObserver(() => seen.push(line.textContent)).observe(line, {childList: true});
        }"""
    )
    studio.field("what").fill(SLOW)
    expect(studio.progress).to_have_text(re.compile(r"Building d20-\d+ \(\d+ of 100\)"))
    studio.button("Roll").click()
    expect(studio.page.locator("[data-view=result]")).to_have_text(re.compile("^[1-6]$"))
    other.start("d4")
    studio.start("d8")
    studio.shows("d8 octahedron")
    other.shows("d4 tetrahedron")
    expect(studio.progress).to_be_empty()
    reached = re.findall(r"(\d+) of 100", " ".join(studio.page.evaluate("seen")))
    assert max(map(int, reached)) < 100


def test_the_keyboard_alone_designs_turns_and_downloads(studio):
    page, keys = studio.page, studio.page.keyboard

    def tab_to(target, key="Tab"):
        expect(target).to_be_visible()
        for _ in range(60):
            if target.evaluate("(element) => element === document.activeElement"):
                return
            keys.press(key)
        raise AssertionError(f"{key} never reaches {target}")

    tab_to(studio.field("what"))
    keys.press("Control+a")
    keys.type("d6")
    studio.shows("d6 cube")

    tab_to(page.locator("canvas"))
    home = pixels(page)
    keys.press("ArrowLeft")
    assert (pixels(page) != home).mean() > 0.02
    keys.press("Home")
    assert (pixels(page) != home).mean() < 0.001

    tab_to(page.get_by_role("button", name="Remove 1:"))
    keys.press("End")
    keys.press("Enter")
    studio.says("d6 --without 6")

    tab_to(studio.face("d5", 1), "Shift+Tab")
    keys.press("ArrowRight")
    keys.press("Enter")
    expect(studio.field("face_text")).to_be_focused()
    expect(studio.field("face_text")).to_have_value("2")
    keys.press("Control+a")
    keys.type("Q")
    expect(studio.face("d5", 2)).to_have_attribute("title", "Q")
    keys.press("Escape")
    expect(studio.face("d5", 2)).to_be_focused()

    tab_to(studio.button("Download"), "Shift+Tab")
    keys.press("Enter")
    tab_to(page.locator("a[download='d5.stl']"))
    with page.expect_download() as download:
        keys.press("Enter")
    assert download.value.suggested_filename == "d5.stl"


def test_a_narrow_screen_keeps_the_dice_in_sight_and_nothing_overflows(studio):
    page = studio.page
    page.set_viewport_size({"width": 360, "height": 700})
    studio.start("2d6")
    studio.field("mark_colour").fill("#fff")
    expect(studio.command).to_contain_text("--mark-colour")
    assert page.evaluate("scrollY") > 300
    expect(page.locator("canvas")).to_be_in_viewport(ratio=0.95)
    expect(studio.field("mark_colour")).to_be_in_viewport()
    assert_drawn(page, 2)
    studio.face("d6-2", 3).click()
    expect(studio.field("face_text")).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
