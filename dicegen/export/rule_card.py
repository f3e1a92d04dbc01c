"""The card for players: the rule, an example drawn with the real faces, and the odds."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from dicegen.cad.blueprint import BODY
from dicegen.core.colours import rgb
from dicegen.core.dice import DiceSet
from dicegen.core.faces import Kind
from dicegen.core.numbers import listed
from dicegen.core.rolling import Roll, roll
from dicegen.export.card_odds import odds_table
from dicegen.export.picture import shown_spots
from dicegen.formats.card import Card, Drawing, Row
from dicegen.formats.card_pdf import card_pdf
from dicegen.marks.bundled import BUNDLED_FONT, FALLBACK_FONTS
from dicegen.marks.fonts import load_font
from dicegen.marks.installed import font_file
from dicegen.pictures.faces import face_view
from dicegen.plan.die import Plan
from dicegen.report.explain import rule_in_words
from dicegen.shapes import polygons

_MOST_FACES = 14


class RuleCard:
    """Sees each die as it is built, and keeps only the faces of the example."""

    def __init__(self, dice: DiceSet) -> None:
        self._dice = dice
        self._example = max(roll(dice, 20, seed=1), key=_variety)
        self._drawings: dict[int, Drawing] = {}
        self._position = 0
        self._fonts: list[Path] = []

    def add(self, plan: Plan) -> None:
        faces = self._dice.faces[self._position]
        for at, face in enumerate(self._example.faces[:_MOST_FACES]):
            # A die that is rolled again adds a face of its own to the roll.
            is_own = at == self._position or at >= len(self._dice.dice)
            if face in faces and (is_own or at not in self._drawings):
                landing = plan.faces.index(plan.die.faces[faces.index(face)])
                self._drawings[at] = _drawing(plan, landing)
        self._position += 1
        if plan.settings.font and (font := font_file(plan.settings.font)) not in self._fonts:
            self._fonts.append(font)

    def files(self, entries: Sequence[Mapping[str, Any]]) -> tuple[bytes, bytes, list[str]]:
        """The card, the page of cards, and any notes. `entries` are the dice of the manifest."""
        dice = self._dice
        heading, rows, footnote = odds_table(dice, entries)
        drawings = [self._drawings[at] for at in sorted(self._drawings)]
        joiner = "+" if dice.reading.joiner.strip() == "+" else ""
        result = _result(dice, self._example)
        card = Card(
            dice.name, rule_in_words(dice), drawings, joiner, result, heading, rows, footnote
        )
        fonts, lacking = _fonts_for(card.text, self._fonts)
        notes = []
        if lacking:
            card = _without(card, lacking)
            notes.append(f"The PDF has ? for {listed(lacking)}, which no font of the dice has.")
        return card_pdf(card, fonts, sheet=False), card_pdf(card, fonts, sheet=True), notes


def _variety(example: Roll) -> tuple[int, int]:
    """An example teaches most when its faces all show something, and differ."""
    marked = [face for face in example.faces if face.kind is not Kind.BLANK]
    return len({face.outcome for face in marked}), len(marked)


def _drawing(plan: Plan, landing: int) -> Drawing:
    part, colours = plan.blueprint.parts[0], plan.settings.colours
    place = shown_spots(plan)[landing], plan.engraving.degrees[landing]
    marks = [
        (loop, colours[material if polygons.area(loop) > 0 else BODY])
        for material in sorted({pocket.material for pocket in part.pockets})
        for own in [tuple(pocket for pocket in part.pockets if pocket.material == material)]
        for loop in face_view(replace(part, pockets=own), *place).marks
    ]
    marks.sort(key=lambda mark: -abs(polygons.area(mark[0])))
    view, edge = face_view(part, *place), bytes(round(0.72 * c) for c in rgb(colours[BODY]))
    return [(view.outline, f"#{edge.hex()}"), (view.flat, colours[BODY]), *marks]


def _result(dice: DiceSet, example: Roll) -> str:
    more = len(example.faces) - _MOST_FACES
    these = f"With {more} more dice, this roll" if more > 0 else "This roll"
    if len(dice.dice) > 1 and not dice.reading.has_one_result:
        return f"{these} shows {listed(face.outcome for face in example.faces[:_MOST_FACES])}."
    return f"{these} gives {example.result}."


def _fonts_for(text: str, own: Sequence[Path]) -> tuple[list[Path], list[str]]:
    """The fonts that the text needs besides the bundled one, and the characters that none has."""
    fonts, lacking = [], [character for character in dict.fromkeys(text) if not character.isspace()]
    for path in (BUNDLED_FONT, *own, *FALLBACK_FONTS):
        if not lacking:
            break
        font = load_font(path)
        left = [character for character in lacking if not font.has(character)]
        if left != lacking and path != BUNDLED_FONT:
            fonts.append(path)
        lacking = left
    return fonts, lacking


def _without(card: Card, lacking: Sequence[str]) -> Card:
    marks = str.maketrans(dict.fromkeys(lacking, "?"))
    rows = [Row([cell.translate(marks) for cell in row.cells], row.share) for row in card.rows]
    title, rule, result = (text.translate(marks) for text in (card.title, card.rule, card.result))
    return replace(card, title=title, rule=rule, result=result, rows=rows)
