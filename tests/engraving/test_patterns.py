"""`--pattern` and `--face-art`, judged by slicing the STL."""

import json
import xml.etree.ElementTree as ET
from itertools import combinations

import numpy as np
import pytest
import trimesh

import dicegen
from dicegen.model.options.patterns import PATTERNS
from dicegen.outlines.patterns import BUILT_IN, pattern_svg
from tests.judges.layers import islands, solid
from tests.judges.sections import face_sections, grown, too_thin, without_holes
from tests.judges.soundness import sound_folder

ART = {
    "border": '<path d="M4 4H96V96H4Z" fill="none" stroke="#000" stroke-width="6"/>',
    "zigzag": '<path d="M-25 60 0 30 25 60 50 30 75 60 100 30 125 60" fill="none" stroke="#000" '
    'stroke-width="14"/>',
    "fine": "".join(f'<path d="M{x} 0h3V100h-3Z"/>' for x in range(0, 100, 8)),
}


@pytest.fixture
def art(tmp_path):
    def write(name):
        path = tmp_path / f"{name}.svg"
        path.write_text(
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">{ART[name]}</svg>'
        )
        return path

    return write


def made(folder, what, formats="stl", **options):
    """Return the STL's path and the manifest's entry, once both judges have passed the files."""
    dicegen.make(what, folder, formats, jobs=1, **options)
    (entry,) = sound_folder(folder)["dice"]
    assert [report.faults for report in dicegen.check(folder) if report.faults] == []
    return folder / entry["files"]["stl"], entry


def marks_and_patterns(path, entry):
    tops = face_sections(path, entry, 0.03)
    marks = face_sections(path, entry, entry["pattern_depth_mm"] + 0.05)
    return [(mark, top - grown(mark, 0.1)) for top, mark in zip(tops, marks, strict=True)]


@pytest.mark.parametrize("name", PATTERNS)
def test_a_pattern_is_printable_and_keeps_an_even_margin(tmp_path, name):
    what = ("d6", "d8")[len(name) % 2]
    path, entry = made(tmp_path, what, pattern=name)
    assert entry["pattern_depth_mm"] < entry["depth_mm"]
    assert entry["centre_of_mass_offset_mm"] < 0.05
    for mark, pattern in marks_and_patterns(path, entry)[:3]:
        assert pattern.area() > 5
        assert (grown(without_holes(mark), 0.5) ^ pattern).is_empty()
        assert not (grown(mark, 0.7) ^ pattern).is_empty()
        assert too_thin(pattern, 0.5) < 0.005
        pieces = [grown(piece, 0.245) for piece in pattern.decompose()]
        assert all((one ^ other).is_empty() for one, other in combinations(pieces, 2))


def test_the_marks_and_the_size_stay_as_they_are(tmp_path):
    plain, before = made(tmp_path / "plain", "d20", logo="icon:crown")
    path, entry = made(tmp_path / "patterned", "d20", logo="icon:crown", pattern="lines")
    assert entry["size_mm"] == before["size_mm"]
    pairs = zip(face_sections(plain, before, 0.6), face_sections(path, entry, 0.6), strict=True)
    assert all((a - b).area() + (b - a).area() < 0.01 for a, b in pairs)


def test_the_scale_and_the_depth_are_those_asked_for(tmp_path):
    counts = []
    for scale in (1, 1.8):
        options = {"pattern": "hexagons", "pattern_scale": scale, "pattern_depth": 0.3}
        path, entry = made(tmp_path / str(scale), dicegen.dice(faces="1" + ",blank" * 5), **options)
        shallow, deep = (face_sections(path, entry, depth) for depth in (0.29, 0.31))
        assert sum(area.is_empty() for area in deep) == 5
        counts.append(max(len(area.decompose()) for area in shallow))
    assert 2 < counts[0] / counts[1] < 4.5


@pytest.mark.parametrize(
    ("what", "options"),
    [
        ("d4", {"draft": 8, "size": 15, "pattern_scale": 1.5, "formats": "stl,step"}),
        (
            "d2",
            {
                "inlay": True,
                "shape": "coin",
                "size": 15,
                "pattern_scale": 1.5,
                "formats": "stl,step",
            },
        ),
        ("d6", {"frame": "line", "blanks": True, "balance": True, "edge": "sharp"}),
        ("d6", {"halves": True, "profile": "fdm"}),
        ("d12", {"profile": "fdm"}),
        ("d7", {"shape": "sphere", "size": 30}),
    ],
)
def test_it_goes_with_other_options(tmp_path, what, options):
    _, entry = made(tmp_path / "x", what, pattern="stones", **options)
    _, plain = made(tmp_path / "plain", what, **options | {"formats": "stl", "pattern_scale": None})
    assert entry["volume_mm3"] < plain["volume_mm3"] - 10
    if "balance" in options:
        assert entry["centre_of_mass_offset_mm"] < 0.001


def test_on_fins_no_part_of_a_pattern_starts_in_the_air(tmp_path):
    path, _ = made(tmp_path, "d6", pattern="scales", fins=True, profile="resin")
    assert islands(solid(path), 0.1) == []


