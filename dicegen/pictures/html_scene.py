"""Meshes, faces and odds as the JSON values that the viewer draws."""

from base64 import b64encode
from collections.abc import Iterable, Mapping
from fractions import Fraction
from itertools import groupby
from operator import itemgetter
from typing import Any

import numpy as np

from dicegen.cad.mesh import Mesh
from dicegen.core.distribution import Distribution, Outcome
from dicegen.core.numbers import percent
from dicegen.pictures.faces import FaceView
from dicegen.shapes.arrays import Floats, cross, unit

MOST_BARS = 240
_LONGEST_FRACTION = 15


def mesh_data(mesh: Mesh, flats: Floats) -> dict[str, Any]:
    """The triangles in runs: on one of the `flats` (unit normals), curved, and one per paint."""
    corners = mesh.corners
    normals = unit(cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]))
    level = np.zeros(len(normals), dtype=bool)
    for flat in flats:
        level |= normals @ flat > 1 - 1e-5
    runs = np.where(mesh.marked, 1 + mesh.materials.astype(int), ~level)
    narrow = len(mesh.vertices) <= 2**16
    return {
        "vertices": _packed(mesh.vertices, "<f4"),
        "triangles": _packed(
            mesh.triangles[np.argsort(runs, kind="stable")], "<u2" if narrow else "<u4"
        ),
        "runs": np.bincount(runs, minlength=3).tolist(),
    }


def face_drawings(views: list[FaceView]) -> list[dict[str, Any]]:
    """SVG paths at one scale. A long face is cropped rather than let its mark be too small."""
    inks = [np.vstack(view.marks) if view.marks else None for view in views]
    whole = max(_span(view.outline) for view in views)
    span = min(whole, 3 * max((_span(ink) for ink in inks if ink is not None), default=whole))
    drawings = []
    for view, ink in zip(views, inks, strict=True):
        around = view.outline if ink is None or span == whole else ink
        x, y = (around.min(axis=0) + around.max(axis=0)) / 2
        drawings.append(
            {
                "box": [round(100 * side) for side in (x - span / 2, -y - span / 2, span, span)],
                "outline": _path([view.outline]),
                "flat": _path([view.flat]),
                "marks": _layers(view),
                "fine": np.rint(view.fine * [100, -100]).astype(int).tolist(),
            }
        )
    return drawings


def chart_bars(
    odds: Distribution,
    before: Distribution | None = None,
    target: Distribution | None = None,
    estimate: Mapping[str, float] | None = None,
) -> list[dict[str, Any]]:
    """A bar for each result. One that only `before` has is marked as removed.

    Past `MOST_BARS`, a bar stands for a run of neighbouring results, and has no `result`.
    """
    wanted = target or odds
    results = list(dict.fromkeys([*(before or wanted), *odds]))
    if not any(isinstance(result, str) for result in results):
        results.sort()
    step = -(-len(results) // MOST_BARS)
    bars = []
    for start in range(0, len(results), step):
        run = results[start : start + step]
        chance, asked = _chance(odds, run), _chance(wanted, run)
        removed = not chance and not asked
        bar: dict[str, Any] = {
            "label": str(run[0]) if len(run) == 1 else f"{run[0]} to {run[-1]}",
            "result": str(run[0]) if step == 1 else None,
            "chance": "removed" if removed else chance_text(chance),
            "height": float((_chance(before or odds, run) if removed else chance) / len(run)),
            "removed": removed,
        }
        if wanted != odds and not removed:
            bar["target"] = {"height": float(asked / len(run)), "chance": percent(asked)}
        if estimate and not removed:
            share = sum(estimate.get(str(result), 0) for result in run)
            words = f"about {share:.{0 if share >= 0.095 else 1}%}"
            bar["estimate"] = {"height": share / len(run), "chance": words}
        bars.append(bar)
    return bars


def chance_text(chance: Fraction) -> str:
    is_short = chance.denominator < 10 ** (_LONGEST_FRACTION // 2)
    return f"{chance} = {percent(chance)}" if is_short else percent(chance)


def _layers(view: FaceView) -> list[tuple[str, int]]:
    """Paths to paint one over another, each with its material."""
    runs = groupby(zip(view.marks, view.materials, strict=True), itemgetter(1))
    return [(_path(loop for loop, _ in run), int(material)) for material, run in runs]


def _chance(odds: Distribution, results: list[Outcome]) -> Fraction:
    counts = odds.counts
    return Fraction(sum(counts.get(result, 0) for result in results), odds.total)


def _span(points: Floats) -> float:
    return float(np.ptp(points, axis=0).max())


def _path(loops: Iterable[Floats]) -> str:
    """In hundredths of a millimetre, y downward."""
    points = (np.rint(loop * [100, -100]).astype(int).ravel().tolist() for loop in loops)
    return "".join(f"M{' '.join(map(str, loop))}Z" for loop in points if loop)


def _packed(array: Any, layout: str) -> str:
    return b64encode(array.astype(layout).tobytes()).decode()
