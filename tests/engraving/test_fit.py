"""Dice keep their sizes, and their marks are repaired or reported."""

import json
from pathlib import Path

import numpy as np
import pytest

from tests.judges import likeness
from tests.judges.widths import narrowest

CASES = Path(__file__).parent / "cases"
USUAL_SIZES = [18, 16, 15, 16, 16, 18, 20]
BOX = '<rect x="{}" y="{}" width="{}" height="{}"/>'
# A square, and above it a comb that has no room to be widened at 16 mm.
COMB = BOX.format(0, 40, 100, 60) + "".join(BOX.format(x, 0, 1.5, 30) for x in range(0, 48, 3))


@pytest.fixture
def svg(tmp_path):
    def write(body, name="art.svg"):
        text = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">{body}</svg>'
        (tmp_path / name).write_text(text, "utf-8")
        return f"svg:{tmp_path / name}"

    return write


def artwork(die):
    return die.ink([face["kind"] for face in die.faces].index("artwork"))


def parts_and_holes(ink):
    parts = len(ink.decompose())
    return parts, ink.num_contour() - parts


def assert_meets(die, size, width=0.5):
    assert (die.size, die.entry["meets_profile"], die.entry["fine_detail"]) == (size, True, [])
    assert die.narrowest() >= width - 0.001


@pytest.mark.parametrize(
    ("name", "numbers", "size", "holes"),
    [
        ("grow-one-slit", 19, 20, 1),
        ("grow-thin-smile", 5, 16, 3),
        ("repair-lost-mouth", 5, 16, 3),
        ("repair-lost-mouth", 19, 20, 3),
    ],
)
def test_a_slit_or_a_mouth_is_widened_at_the_usual_size(make, name, numbers, size, holes):
    (die,) = make("--faces", f"1..{numbers},svg:{CASES / name}.svg")
    assert_meets(die, size)
    assert parts_and_holes(artwork(die)) == (1, holes)
    assert "narrow gaps were widened" in die.notes


def test_one_slit_in_the_8_does_not_size_the_die(make):
    (die,) = make("d20", "--font", CASES / "font-near-touch.ttf")
    assert_meets(die, 20)
    assert parts_and_holes(die.ink("8")) == (1, 2)


def test_a_dotted_zero_stays_open(make):
    (die,) = make("d20", "--font", CASES / "font-dotted-zero.ttf", formats="stl,step")
    assert_meets(die, 20)
    assert parts_and_holes(die.ink("10")) == (3, 1)
    assert parts_and_holes(die.ink("18")) == (2, 2)


def test_the_rpg_set_keeps_its_sizes_for_a_filament_printer(make):
    dice = make("rpg", "--profile", "fdm")
    assert [die.size for die in dice] == USUAL_SIZES
    assert all(die.entry["meets_profile"] and die.entry["label_height_mm"] >= 3 for die in dice)


def test_a_d20_of_20_mm_is_repaired_for_a_filament_printer(make):
    (die,) = make("d20", "--profile", "fdm", "--size", 20, "--inlay", formats="stl,3mf")
    assert_meets(die, 20, 0.6)
    holes = {text: parts_and_holes(die.ink(text))[1] for text in ("6", "8", "17", "20")}
    assert holes == {"6": 1, "8": 2, "17": 0, "20": 1}


def test_only_the_thin_stroke_is_thickened(make, svg):
    bars = [(0, 0, 30, 100), (60, 0, 1, 100), (85, 0, 15, 100)]
    (die,) = make("--faces", "1..5," + svg("".join(BOX.format(*bar) for bar in bars)))
    thick, medium, thin = sorted(artwork(die).decompose(), key=lambda part: -part.area())
    assert thick.area() / medium.area() == pytest.approx(2, rel=0.01)
    assert 0.5 <= narrowest(thin.to_polygons()) < 0.6


def test_detail_with_no_room_is_kept_and_reported(make, run, svg):
    (die,) = make("--faces", "1..5," + svg(COMB))
    assert (die.size, die.entry["meets_profile"], die.entry["fit"]) == (16, False, "keep")
    assert parts_and_holes(artwork(die)) == (17, 0)
    (detail,) = die.entry["fine_detail"]
    assert die.faces[detail["face"]]["kind"] == "artwork"
    assert set(detail["where"]) == {"top left", "top"}
    finest = min(detail["stroke_mm"], detail["gap_mm"])
    assert finest == pytest.approx(narrowest(artwork(die).to_polygons()), abs=0.02)
    assert "0.5 mm is engraved on 'art.svg'" in die.notes
    assert run("check", die.path).status == 0


@pytest.mark.parametrize("words", [("--fit", "strict"), ("--order",)])
def test_a_strict_die_grows_until_it_meets_the_profile(make, svg, words):
    teeth = "".join(BOX.format(x, 0, 2.5, 100) for x in range(0, 100, 5))
    (die,) = make("--faces", "1..5," + svg(teeth), *words)
    assert 16 < die.size < 40
    assert_meets(die, die.size)
    assert parts_and_holes(artwork(die)) == (20, 0)
    assert "or `fit=keep`" in die.notes


