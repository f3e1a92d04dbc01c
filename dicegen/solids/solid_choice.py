"""Which solid each die of a set gets, and how large the user asked it to be."""

from math import inf
from typing import NamedTuple

from dicegen.model.errors import BadInput, quoted
from dicegen.model.faces import Kind
from dicegen.model.findings import Finding, Fix, info
from dicegen.model.options.shape import size_in_mm
from dicegen.model.profiles import profile_for
from dicegen.model.style import Style
from dicegen.probability.dice import DiceSet, Die
from dicegen.solids.axial import LONGEST_CRYSTAL, crystal_length
from dicegen.solids.catalogue import OTHER_NAMES, SHAPES, default_shape, shape_named, solid_for
from dicegen.solids.polyhedra import CUBOID_SIDES
from dicegen.solids.solid import Solid

_SIBLINGS = {"trapezohedron": "bipyramid", "bipyramid": "trapezohedron"}
_PROPORTIONS = ("cut", "length", "cap", "taper", "sides")
# Their length is a thickness, which would suit no other die of the set.
_FLAT_ENDED = {"coin", "flat-prism"}


class SolidChoice(NamedTuple):
    """A die's solid, and its `size` if one was given. `findings` explain the choice.

    If its marks make it longer than `longest` mm, it is to keep its usual shape instead.
    """

    solid: Solid
    size: float | None
    findings: tuple[Finding, ...]
    longest: float = inf


def check_shape_fits(dice: DiceSet) -> None:
    """Refuse a shape or a proportion for the whole set that suits none of its dice."""
    shape, open_dice = dice.style.shape, [die for die in dice.dice if not die.style.shape]
    if shape and open_dice and not any(_can_carry(shape, die) for die in open_dice):
        raise _unsuitable_shape(shape, open_dice[0])
    for key in _proportions(dice.style):
        if not _shapes_taking(key, dice):
            raise _idle_proportion(key, _shape_of(dice.dice[0], dice))


def choose_solid(die: Die, dice: DiceSet, grown_to: float | None = None) -> SolidChoice:
    """Return the solid of a die. Give the die without its logo, which changes no shape.

    `grown_to` is the length that the first choice grew to, if that was more than its `longest`.
    """
    shape, style = (
        usual_shape(die) if grown_to else _shape_of(die, dice),
        die.style.over(dice.style),
    )
    own = _proportions(die.style)
    for key in own:
        if key not in SHAPES[shape].proportions:
            raise _idle_proportion(key, shape)
    given = {
        key: value
        for key, value in _proportions(style).items()
        if key in own or shape in _shapes_taking(key, dice)
    }
    solid = solid_for(shape, len(die.faces), **given)
    assert solid is not None
    notes = []
    if style.shape and OTHER_NAMES.get(style.shape, style.shape) != shape:
        cause, fixes = f"the shape {style.shape} cannot carry {len(die.faces)} faces", []
        if _can_carry(style.shape, die):
            length = grown_to or _crystal_length(die, dice)
            cause = f"as a {style.shape} with room for its marks it would be {length:.0f} mm long"
            fixes.append(Fix(f"Make it a {style.shape} too", {"shape": style.shape}))
        notes.append(info("usual-shape-kept", f"{cause}, so it keeps its {shape}", *fixes))
    if solid.low_caps:
        message = (
            "its caps are low, to keep it short. It could stop on one and give no result, "
            "but does so in under 1% of simulated rolls: roll it again"
        )
        notes.append(info("low-caps", message))
    if not isinstance(style.size, tuple):
        limited = shape == "prism" and style.size is None and _may_keep_usual_shape(die, dice)
        size = size_in_mm(style.size, solid.usual_size)
        return SolidChoice(solid, size, tuple(notes), LONGEST_CRYSTAL if limited else inf)
    if "sides" in given:
        return SolidChoice(solid, min(style.size), tuple(notes))
    return SolidChoice(
        solid,
        None,
        (*notes, info("usual-size-kept", "only a cuboid has three sizes, so it keeps its own")),
    )


