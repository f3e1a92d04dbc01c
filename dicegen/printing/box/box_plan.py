"""The plan of a box: a base with a raised deck, and a lid whose skirt fits round that deck.

Lengths are in mm. The closed box is described with the top of the deck at z = 0, and with its front
toward -y. The deck's front corners are cut back further than its rear corners, so the lid closes
in one way only. The base prints as it stands and the lid upside down, so every hollow opens upward.
"""

from collections.abc import Sequence
from dataclasses import replace
from math import ceil, floor, log, sqrt
from typing import NamedTuple

import numpy as np

from dicegen.cad.blueprint import Blueprint, Hull, Part, Primitive, Revolved
from dicegen.engraving.die_plan import DiePlan
from dicegen.model.errors import BadInput, CannotBeMet
from dicegen.model.findings import Finding, Fix, info
from dicegen.model.profiles import usual_depth
from dicegen.model.settings import Settings
from dicegen.printing.box.hollows import Hollow, hollow_for
from dicegen.printing.box.lid_marks import lid_choice, lid_pockets
from dicegen.printing.box.rows import Rows, arrangements
from dicegen.printing.parts import BED_MARGIN, PartPlan, Role
from dicegen.printing.print_preparation import add_inlay, scale_for_shrinkage
from dicegen.probability.dice import DiceSet
from dicegen.solids.body import Body
from dicegen.solids.forms import Polyhedron
from dicegen.solids.vectors import Floats, circle_points, rigid_transform, unit

MAX_HOLLOWS = 200
# Wider magnets would be hard to pull apart.
MAX_MAGNET_DIAMETER = 15.0

_WALL, _SKIRT, _THINNEST_HALF = 2.0, 2.4, 8.0
# The deck's height over the shoulder that the lid stands on, and the gap between it and the lid.
_DECK_HEIGHT, _DECK_GAP = 4.0, 0.1
_SIDE_MARGIN, _END_MARGIN = 6.0, 4.0
_FRONT_CORNER, _REAR_CORNER = 11.0, 7.0
# The bevels at the seam leave a groove for a fingernail, and that of the deck guides the lid on.
_OUTER_BEVEL, _SEAM_BEVEL = 2.0, 0.7
# What is added to a magnet's diameter and to its thickness, for glue.
_MAGNET_PLAY, _MAGNET_RECESS = 0.3, 0.1
_BEST_ASPECT = 1.35
_UP = np.array([0.0, 0.0, 1.0])
# The outward directions of an octagon's sides, counter-clockwise from +x.
_SIDES = np.column_stack([circle_points(8).round(12), np.zeros(8)])
_HALF_TURN = np.diag([-1.0, 1.0, -1.0])


class BoxPlan(NamedTuple):
    """The base and the lid as they are printed, and how the box goes together.

    Each of the `seats` is a die's index, and the matrix that moves the finished die from its own
    file into the base. `lid_placement` moves the lid from its file onto the base.
    """

    parts: tuple[PartPlan, PartPlan]
    seats: tuple[tuple[int, Floats], ...]
    lid_placement: Floats
    clearance: float
    magnet_pairs: int
    findings: tuple[Finding, ...]


class _Outline(NamedTuple):
    """The deck's half width and half depth, and the play between it and the skirt."""

    rows: Rows
    x: float
    y: float
    play: float

    @classmethod
    def around(cls, rows: Rows, magnet: float, play: float) -> "_Outline":
        """Return the deck round these rows, with room for magnets of this diameter."""
        x = rows.width / 2 + max(_SIDE_MARGIN, magnet + 2 * _WALL)
        return cls(rows, x, max(rows.depth / 2 + _END_MARGIN, magnet / 2 + _FRONT_CORNER), play)

    def sides(self, front_corner: float) -> Floats:
        """Return the distances of the octagon's sides from the middle."""
        rear, front = ((self.x + self.y - cut) / sqrt(2) for cut in (_REAR_CORNER, front_corner))
        return np.array([self.x, rear, self.y, rear, self.x, front, self.y, front])

    @property
    def deck(self) -> Floats:
        """The distances of the deck's eight sides from the middle."""
        return self.sides(_FRONT_CORNER)

    @property
    def outside(self) -> Floats:
        """The distances of the box's eight outer sides from the middle."""
        return self.sides(_REAR_CORNER) + self.play + _SKIRT

    @property
    def footprint(self) -> Floats:
        """The width and depth of the box."""
        return 2 * self.outside[[0, 2]]

    def magnet_centres(self, diameter: float) -> list[tuple[float, float]]:
        """Return two places at each side of the deck, or one where the sides are short."""
        x, y = self.x - _WALL - diameter / 2, self.y - _FRONT_CORNER - diameter / 2
        return [(side * x, at) for side in (-1, 1) for at in ((-y, y) if y > diameter else (0.0,))]


