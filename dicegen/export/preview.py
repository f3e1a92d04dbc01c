"""Built dice as a scene for the browser: in a file, a notebook or the studio."""

from itertools import cycle
from typing import Any

import numpy as np

from dicegen.cad.blueprint import Pocket
from dicegen.core.distribution import Distribution
from dicegen.core.face_syntax import write_face
from dicegen.core.faces import Face, Kind
from dicegen.export.picture import shown_spots
from dicegen.export.preview_odds import charts, contests
from dicegen.parts.built import BuiltDie, BuiltSet
from dicegen.parts.model import Model
from dicegen.pictures import html
from dicegen.pictures.faces import face_view
from dicegen.pictures.html_scene import face_drawings, mesh_data
from dicegen.pictures.render import camera
from dicegen.plan.die import Plan
from dicegen.plan.estimate import CAVEAT
from dicegen.report.explain import rule_in_words
from dicegen.shapes.arrays import Floats, greatest_distance, turn
from dicegen.shapes.body import Edge
from dicegen.shapes.forms import Polyhedron
from dicegen.shapes.solid import Spot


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
        size = f"{greatest_distance(built.roller.mesh.vertices):.0f} mm across"
        whole = {"name": built.roller.name, "caption": size, "size": size}
        objects = [whole | {"colours": dice[0]["colours"]} | _as_printed(built.roller)]
    else:
        objects = [
            {key: entry[key] for key in ("name", "caption", "size", "colours")} | _in_the_hand(die)
            for die, entry in zip(built.dice, dice, strict=True)
        ]
    return {
        "name": source.name,
        "rule": rule_in_words(source),
        "notes": [*source.notes, *_unfairness_notes(built)],
        "objects": objects,
        "dice": dice,
        "charts": charts(source, [die.plan.facts for die in built.dice], before),
        "contests": contests(source),
    }


def face_label(face: Face) -> str:
    """The face in a few words, which never hold a path."""
    if face.kind is Kind.PIPS:
        return f"{face.dots} pip" + "s" * (face.dots != 1)
    if face.kind is Kind.BLANK:
        return "blank"
    label = write_face(face.with_rank(0)) if face.kind in (Kind.NUMERAL, Kind.REROLL) else face.text
    return label + (f" with {face.dots} dot" + "s" * (face.dots != 1) if face.dots else "")


def _unfairness_notes(built: BuiltSet) -> list[str]:
    kinds: dict[str, list[str]] = {}
    for die in built.dice:
        if "loaded" in die.plan.facts or "estimated" in die.plan.facts:
            kind = "Loaded" if "loaded" in die.plan.facts else "Uneven"
            kinds.setdefault(kind, []).append(die.name)
    if not kinds:
        return []
    which = " ".join(f"{kind}: {', '.join(names)}." for kind, names in kinds.items())
    bars = "The bars show the odds of the faces, as if each were as likely."
    return [f"{which} {bars} The blue lines are an estimate of how the dice really land. {CAVEAT}"]


def shown_faces(plan: Plan) -> list[tuple[Spot, float, list[Pocket]]]:
    """For each face as the die lists them: where it is shown, its turn, and its own pockets."""
    spots, engraving = shown_spots(plan), plan.engraving
    return [
        (
            spots[i],
            engraving.degrees[i],
            [p for p in engraving.pockets[i] if p.flat == spots[i].flat],
        )
        for i in _landings(plan)
    ]


def _die(built: BuiltDie) -> dict[str, Any]:
    plan = built.plan
    part, fine = plan.blueprint.parts[0], plan.engraving.fine_spots
    views = [
        face_view(part, spot, degrees, [place.at for place in fine if place.flat == spot.flat])
        for spot, degrees, _ in shown_faces(plan)
    ]
    sizes = plan.pinned.size if isinstance(plan.pinned.size, tuple) else (plan.engraving.size,)
    size = "×".join(f"{length:g}" for length in sizes) + " mm"
    return {
        "name": built.name,
        "caption": f"{plan.solid.shape}, {size}",
        "size": size,
        "reading": f"Read {plan.solid.reading}.",
        "copies": len(plan.solid.landings) // len(views),
        "colours": plan.settings.colours,
        "faces": [
            drawing | {"label": face_label(face)}
            for face, drawing in zip(plan.die.faces, face_drawings(views), strict=True)
        ],
    }


def _landings(plan: Plan) -> list[int]:
    """A landing for each face, in the order in which the die lists them."""
    showing: dict[Face, list[int]] = {}
    for index, face in enumerate(plan.faces):
        showing.setdefault(face, []).append(index)
    turns = {face: cycle(indices) for face, indices in showing.items()}
    return [next(turns[face]) for face in plan.die.faces]


def _in_the_hand(built: BuiltDie) -> dict[str, Any]:
    """In the body's own coordinates, in which a die stays still while it is edited."""
    plan, part = built.plan, built.plan.blueprint.parts[0]
    poses = []
    for spot, degrees, _ in shown_faces(plan):
        x, y = turn(degrees) @ spot.upward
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


def _numbers(matrix: Floats) -> list[float]:
    return (matrix.round(5) + 0.0).ravel().tolist()
