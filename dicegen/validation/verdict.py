"""One object of a file, measured and judged."""

from dataclasses import dataclass, field
from math import isfinite

import numpy as np

from dicegen.cad.mesh import Mesh
from dicegen.cad.survey import Survey, survey
from dicegen.core.profiles import Profile
from dicegen.formats.file_body import FileBody
from dicegen.validation.flats import Patch, convex_hull, engraving_widths, resting_flats
from dicegen.validation.gate import mesh_faults

# Shares by which a fair die's flats may differ, and its centre of mass stray (of its size).
_HEIGHT_SPREAD, _AREA_SPREAD, _OFF_CENTRE = 0.01, 0.05, 0.01
# A mesh's chords can narrow a stroke by their tolerance on each side.
_WIDTH_SLACK_MM = 0.02
_SMALLEST_MM, _LARGEST_MM = 4.0, 1200.0
_UNITS = {"metres": 1000, "inches": 25.4, "centimetres": 10, "micrometres": 0.001}


@dataclass(frozen=True)
class Expectation:
    """What a file is meant to be. By default: one fair die, ready to roll.

    `shells` of None accepts any number. A file that is not `rollable`, such as a die on its
    supports, is judged as a mesh only. `unfair` turns findings of bias into notes. `landings`,
    if they are known, pair each result with a direction that points up when it shows.
    """

    shells: int | None = 1
    genus: int | None = 0
    rollable: bool = True
    unfair: bool = False
    landings: tuple[tuple[str, tuple[float, ...]], ...] = ()


@dataclass(frozen=True)
class Verdict:
    """`measures` are JSON values. The object is sound if there are no `faults`."""

    name: str
    measures: dict[str, object] = field(default_factory=dict)
    faults: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def judge(body: FileBody, profile: Profile, expected: Expectation) -> Verdict:
    verdict = Verdict(body.name, faults=list(body.faults))
    die, inlays = _without_inlays(body)
    found = survey(die)
    closed = not (found.open_edges or found.overused_edges)
    extent = np.ptp(die.vertices, axis=0)
    verdict.measures.update(
        triangles=len(die.triangles),
        watertight=closed,
        consistent_winding=not found.miswound_edges,
        shells=found.shells,
        tunnels=found.genus if closed else None,
        degenerate_triangles=found.degenerate_triangles,
        extent_mm=extent.round(3).tolist(),
        volume_mm3=round(found.volume, 2) if closed else None,
    )
    verdict.faults.extend(f"it has {fault}" for fault in _faults(found, expected))
    for inlay in map(survey, inlays):
        faults = _faults(inlay, Expectation(None, None))
        verdict.faults.extend(f"its inlay has {fault}" for fault in faults)
    verdict.notes.extend(["it has an inlay, as a part of its own"] * bool(inlays))
    plausible = _judge_size(float(extent.max()), verdict)
    hull = convex_hull(die)
    if hull is None:
        verdict.faults.append("it is flat")
    elif expected.rollable:
        solid = closed and not found.miswound_edges and found.volume != 0
        mass = survey(Mesh.joined([die, *inlays])) if inlays else found
        bias = _bias(hull, mass if solid else None, expected, verdict)
        (verdict.notes if expected.unfair else verdict.faults).extend(bias)
        if plausible:
            _judge_engraving(die, profile, verdict)
    return verdict


def _faults(found: Survey, expected: Expectation) -> list[str]:
    shells = found.shells if expected.shells is None else expected.shells
    return mesh_faults(found, shells, found.genus if expected.genus is None else expected.genus)


def _without_inlays(body: FileBody) -> tuple[Mesh, list[Mesh]]:
    """The die, and the parts that only fill its pockets: they add nothing to its hull."""
    whole = Mesh.joined(body.parts)
    if len(body.parts) > 1:
        die, *others = sorted(body.parts, key=lambda part: -survey(part).volume)
        alone, together = convex_hull(die), convex_hull(whole)
        if alone and together and survey(together).volume < 1.001 * survey(alone).volume:
            return die, others
    return whole, []


