"""Engraving one die: choosing its size, and turning the marks of its faces into pockets."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from math import inf
from typing import Any, NamedTuple

from dicegen.cad.blueprint import Pocket
from dicegen.engraving.die_size import choose_size
from dicegen.engraving.fine_detail import FineSpot, detail_entry, detail_findings, fine_spots
from dicegen.engraving.layout.lettering import group_faces
from dicegen.engraving.layout.lettering import lettering_for as lettering_for
from dicegen.engraving.layout.mark_places import Places
from dicegen.engraving.mark_overflow import keep_marks_on_faces
from dicegen.engraving.marks.compose import Lettering
from dicegen.engraving.pockets import EngravedFace, EngravingSpec, depth_of, inset, quoted_label
from dicegen.engraving.relief import with_frames_and_relief
from dicegen.engraving.size_trial import SizeTrial
from dicegen.model.errors import CannotBeMet
from dicegen.model.faces import Face
from dicegen.model.findings import Finding, Fix, info
from dicegen.model.numbers import join_with_and
from dicegen.model.profiles import Profile
from dicegen.model.settings import Settings
from dicegen.solids.body import Body, Edge
from dicegen.solids.solid import Solid, Spot
from dicegen.solids.vectors import Floats


class Engraving(NamedTuple):
    """The size and the pockets of one die.

    `pockets[i]` show the result of landing i, rotated by `degrees[i]` from upright. `narrowest` is
    the least stroke or gap, in mm, and `fine_spots` are the places that are finer than the profile.
    `facts` are keys for the die's entry in the manifest.
    """

    size: float
    body: Body
    depth: float
    pockets: tuple[tuple[Pocket, ...], ...]
    degrees: tuple[float, ...]
    narrowest: float
    findings: tuple[Finding, ...]
    fine_spots: tuple[FineSpot, ...]
    facts: Mapping[str, Any]


def engrave(
    name: str,
    faces: Sequence[Face],
    solid: Solid,
    size: float | None,
    settings: Settings,
    lettering: Lettering,
    least_size: float | None = None,
) -> Engraving:
    """Return the engraving of a die that shows `faces[i]` when it lands in its i-th way.

    With no size, the die has its usual size or `least_size`, and grows if its marks need it to.
    """
    depth, profile = settings.depth, settings.profile
    _check_depths(faces, depth, profile)
    groups, notes = group_faces(faces, solid, settings, lettering)
    spec = EngravingSpec(
        groups,
        lettering,
        profile,
        depth,
        deepest=max(each for each, _ in _depths(faces, depth)),
        draft=settings.draft,
        bowls=settings.pip_floor == "spherical",
        settings=settings,
    )
    trial, growth = choose_size(
        name, spec, lambda at: body_at(solid, at, settings), size, least_size or solid.usual_size
    )
    body = body_at(solid, trial.size, settings)
    trial, shrinking = keep_marks_on_faces(name, spec, body, trial)
    engraved_faces = trial.engraved_faces
    spots_by_face = {face: fine_spots(each, profile) for face, each in engraved_faces.items()}
    fine = {face: found for face, found in spots_by_face.items() if found}
    pockets: list[tuple[Pocket, ...]] = [()] * len(faces)
    on_flats: list[FineSpot] = []
    for places, _ in groups:
        for landing, spots in places.spots.items():
            if engraved := engraved_faces.get(faces[landing]):
                for spot in spots:
                    move = spot.flat, *_transform_to_flat(engraved, places, spot, trial.size)
                    pockets[landing] += tuple(
                        _pocket_on_flat(pocket, *move) for pocket in engraved.pockets
                    )
                    on_flats += [each.moved(*move) for each in fine.get(faces[landing], ())]
    complete, frame_width = with_frames_and_relief(pockets, solid, body, spec.deepest, settings)
    height = min((each.placed.height for each in engraved_faces.values()), default=inf)
    degrees = {face: each.placed.degrees for face, each in engraved_faces.items()}
    facts = {
        "fit": settings.fit,
        "meets_profile": not fine,
        "label_height_mm": round(height, 2) if height < inf else None,
        "fine_detail": [detail_entry(i, f, fine[f]) for i, f in enumerate(faces) if f in fine],
    }
    return Engraving(
        trial.size,
        body,
        depth,
        complete,
        tuple(degrees.get(face, 0.0) for face in faces),
        min([frame_width, *(each.widths.narrowest for each in engraved_faces.values())]),
        (
            *notes,
            *growth,
            *shrinking,
            *_repair_findings(spec, trial),
            *detail_findings(fine, profile),
        ),
        tuple(on_flats),
        facts,
    )


def body_at(solid: Solid, size: float, settings: Settings) -> Body:
    """Return the unmarked die at a size, with its edges rounded or chamfered."""
    edge = Edge(settings.edge)
    radius = 0.0 if edge is Edge.SHARP else settings.radius or solid.rounding * size
    return Body(solid.form.scaled(size), edge, radius)


def _transform_to_flat(
    engraved: EngravedFace, places: Places, spot: Spot, size: float
) -> tuple[Floats, Floats]:
    """Return the rotation and the shift that put a face's marks at one spot of the die."""
    mark_frame = places.mark_frames[spot]
    return engraved.placed.placement(
        places.area_index(spot), mark_frame.axes, mark_frame.origin * size
    )


