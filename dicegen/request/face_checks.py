"""What can be said of faces before any geometry is built."""

from __future__ import annotations

from itertools import chain
from typing import TYPE_CHECKING

from dicegen.core.dice import DiceSet
from dicegen.core.faces import Face, Kind
from dicegen.core.numbers import listed
from dicegen.core.rules.reading import is_numeric, value_of

if TYPE_CHECKING:
    from dicegen.request.sources import Source

_MOST_NOTES = 5


def check_icons(source: Source) -> None:
    """An icon's name is a result too, so a misspelt one must not wait for `make`."""
    if isinstance(source, DiceSet):
        faces = chain(*{id(own): own for own in source.faces}.values())
    else:
        faces = chain(source.faces)
    marks = (mark for face in faces for mark in face.group or [face])
    for name in dict.fromkeys(mark.text for mark in marks if mark.kind is Kind.ICON):
        from dicegen.marks.icons import icon_character

        icon_character(name)


def look_alike_notes(dice: DiceSet) -> list[str]:
    """A player cannot tell which of two faces that look alike was rolled."""
    notes = []
    for die in {id(die.faces): die for die in reversed(dice.dice)}.values():
        numeric = is_numeric(die.faces)
        worths: dict[object, dict[object, Face]] = {}
        for face in die.faces:
            worth = value_of(face) if numeric else face.outcome
            worths.setdefault(_look(face), {})[worth] = face
        for alike in worths.values():
            if len(alike) > 1:
                face = next(iter(alike.values()))
                notes.append(
                    f"On {die.name}, faces that look alike ({face.text or face.kind.value}) count "
                    f"differently, as {listed(list(alike)[:8])}: a player cannot tell them apart."
                )
    return sorted(notes)[:_MOST_NOTES]


def _look(face: Face) -> tuple[object, ...]:
    kind = Kind.TEXT if face.kind is Kind.NUMERAL else face.kind
    return kind, face.text, face.dots, face.svg, face.group, face.rotation, face.colour
