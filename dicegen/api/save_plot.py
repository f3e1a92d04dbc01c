"""`save_plot`: the odds as a bar chart."""

from os import PathLike
from pathlib import Path

from dicegen.api.dice import as_dice
from dicegen.core.dice import DiceSet
from dicegen.core.errors import BadInput, CannotBeMet, quoted
from dicegen.formats.whole_file import write_whole
from dicegen.pictures import plot
from dicegen.report.odds import Odds


def save_plot(
    dice: DiceSet | str | PathLike[str],
    path: str | PathLike[str],
    compare: DiceSet | str | PathLike[str] | None = None,
) -> None:
    """Draw the odds as a .png or .svg bar chart, beside those of `compare`."""
    dice, compare = as_dice(dice), as_dice(compare) if compare else None
    path = Path(path)
    draw = {".png": plot.png, ".svg": plot.svg}.get(path.suffix.lower())
    if draw is None:
        raise BadInput(
            f"cannot tell which format {quoted(path)} should have",
            "End its name in .png or .svg",
            "plot",
            code="bad-value",
        )
    if compare:
        panels = [[(each.name, each.one_result("compare")) for each in (dice, compare)]]
    else:
        names: dict[object, str] = {}
        parts = Odds(dice).parts
        for name, odds in parts.items():
            names.setdefault(odds, name)
        panels = [[(name, parts[name])] for name in names.values()]
    if len(panels) > plot.MOST_PANELS:
        raise CannotBeMet(
            f"there are {len(panels)} different dice to draw",
            f"Draw at most {plot.MOST_PANELS} at a time",
            "plot",
            code="over-limit",
        )
    write_whole(path, draw(panels), "plot")
