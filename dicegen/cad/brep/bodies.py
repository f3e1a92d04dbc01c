"""Unmarked bodies and primitives as exact solids."""

from itertools import pairwise

import numpy as np
from OCP.BRepBuilderAPI import (
    BRepBuilderAPI_MakeEdge,
    BRepBuilderAPI_MakeFace,
    BRepBuilderAPI_MakePolygon,
    BRepBuilderAPI_MakeVertex,
    BRepBuilderAPI_MakeWire,
)
from OCP.BRepLib import BRepLib
from OCP.BRepPrimAPI import BRepPrimAPI_MakeCylinder, BRepPrimAPI_MakeRevol, BRepPrimAPI_MakeSphere
from OCP.GC import GC_MakeArcOfCircle
from OCP.gp import gp_Circ

from dicegen.cad.blueprint import Hull, Primitive, Revolved, Sphere
from dicegen.cad.brep import topology
from dicegen.cad.brep.rounded import rounded_solid
from dicegen.cad.brep.topology import Shape, axes, point
from dicegen.cad.hulls import faceted
from dicegen.shapes.arrays import Floats, frames, unit
from dicegen.shapes.body import Body, Edge
from dicegen.shapes.forms import Ball, Disc, Polyhedron


def body_solid(body: Body) -> Shape:
    if not isinstance(body.form, Polyhedron):
        return _curved_solid(body, body.form)
    if body.edge is Edge.ROUND:
        return rounded_solid(body.core, body.radius)
    return polyhedron_solid(body.faceted)


def polyhedron_solid(form: Polyhedron) -> Shape:
    vertices = [BRepBuilderAPI_MakeVertex(point(vertex)).Vertex() for vertex in form.vertices]
    edges = {}
    for start, end in form.edges[:, :2].tolist():
        edges[start, end] = BRepBuilderAPI_MakeEdge(vertices[start], vertices[end]).Edge()
        edges[end, start] = edges[start, end].Reversed()
    skin = []
    for face, normal in zip(form.faces, form.normals, strict=True):
        wire = topology.wire(edges[side] for side in pairwise([*face.tolist(), int(face[0])]))
        skin.append(topology.flat_face(form.vertices[face].mean(axis=0), normal, [wire]))
    return topology.solid_of(skin)


def primitive_solid(primitive: Primitive) -> Shape:
    if isinstance(primitive, Sphere):
        position = axes(primitive.centre, primitive.axis)
        return BRepPrimAPI_MakeSphere(position, primitive.radius).Solid()
    if isinstance(primitive, Revolved):
        outline = BRepBuilderAPI_MakePolygon()
        for corner in primitive.profile @ frames(primitive.axis)[::2] + primitive.origin:
            outline.Add(point(corner))
        outline.Close()
        section = BRepBuilderAPI_MakeFace(outline.Wire(), True).Face()
        spun = _spun(section, primitive.origin, primitive.axis)
        BRepLib.OrientClosedSolid_s(solid := topology.solid_of(topology.faces(spun)))
        return solid
    return polyhedron_solid(faceted(primitive) if isinstance(primitive, Hull) else primitive)


def circle_wire(centre: Floats, normal: Floats, radius: float) -> Shape:
    edge = BRepBuilderAPI_MakeEdge(gp_Circ(axes(centre, normal), radius)).Edge()
    return BRepBuilderAPI_MakeWire(edge).Wire()


def _curved_solid(body: Body, form: Ball | Disc) -> Shape:
    """The side up to where the edges begin, with each edge and its flat sewn on."""
    rims = [body.rim(flat) for flat in range(len(form.normals))]
    heights = [float(rim[1, 1]) for rim in rims]
    if isinstance(form, Disc):
        base = axes(form.normals[1] * heights[1], form.normals[0])
        side = BRepPrimAPI_MakeCylinder(base, form.radius, sum(heights)).Solid()
    else:
        # With its poles inside flats, the sphere's face has no singular point.
        ball = BRepPrimAPI_MakeSphere(axes(np.zeros(3), form.normals[0]), form.radius).Solid()
        caps = [
            BRepPrimAPI_MakeCylinder(
                axes(normal * height, normal), 1.02 * rim[1, 0], 1.1 * (form.radius - height)
            ).Solid()
            for normal, height, rim in zip(form.normals, heights, rims, strict=True)
        ]
        side = topology.cut(ball, caps)
    if body.edge is Edge.SHARP:
        return side
    skin = [face for face in topology.faces(side) if topology.plane_of(face) is None]
    for flat, rim in enumerate(rims):
        normal = form.normals[flat]
        inner, outer, centre = rim @ form.frames[flat, ::2]
        if body.edge is Edge.ROUND:
            middle = centre + body.radius * unit(inner + outer - 2 * centre)
            arc = GC_MakeArcOfCircle(point(inner), point(middle), point(outer)).Value()
            profile = BRepBuilderAPI_MakeEdge(arc).Edge()
        else:
            profile = BRepBuilderAPI_MakeEdge(point(inner), point(outer)).Edge()
        origin = normal * form.offsets[flat]
        skin.append(_spun(profile, origin, normal))
        skin.append(topology.flat_face(origin, normal, [circle_wire(origin, normal, rim[0, 0])]))
    return topology.sewn(skin)


def _spun(shape: Shape, origin: Floats, axis: Floats) -> Shape:
    return BRepPrimAPI_MakeRevol(shape, axes(origin, axis).Axis()).Shape()