def pinned_solid(solid: Solid, size: float, asked: Style) -> Style:
    """Return the options that give this solid at this size, whatever the defaults become."""
    if solid.shape != "cuboid":
        return Style.of({"shape": solid.shape, "size": size, **solid.proportions})
    sides = tuple(size * side / min(CUBOID_SIDES) for side in CUBOID_SIDES)
    return Style(shape=solid.shape, size=asked.size if isinstance(asked.size, tuple) else sides)


def usual_shape(die: Die) -> str:
    """Return the name of the shape that a die gets when none is asked for."""
    plain = all(face.kind is Kind.NUMERAL and not face.dots for face in die.faces)
    return default_shape(len(die.faces), plain)


def _shape_of(die: Die, dice: DiceSet) -> str:
    shape = die.style.shape or dice.style.shape
    if _may_keep_usual_shape(die, dice) and _crystal_length(die, dice) > LONGEST_CRYSTAL:
        return usual_shape(die)
    if shape and _can_carry(shape, die):
        return OTHER_NAMES.get(shape, shape)
    if die.style.shape:
        raise _unsuitable_shape(die.style.shape, die)
    return usual_shape(die)


def _may_keep_usual_shape(die: Die, dice: DiceSet) -> bool:
    """Return whether the die follows its set in being a crystal only if it is short enough as one.

    The dice with the fewest faces always become crystals. So does a die whose own shape, size in mm
    or proportions were given.
    """
    style, asked = die.style.over(dice.style), dice.style.shape or ""
    if die.style.shape or OTHER_NAMES.get(asked, asked) != "prism":
        return False
    if style.length or style.cap or isinstance(style.size, float):
        return False
    return any(len(other.faces) < len(die.faces) for other in dice.dice if not other.style.shape)


def _crystal_length(die: Die, dice: DiceSet) -> float:
    """Return the die's length in mm as a crystal whose faces are wide enough for its profile."""
    profile = profile_for(die.style.profile or dice.style.profile)
    return crystal_length(SHAPES["prism"].landings(len(die.faces)) or 0, profile.width)


def _can_carry(shape: str, die: Die) -> bool:
    return shape_named(shape).landings(len(die.faces)) is not None


def _proportions(style: Style) -> dict[str, float | tuple[float, ...]]:
    """Return the proportions that a style gives. Three sizes are a cuboid's `sides`."""
    given = style.given()
    if isinstance(style.size, tuple):
        given["sides"] = style.size
    return {key: given[key] for key in _PROPORTIONS if key in given}


def _shapes_taking(key: str, dice: DiceSet) -> set[str]:
    """Return the shapes that a proportion for the whole set is meant for."""
    shapes = {_shape_of(die, dice) for die in dice.dice}
    able = {shape for shape in shapes if key in SHAPES[shape].proportions}
    asked = dice.style.shape or ""
    return able & _FLAT_ENDED or able & {OTHER_NAMES.get(asked, asked)} or able


def _idle_proportion(key: str, shape: str) -> BadInput:
    takers = " or ".join(name for name, row in SHAPES.items() if key in row.proportions)
    if key == "sides":
        remedy = f"Write it like 16, or use `shape` {takers}"
        return BadInput(
            f"the shape {shape} has one size, not three", remedy, "size", code="unsuitable-shape"
        )
    remedy = f"Leave it out, or use `shape` {takers}"
    return BadInput(f"the shape {shape} has no `{key}`", remedy, key, code="idle-option")


def _unsuitable_shape(shape: str, die: Die) -> BadInput:
    cause, others = f"it has {shape_named(shape).sides} sides", [usual_shape(die)]
    if shape in _SIBLINGS:
        cause, others = "it would land with an edge up", [*others, _SIBLINGS[shape]]
    return BadInput(
        f"the shape {quoted(shape)} cannot carry the {len(die.faces)} faces of {quoted(die.name)}: "
        f"{cause}",
        f"Use `shape` {' or '.join(dict.fromkeys(others))}",
        "shape",
        code="unsuitable-shape",
        fixes=[Fix.of(shape=other) for other in dict.fromkeys(others)],
    )
