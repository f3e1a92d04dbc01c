"""Wavefront OBJ. Materials and textures are never opened."""

import numpy as np

from dicegen.cad.triangulation import triangulate
from dicegen.core.errors import quoted
from dicegen.formats.file_body import Damaged, FileBody, checked_mesh, decoded
from dicegen.shapes.arrays import Floats, cross, frames, unit

_MOST_CORNERS = 10_000


def read(data: bytes) -> list[FileBody]:
    vertices: list[tuple[float, float, float]] = []
    triangles: list[list[int]] = []
    text = decoded(data).replace("\\\r\n", " ").replace("\\\n", " ")
    for number, line in enumerate(text.splitlines(), start=1):
        kind, *words = line.partition("#")[0].split() or [""]
        try:
            if kind == "v":
                vertices.append((float(words[0]), float(words[1]), float(words[2])))
            elif kind == "f":
                indices = [int(word.partition("/")[0]) for word in words]
                corners = [at - 1 if at >= 0 else len(vertices) + at for at in indices]
                if not 3 <= len(corners) <= _MOST_CORNERS:
                    raise ValueError
                if len(corners) == 3:
                    triangles.append(corners)
                else:
                    pieces = _split(np.array([vertices[corner] for corner in corners]))
                    triangles += [[corners[at] for at in piece] for piece in pieces]
        except (ValueError, IndexError):
            raise Damaged(f"line {number} is cut short or damaged: {quoted(line)}") from None
    return [FileBody("", (checked_mesh(vertices, triangles),))]


def _split(polygon: Floats) -> list[list[int]]:
    """A fan would fold over where a polygon is not convex."""
    normal = unit(cross(polygon, np.roll(polygon, -1, axis=0)).sum(axis=0))
    if not np.isfinite(normal).all():
        return [[0, at - 1, at] for at in range(2, len(polygon))]
    return triangulate([polygon @ frames(normal)[:2].T]).tolist()
