"""The unmarked core that a die is cast around."""

from dicegen.core.errors import CannotBeMet
from dicegen.shapes.body import Body, Edge
from dicegen.shapes.forms import Ball, Disc, Form, Polyhedron

# In mm: the cast skin that is left under the floor of the deepest mark.
COVER = 0.2
_THINNEST, _LEAST_RADIUS = 0.5, 0.05


def inset_body(body: Body, inset: float) -> Body:
    """The body with every flat moved in by `inset`, and every other point by at least that."""
    form = body.form
    if 2 * (form.offsets.min() - inset) < _THINNEST:
        raise CannotBeMet(
            f"a blank {inset:g} mm smaller on every side would be under {_THINNEST:g} mm thick",
            "Use a larger --size or a smaller --depth",
            "blanks",
            code="does-not-fit",
        )
    smaller: Form
    if isinstance(form, Ball):
        # Moving the sphere in as little as the flats would make them meet.
        share = 1 - inset / float(form.offsets.min())
        return Body(form.scaled(share), body.edge, body.radius * share)
    if isinstance(form, Disc):
        smaller = Disc(form.normals, form.offsets - inset, form.radius - inset)
    else:
        smaller = Polyhedron.from_planes(form.normals, form.offsets - inset)
    # A chamfer moves in more slowly than the flats do when its radius falls as fast.
    radius = body.radius - (inset / 2 if body.edge is Edge.CHAMFER else inset)
    if body.edge is Edge.SHARP or radius <= 0:
        return Body(smaller)
    room = 0.9 * float(smaller.offsets.min())
    return Body(smaller, body.edge, min(max(radius, _LEAST_RADIUS), room))