@pytest.mark.parametrize(
    ("words", "fit"),
    [
        ("", "keep"),
        ("--profile msla", "keep"),
        ("--profile sls", "strict"),
        ("--profile metal", "strict"),
        ("--profile sls --fit keep", "keep"),
    ],
)
def test_the_default_fit(make, words, fit):
    assert make("d6", *words.split())[0].entry["fit"] == fit


def test_only_a_label_too_low_to_read_grows_the_die(make, refuse):
    words = ("--faces", "CRITICALLY,HIT,MISS,A,B,C")
    (die,) = make(*words)
    assert die.size > 16
    assert 2.5 <= die.entry["label_height_mm"] < 2.8
    assert "at 16 mm the label 'CRITICALLY' would be" in die.notes
    assert "use a shorter word" in die.notes
    assert f"--size {die.size:g} or more" in refuse(1, *words, "--size", die.size - 1)


def test_the_label_height_is_that_in_the_file(make):
    (die,) = make("--faces", "H")
    assert max(np.ptp(np.vstack(die.ink(0).to_polygons()), axis=0)) == pytest.approx(
        die.entry["label_height_mm"], abs=0.02
    )
    assert make("d6", "--pips")[0].entry["label_height_mm"] is None


def test_two_faces_are_not_repaired_into_one(make, svg):
    ring = '<circle cx="50" cy="50" r="45" fill="none" stroke="#000" stroke-width="{}"/>'
    thin, thick = svg(ring.format(1), "thin.svg"), svg(ring.format(3.5), "thick.svg")
    (die,) = make("--faces", f"{thin},{thick},1..4")
    rings = [die.ink(i).area() for i, face in enumerate(die.faces) if face["kind"] == "artwork"]
    assert max(rings) > 2 * min(rings)
    assert not die.entry["meets_profile"]


def test_an_inline_does_not_turn_a_1_into_a_0(make, font_file):
    inline = [(0, 0, 70, 700), (95, 0, 165, 700), (0, 0, 165, 90), (0, 610, 165, 700)]
    (die,) = make("d20", "--font", font_file("inline.ttf", {"1": (inline, 260)}))
    ink = die.ink("1")
    assert parts_and_holes(ink) == (1, 1)
    assert narrowest([min(ink.to_polygons(), key=lambda loop: np.ptp(loop, axis=0).sum())]) < 0.4
    assert "1" in [detail["label"] for detail in die.entry["fine_detail"]]


@pytest.mark.parametrize("words", [(), ("--no-thicken",)])
def test_shapes_that_touch_at_points_make_sound_solids(make, svg, words):
    board = "".join(
        BOX.format(x, y, 25, 25) for x in range(0, 100, 25) for y in range(x % 50, 100, 50)
    )
    (die,) = make("--faces", "1..19," + svg(board), *words, formats="stl,step")
    assert die.size == 20
    assert narrowest(artwork(die).to_polygons()) > 0.005


def test_a_mark_resembles_its_source_and_no_other(make, program):
    program("rsvg-convert")
    smile, shield = (CASES / f"{name}.svg" for name in ("grow-thin-smile", "grow-one-slit"))
    (die,) = make("d20", "--logo", shield)
    seen = likeness.painted(artwork(die).to_polygons())
    own, other = (
        likeness.resemblance(
            likeness.signature(seen), likeness.signature(likeness.rendered(path)[..., 3] > 0.5)
        )
        for path in (shield, smile)
    )
    assert own > 0.9 > other
    assert likeness.counters(seen) == 1
    assert likeness.counters(likeness.painted(artwork(die).hull().to_polygons())) == 0


def test_the_same_request_gives_the_same_bytes_on_any_number_of_cores(run):
    checksums = []
    for jobs in (1, 2):
        words = ("--font", CASES / "font-dotted-zero.ttf", "--format", "stl", "--jobs", jobs)
        result = run("make", "d%", *words, "-o", jobs, "--json")
        files = (die["files"]["stl"] for die in json.loads(result.out)["dice"])
        checksums.append([(Path(str(jobs)) / name).read_bytes() for name in files])
    assert checksums[0] == checksums[1]


def test_a_set_has_one_warning_that_names_its_fine_logo_once(run, svg):
    logo = svg(COMB).removeprefix("svg:")
    result = run("make", "d6", "d8", "d12", "--logo", logo, "--format", "stl", "-o", "x")
    (line,) = [line for line in (result.out + result.err).splitlines() if "finer than" in line]
    assert line.count("art.svg") == 1 and "'art.svg'" in line


def test_a_warning_names_no_folder_of_artwork_that_shares_a_face(make, svg):
    (die,) = make("--faces", f"1..5,{svg(COMB)}+icon:star")
    assert "engraved on 'art.svg+icon:star'" in die.notes and die.notes.count("art.svg") == 1
