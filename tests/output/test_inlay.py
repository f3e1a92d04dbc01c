"""Dice in two colours."""

from dataclasses import replace

import pytest

import dicegen
from dicegen.cad.step_job import build_step
from dicegen.validation import inlay
from tests.judges.layers import solid


@pytest.mark.parametrize(
    ("what", "options"),
    [
        ("d10", {}),
        ("d4", {"edge": "sharp"}),
        ("d8", {"draft": 10, "shrinkage": 3}),
        ("two-number", {"edge": "chamfer"}),
        ("d2", {"shape": "coin"}),
        ("d6", {"shape": "sphere"}),
    ],
)
def test_body_and_inlay_make_the_unmarked_die(tmp_path, what, options):
    manifest = dicegen.make(dicegen.dice(what), tmp_path, "stl", inlay=True, **options).manifest
    die = manifest["dice"][0]
    body, filling = (solid(tmp_path / die["files"][key]) for key in ("stl", "inlay"))
    assert (body ^ filling).volume() < 1e-4 * filling.volume()
    # The unmarked die is convex, so it is the hull of the engraved one.
    assert body.volume() + filling.volume() == pytest.approx(body.hull().volume(), rel=1e-5)
    pieces = filling.decompose()
    assert len(pieces) == die["inlay"]["shells"]
    assert sum(piece.genus() for piece in pieces) == die["inlay"]["genus"]


def test_step_has_two_named_coloured_parts_and_the_same_bytes(tmp_path):
    from OCP.Quantity import Quantity_Color, Quantity_TOC_sRGB
    from OCP.STEPCAFControl import STEPCAFControl_Reader
    from OCP.TCollection import TCollection_ExtendedString
    from OCP.TDataStd import TDataStd_Name
    from OCP.TDF import TDF_LabelSequence
    from OCP.TDocStd import TDocStd_Document
    from OCP.XCAFDoc import XCAFDoc_ColorSurf, XCAFDoc_DocumentTool

    from dicegen.cad.brep.measures import measure_solid
    from dicegen.cad.brep.topology import solids

    name = "it's é 'name-1'"
    dice = dicegen.DiceSet.of("set", [dicegen.Die(name, dicegen.dice("d6").dice[0].faces)])
    options = {"inlay": True, "colour": "#336699", "mark_colour": "#ffcc00"}
    die = dicegen.make(dice, tmp_path, "step", **options).manifest["dice"][0]
    path = tmp_path / die["files"]["step"]
    blueprint = dicegen.build(dice, **options).dice[0].plan.blueprint
    assert {build_step(blueprint, name).data for _ in range(2)} == {path.read_bytes()}

    document, reader = TDocStd_Document(TCollection_ExtendedString("x")), STEPCAFControl_Reader()
    assert reader.Perform(str(path), document)
    shapes = XCAFDoc_DocumentTool.ShapeTool_s(document.Main())
    colours = XCAFDoc_DocumentTool.ColorTool_s(document.Main())
    shapes.GetShapes(labels := TDF_LabelSequence())
    found = {}
    for label in labels:
        label.FindAttribute(TDataStd_Name.GetID_s(), title := TDataStd_Name())
        shape, shades = shapes.GetShape_s(label), set()
        for piece in solids(shape):
            colours.GetColor(piece, XCAFDoc_ColorSurf, colour := Quantity_Color())
            shades.add(bytes(round(255 * c) for c in colour.Values(Quantity_TOC_sRGB)).hex())
        found[title.Get().ToExtString()] = (shades, measure_solid(shape))
    assert set(found) == {name, f"{name} body", f"{name} inlay"}
    for part, shade, entry in (("body", "336699", die), ("inlay", "ffcc00", die["inlay"])):
        shades, exact = found[f"{name} {part}"]
        assert (shades, exact.valid, exact.solids) == ({shade}, True, entry["shells"])
        assert exact.volume == pytest.approx(entry["volume_mm3"], rel=0.005)


def test_an_inlay_that_does_not_fit_is_refused(monkeypatch):
    model = dicegen.build(dicegen.dice("d6"), inlay=True).dice[0].model
    exact = build_step(model.blueprint, "d6").inlay
    for broken in (None, exact._replace(solids=5), exact._replace(volume=0.9 * exact.volume)):
        with pytest.raises(dicegen.CannotBeMet, match="inlay"):
            inlay.validate_exact_inlay("d6", broken, model.inlay.mesh, model.inlay.measures)
    sound = inlay.filling_mesh
    monkeypatch.setattr(inlay, "filling_mesh", lambda f, p: sound(f, replace(p, depth=0.79)))
    with pytest.raises(dicegen.CannotBeMet, match="its pockets"):
        dicegen.build(dicegen.dice("d6"), inlay=True)


def test_a_die_without_marks_has_no_inlay(run):
    done = run("make", "--faces", "blank,blank", "--inlay", "--format", "stl,3mf")
    assert done.status == 0 and "no inlay" in done.out and "inlay.stl" not in done.out
