"""What is engraved on a box's lid: a border, and the set's name or logo. Lengths are in mm."""

from dataclasses import replace
from math import inf
from pathlib import Path

import numpy as np

from dicegen.cad.blueprint import CHORD_TOLERANCE, Pocket
from dicegen.engraving.engrave import engrave, lettering_for
from dicegen.engraving.pockets import without_slivers
from dicegen.model.errors import BadInput, DiceError
from dicegen.model.face_syntax import parse_face
from dicegen.model.faces import Face, Kind
from dicegen.model.findings import Finding, Fix, info, warning
from dicegen.model.settings import Settings, resolve_settings
from dicegen.model.style import Style
from dicegen.outlines import booleans
from dicegen.outlines.contours import Contour, Region, flatten, nest_contours
from dicegen.probability.dice import DiceSet, Die
from dicegen.probability.rules import Rule
from dicegen.solids import polygons
from dicegen.solids.forms import Polyhedron
from dicegen.solids.solid import Landing, Solid, Spot

# The index of the lid's top among its flats.
TOP = 0
_BORDER_INSET, _BORDER_WIDTH, _OUTLINE_WIDTH = 3.5, 1.0, 1.6
# On filament, a wider mark is engraved as an outline, round islands of at least so many mm2.
_WIDEST_GROOVE, _LEAST_ISLAND_AREA = 6.0, 8.0
# The most room that a name gets for each line, which keeps its strokes narrow enough to bridge.
_LINE_HEIGHT, _LETTERS_IN_LINE = 17.0, 16
# The size of the die that the lid stands in for, which the lettering takes its scale from.
_NOMINAL_SIZE = 50.0
_INHERITED = ("font", "font_weight", "letter_spacing", "profile", "colour", "mark_colour")
# For each choice of `lid`: the bottom and top of each mark's room, as shares of the lid's depth.
_ROOMS = {
    "name": {"name": (-0.24, 0.24)},
    "logo": {"logo": (-0.47, 0.47)},
    "both": {"logo": (-0.2, 0.49), "name": (-0.4, -0.12)},
    "plain": {},
}
_WIDTH_SHARE = 0.82


def lid_settings(settings: Settings) -> Settings:
    """Return the settings for the lid's marks: the set's font and profile, and no decoration."""
    inherited = {key: value for key, value in settings.style.given().items() if key in _INHERITED}
    return resolve_settings(Style.of(inherited | {"edge": "sharp", "six_nine": "none"}))


def lid_choice(dice: DiceSet, settings: Settings) -> str:
    """Return what the lid shows: name, logo, both or plain."""
    if settings.lid in ("logo", "both") and not _logo(dice):
        raise BadInput(
            f"`lid={settings.lid}` has no logo to show",
            "Add a `logo`, or use `lid=name`",
            "lid",
            code="conflict",
            fixes=[Fix.of(lid="name")],
        )
    return settings.lid or ("logo" if _logo(dice) else "name")


def lid_pockets(
    dice: DiceSet, settings: Settings, lid: Polyhedron
) -> tuple[tuple[Pocket, ...], list[Finding]]:
    """Return the pockets in the lid's top, and findings about them.

    A mark that cannot be engraved is refused if `lid` asked for it, and is otherwise left out.
    """
    own, pockets, findings = lid_settings(settings), list[Pocket](), []
    for what, room in _ROOMS[lid_choice(dice, settings)].items():
        try:
            face = _logo_face(dice) if what == "logo" else Face(Kind.TEXT, dice.name)
            lines = 1 + len(dice.name) // _LETTERS_IN_LINE
            tallest = lines * _LINE_HEIGHT if what == "name" else inf
            alone = DiceSet("lid", (Die("lid", (face, face)),), Rule.EACH)
            solid, lettering = _as_solid(lid, *room, tallest), lettering_for(alone, own)
            engraving = engrave("the lid", [face], solid, _NOMINAL_SIZE, own, lettering)
        except DiceError as refusal:
            cause = refusal.problem
            if refusal.code == "does-not-fit":
                cause = f"at the lid's size, it is too fine for the {own.profile.name} profile"
            problem = f"the box's lid cannot show the set's {what}: {cause}"
            remedy = (
                "Use a shorter `name` or another `font`" if what == "name" else "Use simpler art"
            )
            fixes = [Fix.of(lid="plain")]
            if settings.lid:
                remedy += ", or `lid=plain`"
                raise type(refusal)(problem, remedy, "lid", refusal.code, fixes) from None
            findings.append(warning("plain-lid", f"{problem}. {remedy}", *fixes))
            continue
        marks = engraving.pockets[0]
        may_be_filament = settings.process in ("fdm", "general")
        if may_be_filament and not settings.inlay and (outlined := _outlined(marks)):
            message = (
                f"the {what} on the box's lid is engraved as an outline, as it is too wide for a "
                "filament printer to bridge. With `inlay` or another `profile` it stays solid"
            )
            findings.append(info("outlined-lid", message))
            marks = outlined
        pockets += marks
        if engraving.fine_spots:
            message = f"the {what} on the box's lid has detail that is finer than the profile"
            findings.append(warning("fine-lid", f"{message}, and may blur", Fix.of(lid="plain")))
    return (*pockets, _border(lid, own)) if pockets else (), findings