def check_box_options(dice: DiceSet, settings: Settings) -> None:
    """Refuse options for a box that is not asked for, or that cannot hold this set."""
    if not settings.box:
        for key in ("magnets", "lid"):
            if getattr(settings, key) and settings.style.box is None:
                fixes = [Fix.of(box=True), Fix.of(**{key: None})]
                problem = f"`{key}` is for a box, and the set has none"
                raise BadInput(problem, "Add `box`", key, code="idle-option", fixes=fixes)
        return
    no_box = Fix.of(box=None, **{key: None for key in ("magnets", "lid") if getattr(settings, key)})
    if settings.on_axle:
        problem = "a `box` holds separate dice, and cannot hold a roller or a spinner"
        raise BadInput(problem, "Leave out `box`", "box", code="conflict", fixes=[no_box])
    if (count := sum(die.style.copies or settings.copies for die in dice.dice)) > MAX_HOLLOWS:
        problem = f"a box holds at most {MAX_HOLLOWS} dice, and the set has {count} with its copies"
        remedy = "Ask for fewer dice or `copies`, or leave out `box`"
        raise CannotBeMet(problem, remedy, "box", code="over-limit", fixes=[no_box])
    lid_choice(dice, settings)


def plan_box(dice: DiceSet, settings: Settings, plans: Sequence[DiePlan]) -> BoxPlan:
    """Return the box for these dice, with a hollow for each copy of each."""
    scale = scale_for_shrinkage(Blueprint(()), settings).scale
    # Files that are scaled down must still leave the play that the printer needs.
    clearance = settings.profile.clearance / min(scale, 1)
    held = [index for index, plan in enumerate(plans) for _ in range(plan.settings.copies)]
    distinct = [hollow_for(plan, clearance) for plan in plans]
    hollows = [distinct[index] for index in held]
    wall = max(_WALL, settings.profile.wall)
    base_height = max(_THINNEST_HALF, wall + max(hollow.extent[2] for hollow in hollows) / 2)
    lid_height = base_height + usual_depth(settings.profile)
    outline = _fitting_outline(hollows, settings, scale, clearance / 2, base_height)

    magnets = _magnet_pockets(outline, settings)
    base = _base(outline, hollows, magnets, base_height)
    lid, findings = _lid(dice, settings, outline, hollows, magnets, lid_height)
    own = replace(settings, copies=1)
    blueprints = [scale_for_shrinkage(Blueprint((part,)), settings) for part in (base, lid)]
    if settings.inlay:
        blueprints[1] = add_inlay(blueprints[1], settings)
    base_plan, lid_plan = (
        PartPlan(role, role.value, blueprint, own, remark="one half of the dice's box")
        for role, blueprint in zip((Role.BOX_BASE, Role.BOX_LID), blueprints, strict=True)
    )
    seats = tuple(
        (index, _seat(plans[index], hollow, centre + base_height * _UP))
        for index, hollow, centre in zip(held, hollows, outline.rows.centres, strict=True)
    )
    closed = rigid_transform(_HALF_TURN, (0, 0, base_height + lid_height))
    notes = _notes(settings, (*outline.footprint, base_height + lid_height), len(held), magnets)
    return BoxPlan(
        (base_plan, lid_plan), seats, closed, clearance, len(magnets), (*findings, *notes)
    )


def _seat(plan: DiePlan, hollow: Hollow, centre: Floats) -> Floats:
    from_file = np.linalg.inv(plan.blueprint.parts[0].placement).astype(float)
    return rigid_transform(np.eye(3), centre) @ hollow.placement @ from_file


def _fitting_outline(
    hollows: Sequence[Hollow], settings: Settings, scale: float, play: float, half_height: float
) -> _Outline:
    """Return the best-proportioned outline that fits the bed, or refuse the box or its magnets."""
    every, usable = list(arrangements(hollows)), (np.array(settings.bed) - 2 * BED_MARGIN) / scale

    def fitting(magnet: float) -> list[_Outline]:
        outlines = (_Outline.around(rows, magnet, play) for rows in every)
        return [outline for outline in outlines if (outline.footprint <= usable).all()]

    diameter, thickness = settings.magnets or (0.0, 0.0)
    if not fitting(min(diameter, 2.0)):
        outlines = (_Outline.around(rows, diameter, play) for rows in every)
        smallest = min(outlines, key=lambda outline: (outline.footprint / usable).max())
        raise _larger_than_bed(smallest.footprint * scale, settings)
    thickest = floor(half_height - settings.profile.wall - _MAGNET_RECESS - _DECK_GAP)
    widest = min(diameter, MAX_MAGNET_DIAMETER)
    while not fitting(widest):
        widest = ceil(widest) - 1
    causes = []
    if diameter > widest:
        limit = "rim" if widest == MAX_MAGNET_DIAMETER else "bed"
        causes.append(f"the {limit} has room for a diameter of {widest:g} mm")
    if thickness > thickest:
        causes.append(f"each half has room for a thickness of {thickest:g} mm")
    if causes:
        smaller = f"{widest:g}x{min(thickness, thickest):g}"
        raise CannotBeMet(
            f"magnets of {diameter:g} x {thickness:g} mm do not fit the box: "
            + ", and ".join(causes),
            f"Use `magnets={smaller}` or smaller",
            "magnets",
            code="does-not-fit",
            fixes=[Fix.of(magnets=smaller)],
        )
    return min(
        fitting(diameter),
        key=lambda outline: (
            abs(log(outline.x / outline.y / _BEST_ASPECT)) + log(outline.x * outline.y)
        ),
    )


