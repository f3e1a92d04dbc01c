"""A die's size and its pockets: marks that fit their faces and can be printed."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from math import floor, inf
from typing import Any

from dicegen.cad.blueprint import Pocket
from dicegen.core.dice import DiceSet
from dicegen.core.errors import CannotBeMet, quoted
from dicegen.core.faces import Face, Kind
from dicegen.core.numbers import listed
from dicegen.core.profiles import Profile
from dicegen.core.settings import Settings
from dicegen.engraving.fine_detail import FineSpot, detail_entry, detail_notes, fine_spots
from dicegen.engraving.placement import Places, can_centre, places_on
from dicegen.engraving.pockets import Cut, EngravingSpec, named
from dicegen.engraving.sizing import passing_trial
from dicegen.engraving.trial import LABEL_KINDS, Trial
from dicegen.marks.compose import Lettering
from dicegen.marks.fonts import load_font
from dicegen.marks.layout import families
from dicegen.marks.outline import Drawing
from dicegen.marks.turning import confusable
from dicegen.marks.typesetting import borrowed
from dicegen.shapes.arrays import Floats
from dicegen.shapes.body import Body, Edge
from dicegen.shapes.solid import Solid, Spot


@dataclass(frozen=True, eq=False)
class Engraving:
    """`pockets[i]` show landing i, turned by `degrees[i]` from the spot's upward direction.

    `narrowest` is the least stroke or gap, in mm, and `fine_spots` are the places that are finer
    than the profile. `facts` are keys for the die's entry in the manifest.
    """

    size: float
    body: Body
    depth: float
    pockets: tuple[tuple[Pocket, ...], ...]
    degrees: tuple[float, ...]
    narrowest: float
    notes: tuple[str, ...]
    fine_spots: tuple[FineSpot, ...]
    facts: Mapping[str, Any]


def lettering_for(dice: DiceSet, settings: Settings) -> Lettering:
    """Dice of a set are thrown together, so a label on one can be taken for one on another."""
    faces = [face for die in dice.dice for face in die.faces]
    ranked = any(face.rank_dots for face in faces)
    return Lettering(
        load_font(settings.font, settings.font_weight),
        confusable(face.text for face in faces if face.kind is not Kind.ARTWORK),
        confusable(str(face.rank_dots) for face in faces),
        dice.ranks_are_numerals,
        "bar" if ranked and settings.six_nine == "dot" else settings.six_nine,
    )


def engrave(
    name: str,
    faces: Sequence[Face],
    solid: Solid,
    size: float | None,
    settings: Settings,
    lettering: Lettering,
    least_size: float | None = None,
) -> Engraving:
    """Put one face on each landing.

    With no size, the die has its usual size or `least_size`, and grows if its marks need it to.
    """
    depth, profile = settings.depth, settings.profile
    _check_depths(faces, depth, profile)
    artworks, notes = _artworks(faces)
    groups = [
        (places, families([faces[landing] for landing in places.spots], artworks))
        for places in places_on(solid, faces, settings.d4_artwork == "centre")
    ]
    spec = EngravingSpec(
        groups,
        lettering,
        profile,
        depth,
        deepest=max(face.depth or depth for face in faces),
        draft=settings.draft,
        bowls=settings.pip_floor == "spherical",
        settings=settings,
    )
    trial, growth = passing_trial(
        name, spec, lambda at: body_at(solid, at, settings), size, least_size or solid.usual_size
    )
    body = body_at(solid, trial.size, settings)
    _check_adjustments(name, spec, body, trial)
    pockets = {
        landing: tuple(
            pocket
            for spot in spots
            if faces[landing] in trial.cuts
            for pocket in _placed(trial.cuts[faces[landing]], places, spot, trial.size)
        )
        for places, _ in groups
        for landing, spots in places.spots.items()
    }
    notes += [*_lettering_notes(faces, settings, lettering), *growth, *_cut_notes(spec, trial)]
    fine = {face: found for face, cut in trial.cuts.items() if (found := fine_spots(cut, profile))}
    notes += detail_notes(fine, profile)
    heights = [cut.setting.scale for face, cut in trial.cuts.items() if face.kind in LABEL_KINDS]
    facts = {
        "fit": settings.fit,
        "meets_profile": not fine,
        "label_height_mm": round(min(heights), 2) if heights else None,
        "fine_detail": [
            detail_entry(index, face, fine[face])
            for index, face in enumerate(faces)
            if face in fine
        ],
    }
    spots_on_flats = tuple(
        each.moved(spot.flat, *_move(trial.cuts[faces[landing]], places, spot, trial.size))
        for places, _ in groups
        for landing, spots in places.spots.items()
        for spot in spots
        for each in fine.get(faces[landing], ())
    )
    if settings.d4_artwork == "centre" and can_centre(solid, faces):
        notes.append(
            "artwork stands once, in the centre of a face: it is rolled when it is upright"
        )
    return Engraving(
        trial.size,
        body,
        depth,
        tuple(pockets[landing] for landing in range(len(faces))),
        tuple(trial.cuts[face].setting.degrees if face in trial.cuts else 0.0 for face in faces),
        min((cut.widths.narrowest for cut in trial.cuts.values()), default=inf),
        tuple(notes),
        spots_on_flats,
        facts,
    )


def body_at(solid: Solid, size: float, settings: Settings) -> Body:
    edge = Edge(settings.edge)
    radius = 0.0 if edge is Edge.SHARP else settings.radius or solid.rounding * size
    return Body(solid.form.scaled(size), edge, radius)


def _artworks(faces: Sequence[Face]) -> tuple[dict[Face, Drawing], list[str]]:
    paths = {face: face.svg for face in faces if face.svg is not None}
    if not paths:
        return {}, []
    from dicegen.marks.artwork import load_artwork

    loaded = {path: load_artwork(path) for path in dict.fromkeys(paths.values())}
    notes = [f"{path.name}: {note}" for path, art in loaded.items() for note in art.notes]
    return {face: loaded[path].drawing for face, path in paths.items()}, notes


def _move(cut: Cut, places: Places, spot: Spot, size: float) -> tuple[Floats, Floats]:
    stance = places.stances[spot]
    return cut.setting.placement(places.kind_of(spot), stance.axes, stance.origin * size)


def _placed(cut: Cut, places: Places, spot: Spot, size: float) -> Iterator[Pocket]:
    move = _move(cut, places, spot, size)
    for pocket in cut.pockets:
        sloped = pocket.floor and pocket.floor.moved(*move)
        yield replace(pocket, flat=spot.flat, outline=pocket.outline.moved(*move), floor=sloped)


def _check_depths(faces: Sequence[Face], depth: float, profile: Profile) -> None:
    face = min(faces, key=lambda face: face.depth or depth)
    if (face.depth or depth) < profile.depth:
        where = f" on the face {named(face)}" if face.depth else ""
        raise CannotBeMet(
            f"a depth of {face.depth or depth:g} mm{where} is too shallow "
            f"for the {profile.name} profile",
            f"Use {profile.depth:g} mm or more, or another --profile",
            "depth",
            code="unprintable",
        )


def _check_adjustments(name: str, spec: EngravingSpec, body: Body, trial: Trial) -> None:
    """A face's own scale and offset may use up its border, but not leave its room."""
    for places, members in spec.groups:
        moved = [f for family in members for f in family.faces if f.scale > 1 or any(f.offset)]
        rooms = places.rooms(body, trial.size, spec.deepest, spec.profile.width) if moved else []
        for face in moved:
            most = floor(100 * trial.cuts[face].setting.most_scale(rooms) + 1e-6) / 100
            if face.scale > most:
                cures = [f"a scale of at most {most:g}"] * (most >= 0.5)
                cures += ["a smaller offset"] * any(face.offset)
                raise CannotBeMet(
                    f"cannot make {quoted(name)} at {trial.size:g} mm: the "
                    f"{'offset' if any(face.offset) else 'scale'} of {named(face)} "
                    "takes its mark off the face",
                    f"Give it {', or '.join(cures)}",
                    "faces",
                    code="does-not-fit",
                )


