"""3MF, with its units, components and transforms, and PrusaSlicer's volumes."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from xml.etree import ElementTree

import numpy as np

from dicegen.cad.mesh import Mesh
from dicegen.core.errors import quoted
from dicegen.formats.file_body import MAX_TRIANGLES, Damaged, FileBody, checked_mesh
from dicegen.shapes.arrays import Floats, carried, rigid

MAX_UNPACKED_MB = 256
_MAX_NESTING, _MAX_COMPONENTS = 32, 20_000
_PRUSA_CONFIG = "Metadata/Slic3r_PE_model.config"
_MILLIMETRES = {
    "micron": 0.001,
    "millimeter": 1.0,
    "centimeter": 10.0,
    "inch": 25.4,
    "foot": 304.8,
    "meter": 1000.0,
}
Element = ElementTree.Element


def read(data: bytes) -> list[FileBody]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_MB * 2**20:
                raise Damaged(
                    f"it unpacks to more than {MAX_UNPACKED_MB} MB", "Export fewer triangles"
                )
            return list(_Package(archive).bodies())
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError):
        raise Damaged("it is cut short, or is no 3MF package") from None
    except ElementTree.ParseError as error:
        raise Damaged(f"its XML is damaged: {error}") from None
    except (LookupError, ValueError) as error:
        raise Damaged(f"a part of it is missing or damaged: {quoted(error)}") from None


class _Package:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._documents: dict[str, Element] = {}
        self._objects: dict[str, dict[str, Element]] = {}
        self._triangles = self._components = 0

    def bodies(self) -> Iterator[FileBody]:
        links = self._document("_rels/.rels")
        targets = {link.attrib["Type"].rpartition("/")[2]: link.attrib["Target"] for link in links}
        main = targets["3dmodel"]
        model = self._document(main)
        scale = rigid(np.eye(3) * _MILLIMETRES[model.get("unit", "millimeter")])
        for item in model.iterfind("{*}build/{*}item"):
            _, found = self._target(item, main)
            if parts := tuple(self._parts(item, main, scale, 0)):
                yield FileBody(found.get("name") or f"object {found.get('id')}", parts)

    def _parts(self, reference: Element, path: str, outer: Floats, depth: int) -> Iterator[Mesh]:
        self._components += 1
        if depth > _MAX_NESTING or self._components > _MAX_COMPONENTS:
            raise Damaged("its components are nested too deeply, or are too many")
        placement = outer
        if numbers := reference.get("transform", "").split():
            rows = np.array(numbers, dtype=float).reshape(4, 3)
            placement = outer @ rigid(rows[:3].T, rows[3])
        path, found = self._target(reference, path)
        for component in found.iterfind("{*}components/{*}component"):
            yield from self._parts(component, path, placement, depth + 1)
        corners = [
            [int(triangle.attrib[key]) for key in ("v1", "v2", "v3")]
            for triangle in found.iterfind("{*}mesh/{*}triangles/{*}triangle")
        ]
        self._triangles += len(corners)
        if self._triangles > MAX_TRIANGLES:
            raise Damaged(f"it has more than {MAX_TRIANGLES:,} triangles", "Export fewer")
        if corners:
            listed = found.iterfind("{*}mesh/{*}vertices/{*}vertex")
            points = np.array([[float(v.attrib[key]) for key in "xyz"] for v in listed])
            if np.linalg.det(placement) < 0:
                corners = [triangle[::-1] for triangle in corners]
            for volume in self._volumes(found.attrib["id"]):
                yield checked_mesh(carried(points, placement), corners[volume])

    def _volumes(self, object_id: str) -> list[slice]:
        """PrusaSlicer keeps the parts of an object as runs of one mesh's triangles."""
        if _PRUSA_CONFIG not in self._archive.namelist():
            return [slice(None)]
        return [
            slice(int(volume.attrib["firstid"]), int(volume.attrib["lastid"]) + 1)
            for entry in self._document(_PRUSA_CONFIG)
            if entry.get("id") == object_id
            for volume in entry.iterfind("volume")
        ] or [slice(None)]

    def _target(self, reference: Element, path: str) -> tuple[str, Element]:
        path = next((v for key, v in reference.attrib.items() if key.endswith("}path")), path)
        if path not in self._objects:
            objects = self._document(path).iterfind("{*}resources/{*}object")
            self._objects[path] = {found.attrib["id"]: found for found in objects}
        return path, self._objects[path][reference.attrib["objectid"]]

    def _document(self, path: str) -> Element:
        if path not in self._documents:
            data = self._archive.read(path.lstrip("/"))
            if b"<!DOCTYPE" in data:
                raise Damaged("it declares a document type, which 3MF forbids")
            self._documents[path] = ElementTree.fromstring(data)
        return self._documents[path]
