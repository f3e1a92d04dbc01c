"""A STEP assembly of named, coloured parts. The same input always gives the same bytes."""

import re
from collections.abc import Sequence
from itertools import count
from typing import Any

from OCP.STEPCAFControl import STEPCAFControl_Writer
from OCP.TCollection import TCollection_ExtendedString
from OCP.TDataStd import TDataStd_Name
from OCP.TDocStd import TDocStd_Document
from OCP.TopLoc import TopLoc_Location
from OCP.XCAFDoc import XCAFDoc_DocumentTool

from dicegen.cad.brep import topology
from dicegen.cad.brep.step import configure, step_string, step_text
from dicegen.cad.brep.step_colours import coloured
from dicegen.cad.brep.topology import Shape
from dicegen.core.record import record

_USAGE = re.compile(r"(?<=NEXT_ASSEMBLY_USAGE_OCCURRENCE\()\s*'\d+'")


@record
class Component:
    name: str
    shape: Shape
    colour: str


def assembly_bytes(components: Sequence[Component], name: str) -> bytes:
    document = TDocStd_Document(TCollection_ExtendedString("XmlXCAF"))
    tool = XCAFDoc_DocumentTool.ShapeTool_s(document.Main())
    names: list[str] = []

    def named(label: Any, text: str) -> Any:
        # A stand-in, because OpenCASCADE does not spell every name as the standard asks.
        TDataStd_Name.Set_s(label, TCollection_ExtendedString(f"name-{len(names)}"))
        names.append(step_string(text))
        return label

    whole = named(tool.NewShape(), name)
    for component in components:
        part = named(tool.AddShape(component.shape, False), component.name)
        named(tool.AddComponent(whole, part, TopLoc_Location()), component.name)
    tool.UpdateAssemblies()
    writer = STEPCAFControl_Writer()
    configure(writer.ChangeWriter())
    step = step_text(writer.ChangeWriter(), writer.Transfer(document), "name-0")
    # Components are numbered across all the files of a process.
    numbers = count(1)
    step = _USAGE.sub(lambda _: f"'{next(numbers)}'", step)
    colours = [c.colour for c in components for _ in topology.solids(c.shape)]
    step = coloured(step, colours)
    return re.sub(r"'name-(\d+)'", lambda found: names[int(found[1])], step).encode("ascii")
