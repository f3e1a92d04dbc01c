"""Putting the logo, and the colours of symbols, on the faces of a set."""

from dataclasses import replace
from pathlib import Path

from dicegen.model.errors import BadInput, quoted
from dicegen.model.face_syntax import parse_face
from dicegen.model.faces import Face, Kind
from dicegen.model.findings import Fix
from dicegen.model.icon_names import is_icon
from dicegen.model.numbers import parse_number
from dicegen.model.style import Style
from dicegen.probability.dice import DiceSet, Die
from dicegen.solids.implied_face_values import place_values


def with_face_options(dice: DiceSet) -> DiceSet:
    """Return the set with its logos and symbol colours. The odds and the faces' order are kept."""
    styles = [die.style.over(dice.style) for die in dice.dice]
    if not any(style.logo or style.logo_on or style.symbol_colours for style in styles):
        return dice
    with_logos = list(map(_with_logo, dice.dice, styles))
    _check_logo_is_used(dice)
    _check_colours_are_used(dice, with_logos)
    return replace(dice, dice=tuple(map(_with_colours, with_logos, styles)))


def palette_of(dice: DiceSet) -> tuple[str, ...]:
    """Return the colours that marks have of their own, in the order in which they appear."""
    faces = (face for die in dice.dice for face in die.faces)
    colours = (c for face in faces for c in (face.colour, *(m.colour for m in face.group)))
    return tuple(dict.fromkeys(filter(None, colours)))


def _with_logo(die: Die, style: Style) -> Die:
    if style.logo is None:
        return die
    if isinstance(style.logo, Path):
        if is_icon(name := str(style.logo)) and not style.logo.exists():
            problem, remedy = f"there is no file {quoted(name)}", f"Write `logo=icon:{name}`"
            raise BadInput(
                problem, remedy, "logo", "unreadable-file", [Fix.of(logo=f"icon:{name}")]
            )
        art = Face(Kind.ARTWORK, style.logo.stem, svg=style.logo)
    else:
        art = parse_face(style.logo)
    chosen = _logo_faces(die, style)

    def swapped(face: Face) -> Face:
        # An icon is drawn by its name, but artwork can keep the name of a result that is a word.
        text = face.text if art.svg and face.value is None and face.text else art.text
        return replace(
            face, kind=art.kind, text=text, svg=art.svg, group=art.group, dots=face.rank_dots
        )

    return replace(die, faces=tuple(swapped(f) if f in chosen else f for f in die.faces))


def _logo_faces(die: Die, style: Style) -> set[Face]:
    """Return the faces that the style's logo replaces. There are none if it has no logo."""
    if style.logo is None:
        return set()
    return faces_showing(die, style.logo_on) if style.logo_on else highest_faces(die)


def highest_faces(die: Die) -> set[Face]:
    """Return the faces in the highest place, such as the CRIT of `1..19,CRIT`.

    On a d10 of 0 to 9, or of 00 to 90, the zero is read as ten and so is the highest.
    """
    places = place_values(die.faces)
    values = sorted({value for value in places if value is not None})
    if not values:
        return set()
    is_digits = len(die.faces) == 10 and values in ([*range(10)], [*range(0, 100, 10)])
    highest = values[0 if is_digits else -1]
    return {face for face, place in zip(die.faces, places, strict=True) if place == highest}


def faces_showing(die: Die, label: str) -> set[Face]:
    """Return the faces that have a label as their text or their value."""
    value = parse_number(label)
    return {
        face
        for face in die.faces
        if label in (face.text, face.outcome) or (value is not None and value == face.value)
    }


def _check_logo_is_used(dice: DiceSet) -> None:
    """Refuse a logo of the set that suits no die, and a die's own logo that does not suit it."""
    placed = [bool(_logo_faces(die, die.style.over(dice.style))) for die in dice.dice]
    for die, has_logo in zip(dice.dice, placed, strict=True):
        style = die.style.over(dice.style)
        is_own = die.style.logo or die.style.logo_on
        if not (style.logo or style.logo_on) or has_logo or (any(placed) and not is_own):
            continue
        if style.logo is None:
            problem, remedy = "`logo_on` has no logo to place", "Add a `logo`"
            raise BadInput(problem, remedy, "logo_on", code="idle-option")
        labels = list(dict.fromkeys(str(face.text or face.outcome) for face in die.faces))
        cause = f"shows {quoted(style.logo_on)}" if style.logo_on else "is a number, and so highest"
        raise BadInput(
            f"cannot place the logo on {quoted(die.name)}: no face {cause}",
            f"Give `logo_on` one of: {', '.join(labels[:30])}",
            "logo_on",
            code="bad-value",
        )


def _colours(style: Style) -> dict[str, str]:
    pairs = (item.rpartition("=") for item in style.symbol_colours or ())
    return {symbol: colour for symbol, _, colour in pairs}


def _with_colours(die: Die, style: Style) -> Die:
    """Return the die with `symbol_colours` on the marks that have no colour yet."""
    colours = _colours(style)

    def coloured(face: Face) -> Face:
        if face.colour or not face.marks:
            return face
        if not face.group:
            return replace(face, colour=colours.get(face.marks[0].name))
        marks = (replace(m, colour=m.colour or colours.get(m.name)) for m in face.group)
        return replace(face, group=tuple(marks))

    return replace(die, faces=tuple(map(coloured, die.faces))) if colours else die


def _check_colours_are_used(dice: DiceSet, with_logos: list[Die]) -> None:
    for style, own in [(dice.style, with_logos), *((die.style, [die]) for die in with_logos)]:
        names = dict.fromkeys(m.name for die in own for face in die.faces for m in face.marks)
        for symbol in _colours(style):
            if symbol not in names:
                raise BadInput(
                    f"cannot colour {quoted(symbol)}: no face shows it",
                    f"Use one of: {', '.join(list(names)[:30])}",
                    "symbol_colours",
                    code="unknown-name",
                )
