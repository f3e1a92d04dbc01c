"""What is thrown, as far as the table can tell. Lengths are in millimetres."""

from functools import cached_property

import numpy as np

from dicegen.cad.body_mesh import body_mesh
from dicegen.core.record import record
from dicegen.plan.mass import Mass
from dicegen.shapes.arrays import Floats, carried
from dicegen.shapes.body import Body, Edge
from dicegen.shapes.forms import Polyhedron


@record
class Hull:
    """Everything within `radius` of the convex hull of the points.

    An `exact` hull meets the table as a ball at each point. Any other is a mesh, of which the
    engine picks a few corners at a time.
    """

    points: Floats
    radius: float = 0.0
    exact: bool = False

    @classmethod
    def of(cls, body: Body, placement: Floats) -> "Hull":
        if not isinstance(body.form, Polyhedron):
            return cls(carried(body_mesh(body).vertices, placement))
        if body.edge is Edge.ROUND:
            return cls(carried(body.core.vertices, placement), body.radius, exact=True)
        return cls(carried(body.faceted.vertices, placement), exact=True)


@record
class Piece:
    """A rigid piece. It shows landing i when `ups[i]` points up."""

    mass: Mass
    hull: Hull
    ups: Floats


@record
class Rig:
    """One die, or `rings` that turn on the axle `base`, whose shaft lies along x.

    A rig that is `spun` starts upright on the axle's end at -x, and is not thrown.
    """

    base: Piece
    rings: tuple[Piece, ...] = ()
    shaft_radius: float = 0.0
    spun: bool = False

    @property
    def pieces(self) -> tuple[Piece, ...]:
        return (self.base, *self.rings)

    @property
    def dice(self) -> tuple[Piece, ...]:
        return self.rings or (self.base,)

    @cached_property
    def mass(self) -> Mass:
        return sum((ring.mass for ring in self.rings), self.base.mass)

    @cached_property
    def reach(self) -> float:
        """From the centre of mass to the furthest point."""
        centre, hulls = self.mass.centre, [piece.hull for piece in self.pieces]
        return max(np.linalg.norm(h.points - centre, axis=1).max() + h.radius for h in hulls)
