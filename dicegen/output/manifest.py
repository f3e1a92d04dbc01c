"""`manifest.json`: its entries as typed values, and its bytes. Lengths are in millimetres."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from hashlib import sha256
from math import isfinite
from typing import Any, NamedTuple

import numpy as np

from dicegen.building.built_dice import BuiltDie, PrintedPart, set_findings
from dicegen.building.validated_meshes import Model
from dicegen.model.findings import Finding, messages
from dicegen.probability.dice import DiceSet
from dicegen.probability.json_description import describe, describe_face

Json = dict[str, Any]
MANIFEST_CHECKSUM = "manifest_sha256"


@dataclass(frozen=True, eq=False)
class PartEntry:
    """The measurements of a printed part.

    The volume is that of the finished part. The rest describes the file, with any supports.
    """

    extent_mm: list[float]
    volume_mm3: float
    shells: int
    genus: int
    printed_volume_mm3: float | None
    scale: float | None
    inlay: PartEntry | None

    @classmethod
    def of(cls, model: Model) -> PartEntry:
        """Return the entry for a model."""
        return cls(
            np.ptp(model.mesh.vertices, axis=0).round(2).tolist(),
            round((model.finished or model).measures.volume, 2),
            model.measures.shells,
            model.measures.genus,
            round(model.measures.volume, 2) if model.finished else None,
            round(model.blueprint.scale, 6) if model.blueprint.scale != 1 else None,
            cls.of(model.inlay) if model.inlay else None,
        )

    def as_json(self) -> Json:
        """Return the entry without the keys that do not apply."""
        return asdict(self, dict_factory=lambda items: {k: v for k, v in items if v is not None})


@dataclass(frozen=True, eq=False)
class DieEntry:
    """One die. `others` are the parts that go with it, by role, and `facts` are further keys."""

    name: str
    shape: str
    reading: str
    size_mm: float
    depth_mm: float
    profile: str
    profile_width_mm: float
    narrowest_mm: float | None
    part: PartEntry
    centre_of_mass_offset_mm: float
    others: Mapping[str, PartEntry]
    facts: Mapping[str, Any]
    findings: tuple[Finding, ...]
    faces: Sequence[Json]
    files: Mapping[str, str] = field(default_factory=dict)
    without_supports: tuple[str, ...] = ()

    @classmethod
    def of(cls, built: BuiltDie, others: Sequence[PrintedPart] = ()) -> DieEntry:
        """Return the entry for a die and the parts that go with it. It lists no files yet."""
        plan, engraving = built.plan, built.plan.engraving
        rotation = plan.blueprint.parts[0].placement[:3, :3]
        return cls(
            built.name,
            plan.solid.shape,
            plan.solid.reading,
            engraving.size,
            engraving.depth,
            plan.profile.name,
            plan.profile.width,
            round(engraving.narrowest, 3) if isfinite(engraving.narrowest) else None,
            PartEntry.of(built.model),
            round(built.centre_of_mass_offset, 5),
            {part.plan.role.value: PartEntry.of(part.model) for part in others},
            plan.facts,
            built.findings,
            [
                describe_face(face)
                | {"up": ((rotation @ landing.up).round(9) + 0.0).tolist()}
                | {"opposite": landing.opposite}
                for face, landing in zip(plan.faces, plan.solid.landings, strict=True)
            ],
        )

    def as_json(self) -> Json:
        """Return the entry with its measurements and facts as keys of its own."""
        entry: Json = {}
        for key, value in vars(self).items():
            match key:
                case "part":
                    entry |= self.part.as_json()
                case "others":
                    entry |= {role: part.as_json() for role, part in self.others.items()}
                case "facts":
                    entry |= self.facts
                case "findings":
                    entry["notes"] = list(messages(self.findings))
                    entry["findings"] = [finding.as_json() for finding in self.findings]
                case "without_supports" if not value:
                    pass
                case _:
                    entry[key] = list(value) if isinstance(value, tuple) else value
        return entry


@dataclass(frozen=True, eq=False)
class PlateEntry:
    """One plate, with the number of its `dice`. `objects` have a `name` and a place `at_mm`."""

    file: str
    bed_mm: list[float]
    dice: int
    objects: list[Json]


class Manifest(NamedTuple):
    """All that is known about a set and its files.

    `files` and `set_parts`, such as a roller or a box, belong to the set as a whole, and
    `file_findings` are about them. `estimated` is how a set with a loaded or uneven die will really
    land. Two runs make the same dice if they have the same `design_sha256`.
    """

    source: DiceSet
    file_findings: Sequence[Finding]
    dice: Sequence[DieEntry]
    files: Mapping[str, str]
    set_parts: Mapping[str, Json]
    plates: Sequence[PlateEntry]
    estimated: Mapping[str, float] | None
    design_sha256: str
    sha256: Mapping[str, str]

    @property
    def findings(self) -> tuple[Finding, ...]:
        """The findings of the set, its dice and its files, with warnings first."""
        of_dice = [finding for die in self.dice for finding in die.findings]
        return set_findings(self.source, [*of_dice, *self.file_findings])

    def as_json(self) -> Json:
        """Return the content of `manifest.json`, apart from its own checksum."""
        return describe(self.source) | {
            "notes": [*self.source.notes, *messages(self.file_findings)],
            "findings": [finding.as_json() for finding in self.findings],
            "dice": [die.as_json() for die in self.dice],
            "files": dict(self.files),
            **self.set_parts,
            **({"plates": list(map(asdict, self.plates))} if self.plates else {}),
            **({"estimated": dict(self.estimated)} if self.estimated else {}),
            "design_sha256": self.design_sha256,
            "sha256": dict(sorted(self.sha256.items())),
        }


def manifest_file(manifest: Mapping[str, Any]) -> tuple[Json, bytes]:
    """Return the manifest with its own checksum as a last key, and the bytes of its file.

    The checksum shows any later edit.
    """
    rest = {key: value for key, value in manifest.items() if key != MANIFEST_CHECKSUM}
    text = json.dumps(rest, indent=2)
    checksum = sha256(f"{text}\n".encode()).hexdigest()
    # Indented JSON is slow to write, so the last key is added to the text.
    whole = text.removesuffix("\n}") + f',\n  "{MANIFEST_CHECKSUM}": "{checksum}"\n}}\n'
    return rest | {MANIFEST_CHECKSUM: checksum}, whole.encode()
