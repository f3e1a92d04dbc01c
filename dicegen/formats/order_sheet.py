"""What a print service is told about an order."""

import csv
import io
from collections.abc import Sequence
from dataclasses import dataclass

from dicegen.core.profiles import Profile
from dicegen.core.tables import table

SOLID = "solid, do not hollow"
# Typical figures in g/cm3. A service's own material may differ by a few percent.
DENSITIES = {"PA12": 1.01, "resin": 1.18, "PLA": 1.24, "aluminium": 2.67, "steel": 7.95}


@dataclass(frozen=True)
class Item:
    """One part, in millimetres. `engraving` is its least width and depth, if it has marks."""

    stem: str
    quantity: int
    extent: Sequence[float]
    volume: float
    profile: Profile
    engraving: tuple[float, float] | None
    remarks: Sequence[str]

    @property
    def grams(self) -> list[float]:
        return [self.volume / 1000 * density for density in DENSITIES.values()]


def sheet_text(title: str, items: Sequence[Item]) -> str:
    count = sum(item.quantity for item in items)
    volume = sum(item.quantity * item.volume for item in items)
    parts = [
        ("Part", "Quantity", "Dimensions, mm", "Volume each, mm3"),
        *(
            (i.stem, i.quantity, " x ".join(f"{side:.2f}" for side in i.extent), f"{i.volume:.1f}")
            for i in items
        ),
        ("In all", count, "", f"{volume:.1f}"),
    ]
    weights = [
        ("Weight each, g", *DENSITIES),
        ("(at g/cm3)", *(f"({density:g})" for density in DENSITIES.values())),
        *((item.stem, *(f"{grams:.2f}" for grams in item.grams)) for item in items),
        ("In all", *(f"{volume / 1000 * density:.2f}" for density in DENSITIES.values())),
    ]
    engravings = [
        ("Engraving, mm", "Profile met", "Which asks, wide x deep", "Least in the part"),
        *(
            (item.stem, item.profile.name, _by(item.profile.width, item.profile.depth), _by(*least))
            for item in items
            if (least := item.engraving)
        ),
    ]
    blocks = [
        [f"Order: {' '.join(title.split())}"],
        [
            f"Print every part {SOLID}, with 100% infill: these are dice, and a",
            "cavity would bias them. Do not scale them, and keep supports off the marks.",
            "All files are in millimetres, and each holds one closed shell. The folders",
            "stl and step have the same parts: print from one of them.",
        ],
        table(parts, "<>>>"),
        table(weights, "<"),
        table(engravings, "<<>>") if engravings[1:] else [],
        [f"{item.stem}: {remark}" for item in items for remark in item.remarks],
    ]
    return "\n\n".join("\n".join(block) for block in blocks if block) + "\n"


def sheet_csv(items: Sequence[Item]) -> str:
    """A file's name starts with its folder, so a spreadsheet cannot take it for a formula."""
    text = io.StringIO()
    writer = csv.writer(text)
    weights = [f"{material}_g" for material in DENSITIES]
    writer.writerow(
        ["file", "quantity", "x_mm", "y_mm", "z_mm", "volume_mm3", *weights, "profile", "notes"]
    )
    for item in items:
        figures = [f"{figure:.2f}" for figure in (*item.extent, item.volume, *item.grams)]
        notes = "; ".join([SOLID, *item.remarks])
        writer.writerow([f"stl/{item.stem}.stl", item.quantity, *figures, item.profile.name, notes])
    return text.getvalue()


def _by(width: float, depth: float) -> str:
    return f"{width:.2f} x {depth:.2f}"
