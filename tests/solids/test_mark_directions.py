"""Which way up the marks of a long die stand, read from its STL file."""

import numpy as np
import pytest
import trimesh

import dicegen


@pytest.mark.parametrize(
    ("sides", "options"),
    [
        (4, {"shape": "crystal", "length": 1}),
        (6, {"shape": "crystal"}),
        (8, {"shape": "crystal"}),
        (8, {"shape": "flat-prism"}),
    ],
)
def test_the_marks_round_a_prism_are_all_the_same_way_up(tmp_path, sides, options):
    faces = [["icon:triangle"] * sides]
    made = dicegen.make(None, tmp_path, "stl", jobs=1, faces=faces, **options)
    (entry,) = made.manifest["dice"]
    mesh, leans = trimesh.load(tmp_path / entry["files"]["stl"]), []
    ups = np.array([face["up"] for face in entry["faces"]])
    axis = np.cross(ups[0], ups[1]) / np.linalg.norm(np.cross(ups[0], ups[1]))
    for up in ups[np.abs(ups @ axis) < 0.01]:
        level = (mesh.vertices @ up).max() - entry["depth_mm"]
        floor = (mesh.face_normals @ up > 0.999) & (abs(mesh.triangles_center @ up - level) < 0.01)
        corners = mesh.triangles[floor].reshape(-1, 3) @ np.array([axis, np.cross(axis, up)]).T
        centre = np.average(corners.reshape(-1, 3, 2).mean(axis=1), 0, mesh.area_faces[floor])
        # A triangle's centre lies nearer its base than its tip.
        leans.append(centre - (corners.min(axis=0) + corners.max(axis=0)) / 2)
    assert len(leans) >= sides - 2 and np.linalg.norm(leans[0]) > 0.3
    assert np.ptp(leans, axis=0).max() < 0.05