def _pocket_on_flat(pocket: Pocket, flat: int, turn: Floats, shift: Floats) -> Pocket:
    sloped = pocket.floor and pocket.floor.moved(turn, shift)
    return replace(pocket, flat=flat, outline=pocket.outline.moved(turn, shift), floor=sloped)


def _depths(faces: Sequence[Face], usual: float) -> list[tuple[float, Face]]:
    """Return the depth of every mark, each with its face."""
    return [(depth_of(face, mark, usual), face) for face in faces for mark in face.marks or [None]]


def _check_depths(faces: Sequence[Face], usual: float, profile: Profile) -> None:
    depth, face = min(_depths(faces, usual), key=lambda each: each[0])
    if depth < profile.depth:
        where = f" on the face {quoted_label(face)}" if depth != usual else ""
        raise CannotBeMet(
            f"a depth of {depth:g} mm{where} is too shallow for the {profile.name} profile",
            f"Use {profile.depth:g} mm or more, or another `profile`",
            "depth",
            code="unprintable",
            fixes=[Fix.of(depth=profile.depth)] if depth == usual else [],
        )


def _repair_findings(spec: EngravingSpec, trial: SizeTrial) -> Iterator[Finding]:
    """Yield what was changed to make the marks printable."""
    engraved_faces, width = trial.engraved_faces.values(), spec.profile.width
    drawn = [c.drawn for c in engraved_faces if c.drawn and c.drawn.figure is not c.placed.figure]
    lacking = (width + 2 * inset(spec, each.face) - each.widths.stroke for each in drawn)
    repairs = []
    if (added := max(lacking, default=0)) > 0:
        repairs.append(f"strokes were thickened by up to {max(added, 0.01):.2f} mm")
    if any(each.widths.gap < width for each in drawn):
        repairs.append("narrow gaps were widened")
    if repairs:
        purpose = f"for the {spec.profile.name} profile"
        summary = f"thin strokes were thickened, or narrow gaps widened, {purpose}"
        yield info("marks-repaired", f"{' and '.join(repairs)} {purpose}", summary=summary)
    if steeper := [
        quoted_label(engraved.placed.face) for engraved in engraved_faces if engraved.steeper
    ]:
        less = f"have less than {spec.draft:g} degrees of draft"
        yield info(
            "less-draft",
            f"fine strokes of {join_with_and(steeper)} {less}",
            summary=f"some fine strokes {less}",
        )
    bowls = [
        pocket.depth
        for engraved in engraved_faces
        if engraved.shallower
        for pocket in engraved.pockets
        if pocket.bowl
    ]
    if bowls:
        message = f"the spherical pips are {min(bowls):g} mm deep, the most that their width allows"
        yield info("shallow-pips", message)
