"""What is to be printed: parts with roles, in groups that belong together."""

from enum import StrEnum
from typing import NamedTuple

from dicegen.cad.blueprint import Blueprint
from dicegen.engraving.die_plan import DiePlan
from dicegen.model.settings import Settings

# In mm: what is kept free along each edge of the printer's bed.
BED_MARGIN = 3.0


class Role(StrEnum):
    """What a part is. The word is its key in the manifest, and the ending of its files' names."""

    DIE = "die"
    BLANK = "blank"
    FIRST_HALF = "half1"
    SECOND_HALF = "half2"
    KEY = "key"
    PLATFORM = "platform"
    BLANK_PLATFORM = "blank-platform"
    INLAY = "inlay"
    ROLLER = "roller"
    SPINNER = "spinner"
    BOX_BASE = "box-base"
    BOX_LID = "box-lid"


class PartPlan(NamedTuple):
    """One object for the printer, with files of its own.

    A `clearance` says that the blueprint's parts turn on the last one, with gaps of so many mm.
    `remark` tells a print service what the part is. A die that is printed in halves is not
    `on_plate` itself.
    """

    role: Role
    name: str
    blueprint: Blueprint
    settings: Settings
    clearance: float | None = None
    remark: str = ""
    on_plate: bool = True


class GroupPlan(NamedTuple):
    """One die, or all the rings of a roller. The first part holds the dice; others go with it."""

    dice: tuple[DiePlan, ...]
    parts: tuple[PartPlan, ...]
