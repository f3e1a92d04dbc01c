"""Built dice as a scene for the browser: in a file, a notebook or the studio."""

from itertools import cycle
from typing import Any

import numpy as np

from dicegen.core.dice import DiceSet
from dicegen.core.distribution import Distribution
from dicegen.core.face_syntax import write_face
from dicegen.core.faces import Face, Kind
from dicegen.export.picture import shown_spots
from dicegen.parts.built import BuiltDie, BuiltSet
from dicegen.parts.model import Model
from dicegen.pictures import html
from dicegen.pictures.faces import face_view
from dicegen.pictures.html_scene import chart_bars, face_drawings, mesh_data
from dicegen.pictures.render import camera
from dicegen.report.explain import rule_in_words
from dicegen.shapes.arrays import Floats, turn
from dicegen.shapes.body import Edge
from dicegen.shapes.forms import Polyhedron


def page_html(built: BuiltSet) -> str:
    """One self-contained page: the dice in 3D, their faces, the rule and the odds."""
    return html.page(scene(built))


def notebook_html(built: BuiltSet) -> str:
    return html.framed(page_html(built), built.source.name)


def scene(built: BuiltSet, before: Distribution | None = None) -> dict[str, Any]:
    """`before` is the odds that the set had before any results were removed."""
    source = built.source
    dice = list(map(_die, built.dice))
    if built.roller:
        whole = _as_printed(built.roller)
        objects = [
            {"name": built.roller.name, "caption": "", "colours": dice[0]["colours"]} | whole
        ]
    else:
        objects = [
            {key: entry[key] for key in ("name", "caption", "colours")} | _in_the_hand(die)
            for die, entry in zip(built.dice, dice, strict=True)
        ]
    return {
        "name": source.name,
        "rule": rule_in_words(source),
        "notes": [*source.notes, *_loading_notes(built)],
        "objects": objects,
        "dice": dice,
        "charts": _charts(source, before),
    }


def face_label(face: Face) -> str:
    """The face in a few words, which never hold a path."""
    if face.kind is Kind.PIPS:
        return f"{face.dots} pip" + "s" * (face.dots != 1)
    if face.kind is Kind.BLANK:
        return "blank"
    label = face.text if face.kind in (Kind.TEXT, Kind.ARTWORK) else write_face(face.with_rank(0))
    return label + (f" with {face.dots} dot" + "s" * (face.dots != 1) if face.dots else "")


def _loading_notes(built: BuiltSet) -> list[str]:
    loaded = [die.name for die in built.dice if "loaded" in die.plan.facts]
    if not loaded:
        return []
    return [f"Loaded: {', '.join(loaded)}. The chart shows the odds without the loading."]


def _die(built: BuiltDie) -> dict[str, Any]:
    plan = built.plan
    part, landings = plan.blueprint.parts[0], plan.solid.landings
    spots = shown_spots(plan)
    views = [face_view(part, spots[i], plan.engraving.degrees[i]) for i in _landings(built)]
    size = "×".join(f"{length:g}" for length in np.atleast_1d(plan.engraving.size))
    return {
        "name": built.name,
        "caption": f"{plan.solid.shape}, {size} mm",
        "reading": f"Read {plan.solid.reading}.",
        "copies": len(landings) // len(views),
        "colours": plan.settings.colours,
        "faces": [
            drawing | {"label": face_label(face)}
            for face, drawing in zip(plan.die.faces, face_drawings(views), strict=True)
        ],
    }


def _landings(built: BuiltDie) -> list[int]:
    """A landing for each face, in the order in which the die lists them."""
    showing: dict[Face, list[int]] = {}
    for index, face in enumerate(built.plan.faces):
        showing.setdefault(face, []).append(index)
    turns = {face: cycle(indices) for face, indices in showing.items()}
    return [next(turns[face]) for face in built.plan.die.faces]


def _in_the_hand(built: BuiltDie) -> dict[str, Any]:
    """In the body's own coordinates, in which a die stays still while it is edited."""
    plan, part = built.plan, built.plan.blueprint.parts[0]
    poses, spots = [], shown_spots(plan)
    for index in _landings(built):
        spot = spots[index]
        x, y = turn(plan.engraving.degrees[index]) @ spot.upward
        upright = np.array([[y, -x, 0], [x, y, 0], [0, 0, 1]])
        poses.append(_numbers(upright @ plan.solid.form.frames[spot.flat]))
    mesh = built.model.mesh.placed(np.linalg.inv(plan.blueprint.to_file(part)).astype(float))
    body, faces = plan.engraving.body, plan.die.faces
    faceted = isinstance(body.form, Polyhedron) and body.edge is Edge.CHAMFER
    highest = max(range(len(faces)), key=lambda index: faces[index].value or 0)
    standing = camera(20, 15) @ part.placement[:3, :3]
    return {
        "mesh": mesh_data(mesh, body.faceted.normals if faceted else body.form.normals),
        "poses": poses,
        "home": _numbers(standing) if part.added else highest,
        "kind": f"{plan.solid.shape} {len(plan.faces)} {bool(part.added)}",
    }


def _as_printed(model: Model) -> dict[str, Any]:
    flats = [
        part.body.form.normals @ part.placement[:3, :3].T
        for part in model.blueprint.parts
        if part.body
    ]
    return {
        "mesh": mesh_data(model.mesh, np.vstack([np.eye(3), -np.eye(3), *flats])),
        "poses": [],
        "home": _numbers(camera(20, 25)),
        "kind": "roller",
    }


def _charts(dice: DiceSet, before: Distribution | None) -> list[dict[str, Any]]:
    """One for the set, or one for each die where they are read apart."""
    whole = dice.dice[0].distribution if len(dice.dice) == 1 else dice.distribution
    if whole is not None:
        return [{"title": "", "bars": chart_bars(whole, before)}]
    return [{"title": die.name, "bars": chart_bars(die.distribution)} for die in dice.dice]


def _numbers(matrix: Floats) -> list[float]:
    return (matrix.round(5) + 0.0).ravel().tolist()
