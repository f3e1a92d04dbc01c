"""The zip for a print service."""

import io
from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath

import numpy as np

from dicegen.core.dice import DiceSet
from dicegen.core.errors import CannotBeMet, quoted
from dicegen.export.folder import Staging
from dicegen.formats.archive import zip_bytes
from dicegen.formats.order_sheet import Item, sheet_csv, sheet_text
from dicegen.parts.built import BuiltDie, PrintedPart
from dicegen.pictures.render import camera, render
from dicegen.plan.parts import Role

# The strictest of the services' limits on one uploaded file.
MAX_FILE_BYTES, MAX_TRIANGLES = 50_000_000, 1_000_000


class Order:
    """Collects a line and a picture for each part. Their files stay staged until the end."""

    def __init__(self, dice: DiceSet, staging: Staging) -> None:
        self._dice, self._staging = dice, staging
        self._items: list[Item] = []
        self._pictures: dict[str, bytes] = {}

    def add(self, part: PrintedPart, die: BuiltDie, files: Mapping[str, str]) -> None:
        """The part is the die itself, or one that goes with it."""
        model, plan, stem = part.model, die.plan, PurePosixPath(files["stl"]).stem
        if (count := len(model.mesh.triangles)) > MAX_TRIANGLES:
            raise _too_large(files["stl"], f"{count:,} triangles", f"{MAX_TRIANGLES:,}")
        is_die = model is die.model
        remarks = {
            part.plan.remark: bool(part.plan.remark),
            "loaded on purpose": is_die and plan.settings.loaded is not None,
            "the ridges along its edges are meant to stay": plan.settings.bumpers
            and part.plan.role in (Role.DIE, Role.BLANK),
            f"already scaled by {model.blueprint.scale:.4f} for shrinkage": plan.settings.shrinkage,
        }
        depths = [pocket.depth for piece in model.blueprint.parts for pocket in piece.pockets]
        self._items.append(
            Item(
                stem,
                plan.settings.copies,
                np.ptp(model.mesh.vertices, axis=0).tolist(),
                model.survey.volume,
                plan.profile,
                (plan.engraving.narrowest, min(depths)) if depths else None,
                [remark for remark, applies in remarks.items() if applies],
            )
        )
        picture = io.BytesIO()
        render(model.mesh, camera(22, 52), 400, plan.settings.colours).save(picture, "PNG")
        self._pictures[f"pictures/{stem}.png"] = picture.getvalue()

    def zipped(self, overview: str) -> tuple[bytes, list[str]]:
        """The zip, and any notes on it. `overview` names the staged picture of the set."""
        data = zip_bytes(self._members(overview))
        if len(data) <= MAX_FILE_BYTES:
            return data, []
        limit = MAX_FILE_BYTES // 10**6
        return data, [f"order.zip is over {limit} MB: unzip it, and upload its files."]

    def _members(self, overview: str) -> Iterator[tuple[str, bytes]]:
        yield "order.txt", sheet_text(self._dice.name, self._items).encode()
        yield "order.csv", sheet_csv(self._items).encode("utf-8-sig")
        yield "every-face.png", self._staging.read(overview)
        yield from self._pictures.items()
        for kind in ("stl", "step"):
            for name in (f"{item.stem}.{kind}" for item in self._items):
                data = self._staging.read(name)
                if len(data) > MAX_FILE_BYTES:
                    limit = f"{MAX_FILE_BYTES / 10**6:g} MB"
                    raise _too_large(name, f"{len(data) / 10**6:.1f} MB", limit)
                yield f"{kind}/{name}", data


def _too_large(name: str, size: str, limit: str) -> CannotBeMet:
    return CannotBeMet(
        f"{quoted(name)} has {size}, and some print services take at most {limit}",
        "Use simpler marks or fewer faces, or leave out --order and ask your service",
        "order",
        code="over-limit",
    )
