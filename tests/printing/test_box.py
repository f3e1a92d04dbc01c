"""The box, measured on its files with the dice's own files inside it."""

import json
from dataclasses import dataclass

import numpy as np
import pytest
import trimesh
from manifold3d import Manifold

import dicegen
from dicegen.model.errors import DiceError
from tests.judges.layers import islands, solid
from tests.judges.slicers import output
from tests.judges.soundness import sound_mesh

ODD_SHAPES = ["d2.shape=coin", "d4.shape=shard", "d5.shape=prism", "d12.shape=sphere"]
SETS = {
    "rpg": ("rpg", {"profile": "fdm", "magnets": "6x3", "logo": "icon:square", "lid": "both"}, 0.4),
    "odd": ("d2+d4+d5+d12", {"set": ODD_SHAPES, "edge": "chamfer"}, 0.5),
    "one": ("d6", {"profile": "msla", "edge": "sharp", "magnets": "10x2"}, 0.3),
}


@dataclass
class Box:
    folder: object
    manifest: dict
    clearance: float

    def __post_init__(self):
        entry = self.manifest["box"]
        self.paths = [self.folder / self.manifest["files"][f"box-{h}-stl"] for h in ("base", "lid")]
        self.base, self.printed_lid = map(solid, self.paths)
        self.lid = self.printed_lid.transform(np.array(entry["lid_placement"])[:3])
        self.seats = [
            (self.manifest["dice"][seat["die"]], np.array(seat["placement"]))
            for seat in entry["seats"]
        ]
        self.dice = [solid(self.folder / e["files"]["stl"]).transform(m[:3]) for e, m in self.seats]


@pytest.fixture(scope="module", params=SETS)
def box(request, tmp_path_factory):
    what, options, clearance = SETS[request.param]
    folder = tmp_path_factory.mktemp("box")
    return Box(
        folder, dicegen.make(what, folder, "stl", jobs=1, box=True, **options).manifest, clearance
    )


def swept(body, height):
    return Manifold.batch_hull([body, body.translate([0, 0, height])])


def overlap(one, other):
    return (one ^ other).volume()


def test_each_die_has_the_clearance_as_play_in_the_closed_box(box):
    assert len(box.dice) == len(box.manifest["dice"])
    assert overlap(box.base, box.lid) < 0.01
    for die in box.dice:
        for half in (box.base, box.lid):
            assert overlap(die, half) == 0
            assert box.clearance - 1e-3 < die.hull().min_gap(half, 2) < box.clearance + 0.35
        # The hollow is fitted: the die cannot go far in any direction.
        for direction in (*np.eye(3), *-np.eye(3)):
            moved = die.hull().translate(direction * (2 * box.clearance + 1))
            assert overlap(moved, box.base) + overlap(moved, box.lid) > 0
    assert min(die.hull().min_gap(box.base, 2) for die in box.dice) < box.clearance + 0.01


def test_the_lid_and_each_die_lift_straight_off(box):
    for height in (0.5, 2, 5, 12):
        assert overlap(box.lid.translate([0, 0, height]), box.base) == 0
    for die in box.dice:
        assert overlap(swept(die, 50), box.base) == 0
        assert overlap(swept(die, -50), box.lid) == 0


def test_each_die_shows_its_highest_face(box):
    for entry, placement in box.seats:
        top = max(entry["faces"], key=lambda face: placement[2, :3] @ face["up"])
        values = sorted(int(face["value"]) for face in entry["faces"])
        assert placement[2, :3] @ top["up"] == pytest.approx(1)
        assert int(top["value"]) == (0 if values[0] == 0 else values[-1])


def test_two_fingertips_reach_each_die_below_the_deck(box):
    deck = box.base.bounding_box()[5]
    for die in box.dice:
        left, front, bottom, right, back, _ = die.bounding_box()
        for y in (front - 3, back + 3):
            reach = min(2.5, (deck - bottom) / 3)
            finger = Manifold.sphere(5).translate([(left + right) / 2, y, deck + 5 - reach])
            assert overlap(finger, box.base) == 0


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_the_lid_does_not_close_when_it_is_turned(box, degrees):
    assert overlap(box.lid.rotate([0, 0, degrees]), box.base) > 50


def test_both_halves_lie_flat_on_the_bed_and_need_no_support(box):
    for path, half in zip(box.paths, (box.base, box.printed_lid), strict=True):
        mesh = sound_mesh(path)
        assert mesh.bounds[0, 2] == 0 and (mesh.extents[:2] <= 174).all()
        assert half.slice(0.01).area() > 0.65 * half.project().area()
        assert not islands(half, 0.4)
        # Only the roofs of the lid's shallow marks overhang by more than 45 degrees.
        assert mesh.triangles_center[mesh.face_normals[:, 2] < -0.7072, 2].max() < 0.81
        sunken = half.slice(0.4).hull() - half.slice(0.4)
        assert sunken.offset(-3.01).is_empty()