def _larger_than_bed(footprint: Floats, settings: Settings) -> CannotBeMet:
    width, depth = np.maximum(np.ceil(footprint + 2 * BED_MARGIN), settings.bed)
    return CannotBeMet(
        f"the box would cover {footprint[0]:.0f} x {footprint[1]:.0f} mm, and does not fit a bed "
        f"of {settings.bed[0]:g} x {settings.bed[1]:g} with a margin of {BED_MARGIN:g} mm",
        f"Give `bed={width:g}x{depth:g}` or more, or box fewer or smaller dice",
        "bed",
        code="does-not-fit",
        fixes=[Fix.of(bed=f"{width:g}x{depth:g}")],
    )


def _prism(
    sides: Floats, bottom: float, top: float, bevels: tuple[float, float] = (0.0, 0.0)
) -> Polyhedron:
    """Return an octagonal prism, with `bevels` at its bottom and top. Its first flat is the top."""
    normals, offsets = [_UP, -_UP, *_SIDES], [top, -bottom, *sides]
    for sign, height, bevel in zip((-1, 1), (bottom, top), bevels, strict=True):
        if bevel:
            normals += list(unit(_SIDES + sign * _UP))
            offsets += list((sides + sign * height - bevel) / sqrt(2))
    return Polyhedron.from_planes(normals, offsets)


def _magnet_pockets(outline: _Outline, settings: Settings) -> list[Revolved]:
    """Return a cylinder for each pair of magnets, which reaches into both halves."""
    if not settings.magnets:
        return []
    diameter, thickness = settings.magnets
    radius, depth = (diameter + _MAGNET_PLAY) / 2, thickness + _MAGNET_RECESS
    top = depth + _DECK_GAP
    profile = np.array([(0, -depth), (radius, -depth), (radius, top), (0, top)])
    return [Revolved(profile, np.array([*at, 0.0]), _UP) for at in outline.magnet_centres(diameter)]


def _base(
    outline: _Outline, hollows: Sequence[Hollow], magnets: Sequence[Revolved], height: float
) -> Part:
    """Return the base of the box, with its hollows, finger notches and holes for magnets."""
    rows, voids = outline.rows, list[Primitive](magnets)
    for hollow, centre, length in zip(hollows, rows.centres, rows.notch_lengths, strict=True):
        voids += [hollow.void(centre, height), hollow.finger_notch(centre, length)]
    block = _prism(outline.outside, -height, -_DECK_HEIGHT, (_OUTER_BEVEL, _SEAM_BEVEL))
    deck = _prism(outline.deck, -_DECK_HEIGHT - 1, 0.0, (0.0, _SEAM_BEVEL))
    placement = rigid_transform(np.eye(3), height * _UP)
    return Part(None, placement=placement, added=(block, deck), voids=tuple(voids))


def _lid(
    dice: DiceSet,
    settings: Settings,
    outline: _Outline,
    hollows: Sequence[Hollow],
    magnets: Sequence[Revolved],
    height: float,
) -> tuple[Part, list[Finding]]:
    """Return the engraved lid of the box, and findings about its marks."""
    form = _prism(outline.outside, -_DECK_HEIGHT, height, (_SEAM_BEVEL, _OUTER_BEVEL))
    pockets, findings = lid_pockets(dice, settings, form)
    recess = Hull(_prism(outline.deck + outline.play, -_DECK_HEIGHT - 1, _DECK_GAP).vertices)
    pairs = zip(hollows, outline.rows.centres, strict=True)
    voids = (recess, *magnets, *(hollow.void(centre, -height) for hollow, centre in pairs))
    placement = rigid_transform(_HALF_TURN, height * _UP)
    return Part(Body(form), pockets, placement, voids=voids), findings


def _notes(
    settings: Settings, extent: Sequence[float], dice: int, magnets: Sequence[Revolved]
) -> list[Finding]:
    """Return notes on the box's size, on printing it, and on any magnets."""
    size = " x ".join(f"{length:.0f}" for length in extent)
    notes = [
        info(
            "box",
            f"The box is {size} mm and holds {dice} {'die' if dice == 1 else 'dice'}. "
            "Print both halves as they lie, with no supports.",
        )
    ]
    if settings.magnets:
        magnet = "{:g} x {:g}".format(*settings.magnets)
        notes.append(
            info(
                "magnets",
                f"Glue in {2 * len(magnets)} magnets of {magnet} mm, and check first that "
                "each in the lid attracts the one under it.",
            )
        )
    return notes
