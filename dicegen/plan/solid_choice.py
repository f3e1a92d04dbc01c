"""Which solid each die of a set gets, and how large the user asked it to be."""

from dataclasses import dataclass

from dicegen.core.dice import DiceSet, Die
from dicegen.core.errors import BadInput, quoted
from dicegen.core.faces import Kind
from dicegen.core.style import Style
from dicegen.shapes.catalogue import SHAPES, default_shape, shape_named, solid_for
from dicegen.shapes.solid import Solid

_SIBLINGS = {"trapezohedron": "bipyramid", "bipyramid": "trapezohedron"}


@dataclass(frozen=True, eq=False)
class Choice:
    """`size` is None where dicegen is to choose. `notes` say what was asked for but not used."""

    solid: Solid
    size: float | None
    notes: tuple[str, ...]


def check_shape_fits(dice: DiceSet) -> None:
    """A shape or a proportion for the whole set must suit at least one of its dice."""
    shape, open_dice = dice.style.shape, [die for die in dice.dice if not die.style.shape]
    if shape and open_dice and not any(_carries(shape, die) for die in open_dice):
        raise _misfit(shape, open_dice[0])
    for key in _proportions(dice.style):
        shapes = [_shape_of(die, dice) for die in dice.dice]
        if all(SHAPES[shape].proportion != key for shape in shapes):
            raise _needless(key, shapes[0])


def choose_solid(die: Die, dice: DiceSet) -> Choice:
    shape, style = _shape_of(die, dice), die.style.over(dice.style)
    own = SHAPES[shape].proportion
    for key in _proportions(die.style):
        if key != own:
            raise _needless(key, shape)
    solid = solid_for(shape, len(die.faces), _proportions(style).get(own or "", ()))
    assert solid is not None
    notes = []
    if style.shape not in (None, shape):
        notes.append(
            f"the shape {style.shape} cannot carry {len(die.faces)} faces, so it keeps its {shape}"
        )
    if not isinstance(style.size, tuple):
        return Choice(solid, style.size, tuple(notes))
    if own == "size":
        return Choice(solid, min(style.size), tuple(notes))
    return Choice(solid, None, (*notes, "only a cuboid has three sizes, so it keeps its own"))


def usual_shape(die: Die) -> str:
    plain = all(face.kind is Kind.NUMERAL and not face.dots for face in die.faces)
    return default_shape(len(die.faces), plain)


def _shape_of(die: Die, dice: DiceSet) -> str:
    shape = die.style.shape or dice.style.shape
    if shape and _carries(shape, die):
        return shape
    if die.style.shape:
        raise _misfit(die.style.shape, die)
    return usual_shape(die)


def _carries(shape: str, die: Die) -> bool:
    return shape_named(shape).landings(len(die.faces)) is not None


def _proportions(style: Style) -> dict[str, tuple[float, ...]]:
    given = {"cut": style.cut, "length": style.length}
    found: dict[str, tuple[float, ...]] = {k: (v,) for k, v in given.items() if v is not None}
    return found | ({"size": style.size} if isinstance(style.size, tuple) else {})


def _needless(key: str, shape: str) -> BadInput:
    takers = " or ".join(name for name, row in SHAPES.items() if row.proportion == key)
    if key == "size":
        remedy = f"Write it like 16, or use --shape {takers}"
        return BadInput(
            f"the shape {shape} has one size, not three", remedy, key, code="unsuitable-shape"
        )
    remedy = f"Leave it out, or use --shape {takers}"
    return BadInput(f"the shape {shape} has no --{key}", remedy, key, code="idle-option")


def _misfit(shape: str, die: Die) -> BadInput:
    cause, others = f"it has {SHAPES[shape].sides} sides", [usual_shape(die)]
    if shape in _SIBLINGS:
        cause, others = "it would land with an edge up", [*others, _SIBLINGS[shape]]
    return BadInput(
        f"the shape {quoted(shape)} cannot carry the {len(die.faces)} faces of {quoted(die.name)}: "
        f"{cause}",
        f"Use --shape {' or '.join(dict.fromkeys(others))}",
        "shape",
        code="unsuitable-shape",
    )
