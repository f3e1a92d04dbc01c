"""The faces that are laid flat in the picture, the web page and the studio."""

import numpy as np
import pytest
import trimesh

import dicegen
from dicegen.export.picture import face_views, shown_spots


def drawn_ink(view):
    return sum(
        (x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2 for x, y in (loop.T for loop in view.marks)
    )


@pytest.mark.parametrize(
    ("what", "shape", "copies"),
    [
        ("d4", "tetrahedron", 3),
        ("d4", "tetrahedron-edge", 3),
        ("d12", "triakis-tetrahedron", 2),
        ("d3", "prism", 2),
        ("d5", "prism", 2),
        ("d21", "prism", 2),
        ("d7", "flat-prism", 2),
        ("d6", "cube", 1),
    ],
)
def test_every_face_is_drawn_once(what, shape, copies):
    (die,) = dicegen.build(dicegen.dice(what), shape=shape, depth=0.8).dice
    assert max(len(way.spots) for way in die.plan.solid.landings) == copies
    mesh = trimesh.Trimesh(die.model.mesh.vertices, die.model.mesh.triangles)
    engraved = mesh.convex_hull.volume - mesh.volume
    assert 0.8 * sum(map(drawn_ink, face_views(die))) == pytest.approx(engraved, rel=0.005)
    assert len({spot.flat for spot in shown_spots(die.plan)}) == int(what[1:])


@pytest.mark.parametrize("position", range(4))
def test_artwork_in_the_centre_of_a_d4_is_drawn_for_its_own_result(tmp_path, position):
    path = tmp_path / "peak.svg"
    path.write_text('<svg xmlns="http://www.w3.org/2000/svg"><path d="M5 0L10 9H0Z"/></svg>')
    faces = ["1", "2", "3"]
    faces.insert(position, f"svg:{path}")
    dice = dicegen.dice(faces=[",".join(faces)])
    style = {"shape": "tetrahedron", "d4_artwork": "centre", "layout": "as-given"}
    (die,) = dicegen.build(dice, **style).dice
    spots = shown_spots(die.plan)
    artwork = die.plan.engraving.pockets[position]
    assert {pocket.flat for pocket in artwork} == {spots[position].flat}
    assert len({spot.flat for spot in spots}) == 4