def _logo(dice: DiceSet) -> Path | str | None:
    styles = (dice.style, *(die.style for die in dice.dice))
    return next((style.logo for style in styles if style.logo), None)


def _logo_face(dice: DiceSet) -> Face:
    logo = _logo(dice)
    return (
        Face(Kind.ARTWORK, logo.stem, svg=logo) if isinstance(logo, Path) else parse_face(str(logo))
    )


def _as_solid(lid: Polyhedron, bottom: float, top: float, tallest: float) -> Solid:
    """Return the lid as a die of size 1 with one face, whose mark lies inside the border."""
    form = lid.scaled(1 / _NOMINAL_SIZE)
    inset = (_BORDER_INSET + _BORDER_WIDTH) / _NOMINAL_SIZE
    inside = polygons.inset(polygons.half_planes(form.outline(TOP)), inset)
    width, depth = np.ptp(form.outline(TOP), axis=0) - 2 * inset
    sides = [(sign, 0, _WIDTH_SHARE * width / 2) for sign in (-1, 1)]
    middle, half = (
        (top + bottom) / 2 * depth,
        min((top - bottom) * depth, tallest / _NOMINAL_SIZE) / 2,
    )
    cuts = np.vstack([inside, *sides, (0, 1, half + middle), (0, -1, half - middle)])
    landing = Landing(TOP + 1, form.normals[TOP], None, (Spot(TOP, np.array([0.0, 1.0]), cuts),))
    return Solid("lid", form, (landing,), _NOMINAL_SIZE)


def _border(lid: Polyhedron, settings: Settings) -> Pocket:
    """Return the pocket for the line that runs round the top of the lid."""
    sides, width = (
        polygons.half_planes(lid.outline(TOP)),
        max(_BORDER_WIDTH, settings.profile.width),
    )
    outer, inner = (
        Contour.polygon(polygons.intersection(polygons.inset(sides, inset), 2 * lid.reach))
        for inset in (_BORDER_INSET + _BORDER_WIDTH - width, _BORDER_INSET + _BORDER_WIDTH)
    )
    return Pocket(TOP, Region(outer, (inner.reversed(),)), settings.depth)


def _outlined(pockets: tuple[Pocket, ...]) -> tuple[Pocket, ...] | None:
    """Return the pockets as outlines, or None if they can be bridged. The lid prints face down."""
    solid = booleans.filled(flatten((pocket.outline for pocket in pockets), CHORD_TOLERANCE))
    if booleans.grown(solid, -_WIDEST_GROOVE / 2).is_empty():
        return None
    # What stays standing inside the outline must be large enough to stick to the bed.
    inside = booleans.grown(booleans.grown(solid, -_OUTLINE_WIDTH - 0.5), 0.5)
    for island in inside.decompose():
        if island.area() < _LEAST_ISLAND_AREA:
            inside -= booleans.grown(island, CHORD_TOLERANCE)
    loops = (solid - inside).simplify(CHORD_TOLERANCE).to_polygons()
    regions = nest_contours([Contour.polygon(loop) for loop in loops])
    return tuple(without_slivers([replace(pockets[0], outline=region) for region in regions]))
