"""Whether a folder's files are sound, by trimesh and by CadQuery's importer."""

import json
from functools import partial
from pathlib import Path

import numpy as np
import trimesh


def manifest_of(folder):
    return json.loads((Path(folder) / "manifest.json").read_text())


def sound_mesh(path, shells=1, genus=0):
    mesh = trimesh.load_mesh(path)
    assert mesh.is_watertight, f"{path} is not watertight"
    assert mesh.is_winding_consistent and mesh.volume > 0, f"{path} is wound wrongly"
    assert mesh.body_count == shells, f"{path} has {mesh.body_count} shells"
    assert mesh.euler_number == 2 * (shells - genus), f"{path} has another genus"
    assert mesh.area_faces.min() > 0, f"{path} has a degenerate triangle"
    assert abs(mesh.bounds[0, 2]) < 1e-4, f"{path} does not stand on z = 0"
    return mesh


def sound_solids(path):
    import cadquery

    solids = cadquery.importers.importStep(str(path)).solids().vals()
    assert solids and all(solid.isValid() for solid in solids), f"{path} is not valid"
    return solids


def exact_volume(solid, thorough=True):
    """The quick way can be out on spline walls, and the thorough one can take minutes."""
    from OCP.BRepGProp import BRepGProp
    from OCP.GProp import GProp_GProps

    properties = GProp_GProps()
    if thorough:
        BRepGProp.VolumePropertiesGK_s(solid.wrapped, properties, 1e-4, False, True)
    else:
        BRepGProp.VolumeProperties_s(solid.wrapped, properties, 1e-7)
    return properties.Mass()


def meshed_volume(solid):
    points, triangles = solid.tessellate(0.002, 0.1)
    return trimesh.Trimesh([point.toTuple() for point in points], triangles).volume


def sound_folder(folder):
    """Judge each die's STL and STEP, and return the manifest."""
    manifest = manifest_of(folder)
    for die in manifest["dice"]:
        mesh = sound_mesh(Path(folder) / die["files"]["stl"], die["shells"], die["genus"])
        if "step" in die["files"]:
            solids = sound_solids(Path(folder) / die["files"]["step"])
            wanted = mesh.volume
            if die["files"]["step"] in die.get("without_supports", []):
                wanted = die["volume_mm3"] * die.get("scale", 1) ** 3
            if "inlay" in die["files"]:
                wanted += trimesh.load_mesh(Path(folder) / die["files"]["inlay"]).volume
            elif not {"roller", "spinner"} & set(die):
                assert len(solids) == 1, f"{die['name']} has {len(solids)} solids"
            # Each of OpenCASCADE's measures is out by over 0.1% on some spline walls.
            for measure in (partial(exact_volume, thorough=False), exact_volume, meshed_volume):
                if np.isclose(volume := sum(map(measure, solids)), wanted, rtol=1e-3):
                    break
            assert np.isclose(volume, wanted, rtol=1e-3), f"{die['name']}: {volume}, {wanted} mm3"
    return manifest