def _judge_size(longest: float, verdict: Verdict) -> bool:
    if _SMALLEST_MM <= longest <= _LARGEST_MM:
        return True
    unit = min(_UNITS, key=lambda name: abs(np.log((longest or 1e-9) * _UNITS[name] / 20)))
    verdict.faults.append(
        f"it is {longest:.4g} mm across; if its unit is {unit}, "
        f"scale it by {_UNITS[unit]:g} to get {longest * _UNITS[unit]:.4g} mm"
    )
    return False


def _bias(hull: Mesh, mass: Survey | None, expected: Expectation, verdict: Verdict) -> list[str]:
    """Why the die is not fair. Its shape is judged from the hull's centre, apart from its mass."""
    whole = survey(hull)
    centre = whole.centre
    flats = resting_flats(hull, centre)
    verdict.measures["flats"] = len(flats)
    if not flats:
        return ["it has no flat to rest on"]
    results = _by_result(flats, expected)
    if spare := len(flats) - sum(map(len, results)):
        verdict.notes.append(f"it can also rest on {spare} flats that give no result")
    flats = [flat for group in results for flat in group]
    normals = np.array([flat.normal for flat in flats])
    heights = np.array([flat.offset for flat in flats]) - normals @ centre
    areas = np.array([flat.area for flat in flats])
    height_spread, area_spread = (
        float(np.ptp(np.sort(of.reshape(len(results), -1)), axis=0).max() / of.max())
        for of in (heights, areas)
    )
    opposed = int(((normals @ normals.T).min(axis=1) < -0.9999).sum())
    offset = float(np.linalg.norm(mass.centre - centre)) if mass else None
    verdict.measures.update(
        size_mm=round(2 * float(heights.min()), 3),
        flat_height_spread=round(height_spread, 5),
        flat_area_spread=round(area_spread, 5),
        flats_with_opposite=opposed,
        centre_of_mass_offset_mm=None if offset is None else round(offset, 4),
    )
    if opposed < len(flats):
        verdict.notes.append(
            f"{len(flats) - opposed} of its {len(flats)} flats have no face opposite, "
            "so it lands with an edge or a corner up"
        )
    bias = []
    if height_spread > _HEIGHT_SPREAD or area_spread > _AREA_SPREAD:
        bias.append(
            f"its flats are not alike: their distances from the centre differ by "
            f"{height_spread:.1%}, and their areas by {area_spread:.1%}"
        )
    if offset and offset > _OFF_CENTRE * whole.volume ** (1 / 3):
        bias.append(f"its centre of mass is {offset:.2f} mm off centre")
    return bias


def _by_result(flats: list[Patch], expected: Expectation) -> list[list[Patch]]:
    """The flats under each result, if each has as many; or else every flat on its own."""
    normals = np.array([flat.normal for flat in flats])
    groups: dict[str, list[Patch]] = {}
    for result, up in expected.landings:
        under = np.flatnonzero(normals @ up < -0.9999)
        groups.setdefault(result, []).extend(flats[index] for index in under)
    matched = [flat for group in groups.values() for flat in group]
    if len(matched) != len(expected.landings) or not matched:
        return [[flat] for flat in flats]
    if len(set(map(len, groups.values()))) > 1:
        return [[flat] for flat in matched]
    return list(groups.values())


def _judge_engraving(die: Mesh, profile: Profile, verdict: Verdict) -> None:
    found = engraving_widths(die)
    for what, width in (("stroke", found.stroke), ("gap", found.gap)):
        verdict.measures[f"narrowest_{what}_mm"] = round(width, 3) if isfinite(width) else None
        if width < profile.width - _WIDTH_SLACK_MM:
            verdict.faults.append(
                f"its engraving has a {what} of {width:.2f} mm, "
                f"and the {profile.name} profile needs {profile.width:g}"
            )