@pytest.mark.parametrize("what", ["d6", "d8"])
def test_a_border_goes_all_round_a_face_of_any_shape(tmp_path, art, what):
    path, entry = made(tmp_path / "x", what, face_art=art("border"), mark_scale=0.7)
    for mark, border in marks_and_patterns(path, entry):
        assert (len(border.decompose()), border.num_contour()) == (1, 2)
        assert (mark - without_holes(border)).is_empty()


def test_a_seamless_tile_joins_its_copies_and_travels_with_the_design(tmp_path, art):
    blank = dicegen.dice(faces="1" + ",blank" * 5)
    path, entry = made(tmp_path / "x", blank, pattern=art("zigzag"))
    lines = [line for face in face_sections(path, entry, 0.1) for line in face.decompose()]
    assert max(np.ptp(np.reshape(line.bounds(), (2, 2)), axis=0).max() for line in lines) > 12
    (tmp_path / "zigzag.svg").unlink()
    again, _ = made(tmp_path / "again", tmp_path / "x" / "design.toml")
    assert again.read_bytes() == path.read_bytes()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"pattern": "fine"}, "too fine"),
        ({"face_art": "fine", "profile": "metal"}, "too fine"),
        ({"pattern": "lines", "pattern_scale": 0.5}, "too fine"),
        ({"pattern": "lines", "pattern_depth": 0.8}, "not shallower"),
        ({"pattern": "lines", "relief": True}, "cannot go together"),
        ({"pattern_scale": 2}, "changes nothing"),
    ],
)
def test_a_refusal_gives_the_cause_and_a_value_that_works(art, options, cause):
    options = {key: art(value) if value == "fine" else value for key, value in options.items()}
    with pytest.raises(dicegen.DiceError, match=cause) as refusal:
        dicegen.build("d6", **options)
    assert dicegen.build("d6", **options | dict(refusal.value.fixes[0].changes)).dice


def test_face_art_that_makes_a_wide_roof_on_the_bed_needs_supports():
    (die,) = dicegen.build("d6", size=30, profile="fdm", face_art="icon:square-rounded").dice
    assert "needs-supports" in [found.code for found in die.findings]


def test_a_die_with_no_room_for_its_pattern_says_so():
    (die,) = dicegen.build(faces=",".join(["icon:square"] * 6), size=8, pattern="dots").dice
    assert "no-room-for-pattern" in [found.code for found in die.findings]


def test_each_listed_pattern_has_a_drawing_of_its_own(run):
    names = [row["name"] for row in json.loads(run("list", "patterns", "--json").out)]
    assert names == list(BUILT_IN) and {"scales", "hexagons", "lines"} < set(names)
    assert len({ET.fromstring(pattern_svg(name))[0].get("d") for name in names}) == len(names)
    assert "The nearest is 'scales'" in run("make", "d6", "--pattern", "scale").err


def test_the_rings_of_a_roller_have_it_too():
    volumes = [
        trimesh.Trimesh(mesh.vertices, mesh.triangles).volume
        for options in ({}, {"pattern": "lines"})
        for mesh in [dicegen.build("2d4", roller=True, **options).roller.mesh]
    ]
    assert volumes[1] < volumes[0] - 10


@pytest.mark.parametrize(
    ("what", "options"), [("d20", {"pattern": "scales"}), ("d6", {"face_art": "icon:paw"})]
)
def test_inlaid_marks_stand_well_clear_of_a_pattern_in_their_colour(tmp_path, what, options):
    path, entry = made(tmp_path, what, inlay=True, profile="fdm", **options)
    faces = marks_and_patterns(path, entry)
    assert sum(pattern.area() for _, pattern in faces) > 2 * len(faces)
    for mark, pattern in faces:
        assert (grown(mark, 1.5) ^ pattern).is_empty()
        for piece in pattern.decompose():
            assert piece.area() > 0.7


def test_an_inlaid_border_stays_whole(tmp_path, art):
    path, entry = made(tmp_path, "d6", inlay=True, face_art=art("border"))
    assert all(border.num_contour() == 2 for _, border in marks_and_patterns(path, entry))


def test_an_inlaid_pattern_is_refused_among_pips_and_left_out_if_few_faces_have_room():
    options = {"pattern": "scales", "inlay": True, "profile": "fdm"}
    with pytest.raises(dicegen.DiceError, match="could not be counted"):
        dicegen.build("d6", pips=True, **options)
    assert "no-room-for-pattern" in codes("d6", frame="line", **options)


def codes(what, **options):
    return [finding.code for finding in dicegen.build(what, **options).findings]


def test_the_usual_depth_suits_filament_and_a_faint_pattern_has_a_remedy(tmp_path):
    path, entry = made(tmp_path / "fdm", "d6", pattern="lines", profile="fdm")
    assert "faint" not in " ".join(entry["notes"])
    above, below = (face_sections(path, entry, depth)[0].area() for depth in (0.58, 0.62))
    assert above > below + 5
    _, entry = made(tmp_path / "sls", "d6", pattern="lines", profile="sls")
    assert "faint. Use `depth=1.1` and `pattern_depth=0.8`" in " ".join(entry["notes"])
    assert "faint-pattern" not in codes(
        "d6", pattern="lines", profile="sls", depth=1.1, pattern_depth=0.8
    )
