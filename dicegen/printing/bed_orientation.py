"""How a die lies on the bed of a filament printer, and whether it then needs supports."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dicegen.cad.blueprint import CHORD_TOLERANCE, Part
from dicegen.engraving.die_plan import DiePlan, resting_placement
from dicegen.model.errors import quoted
from dicegen.model.face_syntax import write_face
from dicegen.model.findings import Finding, Fix, info, warning
from dicegen.model.settings import Settings
from dicegen.outlines.contours import flatten
from dicegen.printing.bridge_lengths import LONGEST_BRIDGE, bridge_length
from dicegen.printing.level_marks import hanging_flats, level_hanging_marks
from dicegen.solids import polygons
from dicegen.solids.forms import Ball, Form
from dicegen.solids.vectors import Floats

# In degrees from the vertical. A d20 on a face has 48.
STEEPEST_UNSUPPORTED = 50.0


def best_bed_flat(part: Part, flats: Sequence[int]) -> int:
    """Return the flat, of these, that needs no supports and whose marks suffer least on the bed.

    The middle of a 0 is a speck on the first layer, which may not stick; and the floor of every
    mark is a bridge. So the fewest specks win, and then the least engraved area.
    """
    assert part.body is not None
    form, pockets = part.body.form, part.pockets_by_flat()

    def cost(flat: int) -> tuple[int, float]:
        outlines = [pocket.outline for pocket in pockets.get(flat, [])]
        area = sum(map(polygons.area, flatten(outlines, CHORD_TOLERANCE)))
        specks = sum(len(outline.holes) for outline in outlines)
        return specks, round(area, 2)

    gentle = [flat for flat in flats if overhang(form, flat) <= STEEPEST_UNSUPPORTED]
    ranked = sorted(gentle or flats, key=cost)
    return next((flat for flat in ranked if bridge_over(part, flat) <= LONGEST_BRIDGE), ranked[0])


def bridge_over(part: Part, flat: int) -> float:
    """Return the longest bridge, in mm, over the pockets of a flat that lies on the bed.

    A bowl closes layer by layer, and needs none.
    """
    return bridge_length(p.outline for p in part.pockets if p.flat == flat and not p.bowl)


def wide_roof_warning(plan: DiePlan, bridge: float) -> list[Finding]:
    """Return a warning if the marks on the bed need a longer bridge than a printer manages."""
    if bridge <= LONGEST_BRIDGE:
        return []
    settings = plan.settings
    fixes = [Fix.of(inlay=True)]
    if settings.relief:
        fixes.insert(0, Fix.of(relief=None))
    cures = "turn on supports, from the build plate only; or fill the marks with `inlay`"
    if not (settings.loaded or settings.on_axle or settings.bumpers or settings.order):
        fixes.insert(0, Fix.of(halves=True))
        cures = f"use `halves`; or {cures}"
    message = f"its face on the bed has an unsupported roof {bridge:.0f} mm wide, which will sag"
    summary = f"the face on the bed has a wide unsupported roof, which will sag: {cures}"
    return [warning("needs-supports", f"{message}: {cures}", *fixes, summary=summary)]


def overhang(form: Form, flat: int) -> float:
    """Return the steepest overhang, in degrees from the vertical, of a form on a flat."""
    downward = np.delete(form.normals @ form.normals[flat], flat).max(initial=0.0)
    if isinstance(form, Ball):
        downward = form.offsets[flat] / form.radius
    return float(np.degrees(np.arcsin(min(downward, 1.0))))


def orient_on_bed(plan: DiePlan) -> DiePlan:
    """Return the plan with the die on its best face. A loaded die must lie as it does."""
    part = plan.blueprint.parts[0]
    assert part.body is not None
    form, landings = part.body.form, plan.solid.landings
    flat = int((form.normals @ part.placement[2, :3]).argmin())
    if plan.settings.loaded is None:
        rests = [landing.rest for landing in landings]
        flat = best_bed_flat(part, rests)
        part = replace(
            part, placement=resting_placement(plan.solid, rests.index(flat), plan.engraving.size)
        )
    shown = [
        write_face(face)
        for face, landing in zip(plan.faces, landings, strict=True)
        if any(spot.flat == flat for spot in landing.spots)
    ]
    degrees = overhang(form, flat)
    steep = degrees > STEEPEST_UNSUPPORTED
    face = quoted(" ".join(shown)) if shown else "an unmarked face"
    bridge = 0.0 if plan.settings.inlay else bridge_over(part, flat)
    notes = wide_roof_warning(plan, bridge)
    if not notes:
        message = f"print it as it lies, with {face} on the bed"
        notes.append(info("orientation", message, summary="print each as it lies in its file"))
    if steep:
        cure = "" if plan.settings.loaded else "use `halves`, or "
        notes.append(
            warning(
                "needs-supports",
                f"overhangs by {degrees:.0f} degrees: "
                f"{cure}turn on supports, from the build plate only",
                *([Fix.of(halves=True)] if cure else []),
            )
        )
    if should_level_marks(plan.settings):
        part = level_hanging_marks(part, plan.profile)
    plan, tips = with_level_marks(plan.with_findings(notes), part, [part.placement])
    facts = {
        "bed_face": shown,
        "overhang_degrees": round(degrees, 1),
        "bridge_mm": round(bridge, 1),
        "needs_supports": steep or bridge > LONGEST_BRIDGE,
        "level_faces": len(part.leaning_flats),
        "hanging_tips": tips,
    }
    return plan.with_findings([], fdm=facts)


def should_level_marks(settings: Settings) -> bool:
    """Return whether marks that face down are to be sunk level. An inlay makes that needless."""
    return not settings.inlay and not settings.square_walls


def with_level_marks(
    plan: DiePlan, part: Part, placements: Sequence[Floats]
) -> tuple[DiePlan, int]:
    """Return the plan with `part` as its die, and how many tips of marks start in mid-air.

    `part` has had its marks levelled, and the tips are counted in all the `placements`.
    """
    notes = []
    if count := len(part.leaning_flats):
        pairs = zip(part.pockets, plan.blueprint.parts[0].pockets, strict=True)
        shallower = [new.depth for new, old in pairs if new.depth < old.depth]
        note = f"the marks of {count} face{'s' * (count > 1)} are sunk level, to need no support"
        if shallower:
            note += f"; to keep clear of others, some are only {min(shallower):g} mm deep"
        notes.append(
            info(
                "level-marks",
                note,
                summary="marks that look down are sunk level, to need no support",
            )
        )
    tips = 0 if plan.settings.inlay else sum(len(hanging_flats(part, at)) for at in placements)
    if tips:
        notes.append(
            info(
                "hanging-tips",
                f"{tips} of its marks' tips hang from a lower face, and may droop",
                summary="some of the marks' tips hang from a lower face, and may droop",
            )
        )
    pockets = iter(part.pockets)
    by_landing = tuple(tuple(next(pockets) for _ in old) for old in plan.engraving.pockets)
    plan = replace(
        plan,
        engraving=plan.engraving._replace(pockets=by_landing),
        blueprint=replace(plan.blueprint, parts=(part, *plan.blueprint.parts[1:])),
    )
    return plan.with_findings(notes), tips