@pytest.mark.parametrize("box", ["rpg"], indirect=True)
def test_prusaslicer_finds_nothing_to_support(box, program):
    def sliced(path):
        options = [
            "--support-material",
            "--support-material-threshold",
            "40",
            "--fill-density",
            "0",
        ]
        options += [
            "--dont-support-bridges",
            "--layer-height",
            "0.3",
            "--first-layer-height",
            "0.3",
        ]
        output(program("prusa-slicer"), "-g", *options, "-o", box.folder / "x.gcode", path)
        return (box.folder / "x.gcode").read_text()

    for path in box.paths:
        gcode = sliced(path)
        assert "TYPE:Perimeter" in gcode and "TYPE:Support" not in gcode
    mushroom = Manifold.cube([4, 4, 8]) + Manifold.cube([20, 20, 2]).translate([0, 0, 7])
    mesh = mushroom.to_mesh()
    trimesh.Trimesh(mesh.vert_properties, mesh.tri_verts).export(box.folder / "mushroom.stl")
    assert "TYPE:Support" in sliced(box.folder / "mushroom.stl")


@pytest.mark.parametrize(
    ("box", "size", "pairs"), [("rpg", (6, 3), 4), ("one", (10, 2), 2)], indirect=["box"]
)
def test_magnets_fit_in_pockets_that_face_each_other(box, size, pairs):
    (diameter, thickness), deck = size, box.base.bounding_box()[5]
    loops = map(np.array, box.base.slice(deck - 1).to_polygons())
    centres = [
        loop.mean(axis=0) for loop in loops if np.allclose(np.ptp(loop, axis=0), diameter, atol=0.4)
    ]
    assert len(centres) == pairs == box.manifest["box"]["magnets"] / 2
    for centre in centres:
        both = Manifold.cylinder(2 * thickness, diameter / 2, center=True).translate(
            [*centre, deck]
        )
        for half, sign in ((box.base, -1), (box.lid, 1)):
            assert overlap(both, half) == 0 < overlap(both.translate([0, 0, 0.3 * sign]), half)


@pytest.mark.parametrize(
    ("what", "options", "cause"),
    [
        ("d6", {"box": True, "magnets": "40x20"}, "the rim has room for a diameter of 15 mm"),
        ("d6", {"box": True, "magnets": "6x12"}, "each half has room for a thickness of 9 mm"),
        ("d6", {"box": True, "magnets": "12x3", "bed": "52x60"}, "the bed has room for"),
        ("3d6", {"box": True, "bed": "50x50"}, "does not fit a bed of 50 x 50"),
        ("d6", {"magnets": "6x3"}, "is for a box"),
        ("2d6", {"box": True, "roller": True, "magnets": "6x3"}, "cannot hold a roller"),
        ("d6", {"box": True, "lid": "logo"}, "has no logo"),
        ("d6", {"box": True, "lid": "name", "name": "骰子"}, "cannot show the set's name"),
    ],
)
def test_a_refusal_has_the_cause_and_a_fix_that_works(what, options, cause):
    with pytest.raises(DiceError, match=cause) as refusal:
        dicegen.build(what, **options)
    assert refusal.value.fixes
    for fix in refusal.value.fixes:
        dicegen.build(what, **options | fix.changes)


def test_the_lid_shows_the_name_the_right_way_round():
    def sunken(**options):
        box = dicegen.build("d6", box=True, **options).box
        mesh = box.parts[1].model.mesh.placed(box.lid_placement)
        return mesh.corners[mesh.marked].reshape(-1, 3), box.findings

    points, _ = sunken(name="L")
    letter = points[(np.abs(points[:, :2]) < 0.7 * np.abs(points[:, :2]).max(axis=0)).all(axis=1)]
    x, y, _ = (letter - (letter.min(axis=0) + letter.max(axis=0)) / 2).T
    assert not ((x > 0) & (y > 0)).any() and ((x > 0) & (y < 0)).any() and ((x < 0) & (y > 0)).any()
    assert not len(sunken(lid="plain")[0])
    points, findings = sunken(name="骰子")
    assert not len(points) and findings[0].code == "plain-lid"


def test_copies_get_hollows_and_every_format_has_one_box(run):
    words = [
        "d6",
        "--box",
        "--copies",
        3,
        "--shrinkage",
        1,
        "--format",
        "stl,3mf,step",
        "--jobs",
        1,
    ]
    manifest = json.loads(run("make", *words, "--json", "-o", "x").out)
    assert [seat["die"] for seat in manifest["box"]["seats"]] == [0, 0, 0]
    assert {"box-base-step", "box-lid-step", "box-lid-3mf"} <= set(manifest["files"])
    placed = sorted(item["name"] for plate in manifest["plates"] for item in plate["objects"])
    assert placed == ["box-base", "box-lid", "d6", "d6", "d6"]
    assert run("check", "x").status == 0
    assert dicegen.build("x/design.toml").box is not None


@pytest.mark.parametrize(
    ("profile", "is_outline"), [("fdm", True), ("general", True), ("msla", False)]
)
def test_a_wide_logo_is_an_outline_only_on_filament_and_a_note_says_so(run, profile, is_outline):
    words = ["d6", "--box", "--logo", "icon:circle", "--profile", profile, "--format", "stl"]
    result = run("make", *words, "-o", "x")
    # The lid's rim, the panel inside the border, and the middle of an outline.
    assert len(solid("x/box-lid.stl").slice(0.1).decompose()) == 2 + is_outline
    assert ("engraved as an outline" in result.out) == is_outline