def _lettering_notes(
    faces: Sequence[Face], settings: Settings, lettering: Lettering
) -> Iterator[str]:
    font = lettering.font
    texts = [face.text for face in faces if face.kind in (Kind.NUMERAL, Kind.TEXT)]
    if not font.bundled and (symbols := dict.fromkeys(borrowed("".join(texts), font))):
        yield f"{font.name} has no {listed(symbols)}, so the bundled symbol font stands in"
    if texts and font.weight is not None and settings.font_weight is None:
        yield f"{font.name} is set at weight {font.weight:g}; --font-weight chooses another"
    if settings.six_nine != lettering.six_nine and lettering.barred_labels & set(texts):
        yield "6 and 9 have a bar, since a dot would be counted with the rank"


def _cut_notes(spec: EngravingSpec, trial: Trial) -> Iterator[str]:
    cuts, width = trial.cuts.values(), spec.profile.width
    drawn = [cut.drawn for cut in cuts if cut.drawn]
    repairs = []
    if (stroke := min((each.stroke for each in drawn), default=inf)) < width:
        repairs.append(f"strokes were thickened by up to {width - stroke:.2f} mm")
    if min((each.gap for each in drawn), default=inf) < width:
        repairs.append("narrow gaps were widened")
    if repairs:
        yield f"{' and '.join(repairs)} for the {spec.profile.name} profile"
    if steeper := [named(cut.setting.face) for cut in cuts if cut.steeper]:
        yield f"fine strokes of {listed(steeper)} have less than {spec.draft:g} degrees of draft"
    cut_short = [
        cut.pockets[0].depth
        for cut in cuts
        if cut.pockets[0].depth < (cut.setting.face.depth or spec.depth)
    ]
    if cut_short:
        yield f"the spherical pips are {min(cut_short):g} mm deep, the most that their width allows"
