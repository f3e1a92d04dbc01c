"""Expressions, the solver's choices, contests, symbols and marks, on the page."""

import re

import pytest
from playwright.sync_api import expect

import dicegen
from dicegen.studio.resolving import words_of
from tests.studio.driver import count_of_colour, drag, made, pixels, upload

HAIRLINE = (
    b'<svg xmlns="http://www.w3.org/2000/svg"><path d="M0 0H100V100H0Z'
    + b"".join(b"M%d 10v80h1v-80Z" % x for x in range(10, 90, 3))
    + b'" fill-rule="evenodd"/></svg>'
)


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("d6 + d8", ["d6+d8"]),
        ("d6 d8", ["d6", "d8"]),
        (" ( d4 + 1 ) * 2  d6! ", ["(d4+1)*2", "d6!"]),
        ("4d6 dl1 5d10 >= 8", ["4d6dl1", "5d10>=8"]),
        ("d{1, 1 1/2} - 1", ["d{1, 1 1/2}-1"]),
    ],
)
def test_spaces_part_dice_but_not_an_expression(typed, words):
    assert words_of(typed) == words


def test_expressions_are_typed_in_the_notation_box_and_rolled(studio):
    studio.field("what").fill("d6 * 10 + 1")
    studio.charts(11, 21, 31, 41, 51, 61)
    studio.start("2d6kh1")
    expect(studio.button("Remove 6: 11/36 = 30.56%")).to_be_visible()
    studio.field("what").fill("d{1,6,6,6,6,6}!")
    studio.field("explode_depth").fill("1")
    studio.charts(1, 7, 12)
    studio.button("Roll").click()
    expect(studio.page.locator("[data-view=result] b")).to_have_text(re.compile("^(1|7|12)$"))


def test_the_choices_are_cards_and_the_target_is_drawn_over_the_odds(studio):
    page, weights = studio.page, "a=4,b=2,c=1"
    studio.button("Weights").click()
    studio.field("weights").fill(weights)
    studio.charts("a", "b", "c")
    rows = dicegen.choices(weights=weights)
    cards = page.locator(".ways .card")
    expect(cards).to_have_count(len(rows))
    sides = [re.findall(r"d(\d+)", text) for text in cards.locator("b").all_inner_texts()]
    assert [{*map(int, each)} for each in sides] == [set(row.sides) for row in rows]

    at, row = next((at, row) for at, row in enumerate(rows) if row.distance)
    cards.nth(at).click()
    expect(cards.nth(at)).to_have_attribute("aria-pressed", "true")
    studio.says(" ".join(row.arguments))
    expect(page.locator(".bars u.target")).to_have_count(3)
    expect(studio.bar("a")).to_have_attribute("aria-label", re.compile("asked for 57.14%$"))

    studio.unfold("Rule and solver")
    studio.field("dice").fill("1")
    studio.field("sides").fill("6")
    studio.switch("nearest")
    studio.says(f"--weights {weights} --dice 1 --sides 6 --nearest")
    studio.shows("d6 cube")


def test_dragging_a_bar_shapes_the_odds(new_tab):
    studio = new_tab("d4")
    height = studio.bar(1).bounding_box()["height"]
    drag(studio.page, studio.bar(1), 0, height / 2)
    studio.says("--weights 1=2,2=4,3=4,4=4")
    expect(studio.button("Remove 1: 1/7 = 14.29%")).to_be_visible()
    studio.bar(4).press("-")
    expect(studio.field("weights")).to_have_value("1=2,2=4,3=4,4=3")


def test_who_beats_whom_follows_the_edits(new_tab):
    studio = new_tab("efron")
    contests = studio.page.locator(".contests")
    expect(contests).to_contain_text("a beats b (2/3), b beats c (2/3), c beats d (2/3), d beats a")
    studio.relabel("d", 1, "7")
    # Of c's 36 pairs with d, its four 4s now beat five 3s.
    expect(contests).to_contain_text("c beats d (5/9)")
    studio.relabel("d", 2, "7")
    expect(contests).not_to_contain_text("c beats d")
    expect(contests.locator("tbody tr").nth(2).locator("td").last).to_have_text("44%")


def test_icons_several_marks_and_colours_on_a_face_and_their_odds(studio):
    page = studio.page
    studio.field("colour").fill("black")
    studio.edit("d6", 6)
    studio.button("Add a mark").click()
    studio.button("Find an icon").click()
    page.get_by_label("Search").fill("water")
    expect(page.locator(".icons .hint")).to_contain_text("found")
    page.locator("[data-icon=water]").click()
    expect(studio.face("d6", 6)).to_have_attribute("title", "6+water")
    studio.field("face_colour").fill("#0000ff")
    expect(studio.face("d6", 6).locator("path[fill='#0000ff']")).to_have_count(1)
    assert count_of_colour(pixels(page), 2) > 300
    expect(page.locator("figcaption")).to_have_text(["numbermean 3.50", "watermean 0.17"])

    studio.field("pool").fill("2")
    water = page.locator("figure", has_text="water")
    expect(water.get_by_role("button", name="2: 1/36")).to_be_visible()
    expect(water.locator("tbody td:last-child")).to_have_text(["100.00%", "30.56%", "2.78%"])


def test_a_mark_is_dragged_scaled_and_turned_on_its_face(studio):
    page = studio.page
    frame = page.locator(".pad .move")

    def then(handle, right, down, key):
        face = studio.face("d6", 1).inner_html()
        drag(page, page.locator(f".pad .{handle}"), right, down)
        page.wait_for_function(
            "(old) => document.querySelector('.tiles button').innerHTML !== old", arg=face
        )
        return float(studio.field(key).input_value())

    def middle(part):
        box = part.bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    studio.edit("d6", 1)
    assert 0.4 < then("scale", -8, -12, "face_scale") < 0.85
    x, y = middle(frame)
    assert then("move", 10, -6, "face_right") > 0.5
    assert middle(frame) == pytest.approx((x + 10, y - 6), abs=1)
    assert -90 < then("turn", 20, 0, "face_rotation") < -15

    studio.edit("d6", 2)
    studio.button("Add a mark").click()
    other = page.locator(".pad .other")
    expect(other).to_have_count(1)
    (x, y), still = middle(frame), middle(other)
    drag(page, frame, 0, 12)
    expect(studio.field("face_up")).not_to_have_value("")
    expect(studio.command).to_contain_text("design.toml")
    page.wait_for_function(
        """(y) => {
          const box = document.querySelector(".pad .move")?.getBoundingClientRect();
          return box && Math.abs(box.y + box.height / 2 - y) < 2;
        }""",
        arg=y + 12,
    )
    assert middle(other) == pytest.approx(still, abs=2)


def test_a_logo_goes_on_every_die_and_its_fine_detail_is_ringed(new_tab, run):
    studio = new_tab("2d6")
    studio.button("Choose an icon as the logo").click()
    studio.page.locator("[data-icon=heart]").click()
    studio.says("2d6 --logo icon:heart")
    for die in ("d6-1", "d6-2"):
        expect(studio.face(die, 6)).to_have_attribute("title", "heart")
    assert studio.download("stl", "d6-2.stl") == made(run, studio.command.inner_text(), "d6-2.stl")

    studio.send("Upload logo", upload("grille.svg", HAIRLINE))
    expect(studio.face("d6-1", 6).locator(".fine").first).to_be_visible()
    expect(studio.face("d6-1", 5).locator(".fine")).to_have_count(0)
    expect(studio.page.locator(".doubtful")).to_contain_text("Finest stroke or gap")
    expect(studio.button("Fit: strict")).to_be_visible()
