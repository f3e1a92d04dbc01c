"""What each face of a die shows: its marks as written, their pictures, and which need a bar."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache

from dicegen.engraving.layout.size_groups import SymbolSet
from dicegen.engraving.marks.compose import (
    LABELS,
    PICTURES,
    Arrangement,
    FaceContent,
    Lettering,
    draw,
)
from dicegen.engraving.marks.rank_marks import has_dots
from dicegen.engraving.marks.rotation_ambiguity import confusable, look_alikes
from dicegen.engraving.repair.minimum_widths import AS_DRAWN
from dicegen.model.errors import BadInput
from dicegen.model.faces import Face, Kind, Mark
from dicegen.outlines.artwork.loading import artwork_of
from dicegen.outlines.contours import Drawing
from dicegen.outlines.figure import Figure
from dicegen.outlines.fonts.braille import is_braille
from dicegen.outlines.fonts.numerals import in_numerals


class FaceContents:
    """The contents of one die's faces, some of which depend on the other dice of its set.

    `notes` say how its artwork was read.
    """

    def __init__(self, faces: Sequence[Face], lettering: Lettering) -> None:
        self._faces, self._lettering = faces, lettering
        self._dice = lettering.dice or (tuple(faces),)
        self._pictures: dict[Mark, Drawing] = {}
        self._contents: dict[Face, FaceContent] = {}
        self.notes: list[str] = []
        for mark in self._marks(faces):
            self._picture(mark, self.notes)

    @property
    def has_bars(self) -> bool:
        """Whether any mark of the die needs a bar or a dot to show which way is up."""
        return any(any(content.barred) for content in self.of(self._faces))

    def of(self, faces: Iterable[Face]) -> list[FaceContent]:
        """Return the contents of those of the faces that are not blank."""
        return [content for content in map(self._content, faces) if content.marks]

    def symbols(self, usual_size: float) -> SymbolSet:
        """Return the set's icons, faces of several marks, and artwork that shares such a face."""
        files = {m.svg for die in self._dice for face in die for m in face.group if m.svg}
        dice = [
            [face for face in die if face.kind in (Kind.ICON, Kind.MARKS) or face.svg in files]
            for die in self._dice
        ]
        kinds = {len(die) for die, symbols in zip(self._dice, dice, strict=True) if symbols}
        faces = dict.fromkeys(face for die in dice for face in die)
        return SymbolSet(tuple(self.of(faces)), len(kinds) > 1, usual_size)

    def _content(self, face: Face) -> FaceContent:
        """Return a face's marks as written, their pictures, and which need a bar."""
        if face not in self._contents:
            marks = marks_as_written(face, self._lettering.numerals)
            # A bar under a small rank would read as a fraction's, so the label's bar serves both.
            ambiguous_rank = (
                self._lettering.ranks_are_numerals and str(face.dots) in self._ambiguous_ranks
            )
            barred = [_unadjusted(mark) in self._ambiguous_marks for mark in marks]
            if marks and ambiguous_rank and face.rank_dots:
                barred[0] = True
            if self._lettering.six_nine == "none":
                barred = [False] * len(marks)
            pictures = tuple(self._picture(_unadjusted(mark), []) for mark in marks)
            self._contents[face] = FaceContent(face, marks, pictures, tuple(barred), self._is_ruled)
        return self._contents[face]

    def _marks(self, faces: Iterable[Face]) -> list[Mark]:
        """Return each different mark of the faces once, without its adjustments."""
        marks = (
            mark
            for face in dict.fromkeys(faces)
            for mark in marks_as_written(face, self._lettering.numerals)
        )
        return list(dict.fromkeys(map(_unadjusted, marks)))

    def _picture(self, mark: Mark, notes: list[str]) -> Drawing:
        """Return the drawing of an icon or artwork, and add any notes on it to `notes`."""
        if mark.kind not in PICTURES:
            return ()
        if mark not in self._pictures:
            self._pictures[mark], found = artwork_of(mark)
            notes += [note for note in found if note not in notes]
        return self._pictures[mark]

    def _figure(self, mark: Mark) -> Figure:
        return draw(mark, self._picture(mark, []), self._lettering, Arrangement(), AS_DRAWN)

    @cached_property
    def _comparable_faces(self) -> list[Face]:
        """The faces that a face of this die could be taken for.

        Everyone knows what an ordinary die carries, so its only rivals are dice of its shape.
        """
        values = {face.value for face in self._faces}
        is_ordinary = not any(face.rank_dots for face in self._faces) and any(
            values == set(range(first, first + step * len(values), step))
            for first, step in ((1, 1), (0, 1), (0, 10))
        )
        alike = (die for die in self._dice if not is_ordinary or len(self._faces) % len(die) == 0)
        return [*self._faces, *(face for die in alike for face in die)]

    @cached_property
    def _ambiguous_ranks(self) -> frozenset[str]:
        return confusable(str(face.rank_dots) for face in self._comparable_faces)

    @cached_property
    def _ambiguous_marks(self) -> set[Mark]:
        """The marks that could be taken for another when they are turned."""
        marks = self._marks(self._comparable_faces)
        labels = [mark for mark in marks if mark.kind in LABELS]
        texts = confusable(mark.text for mark in labels)
        ambiguous = {mark for mark in labels if mark.text in texts}
        cells = [mark for mark in labels if is_braille(mark.text)]
        # Signs and pictures are compared by their outlines. A face's edges tell + from ×.
        signs = [mark for mark in labels if not any(map(str.isalnum, mark.text))]
        signs = [mark for mark in signs if mark.text != "×"]
        shapes = [m for m in marks if m.kind in PICTURES] + [m for m in signs if m not in cells]
        for group, upright_too in ((cells, True), (shapes, False)):
            if len(group) > 1:
                ambiguous |= look_alikes(self._figures(group), upright_too)
        # So are single letters and digits, where some are of a script that no table covers.
        letters = [mark for mark in labels if len(mark.text) == 1 and mark.text.isalnum()]
        if not all(mark.text.isascii() for mark in letters):
            ambiguous |= look_alikes(self._figures(letters), letters=True)
        return ambiguous

    @cached_property
    def _is_ruled(self) -> bool:
        """Whether rank dots stand behind a rule, because some mark of the set has dots too."""
        faces = [face for die in self._dice for face in die]
        if self._lettering.ranks_are_numerals or not any(face.rank_dots for face in faces):
            return False
        marks = self._marks(face for face in faces if face.kind is not Kind.PIPS)
        marks = [mark for mark in marks if not (mark.kind in LABELS and mark.text.isdigit())]
        return any(mark.kind is Kind.PIPS for mark in marks) or any(
            map(has_dots, self._figures(marks).values())
        )

    def _figures(self, marks: Sequence[Mark]) -> dict[Mark, Figure]:
        """Return the figures, without any label of another die that this die's fonts lack."""
        own, figures = set(self._marks(self._faces)), {}
        for mark in marks:
            try:
                figures[mark] = self._figure(mark)
            except BadInput as refusal:
                if mark in own or refusal.code != "missing-glyph":
                    raise
        return figures


@lru_cache(maxsize=4096)
def marks_as_written(face: Face, numerals: str) -> tuple[Mark, ...]:
    """Return the visible marks of a face, in the chosen numerals and with the face's font."""
    shown = (mark for mark in face.marks if mark.kind is not Kind.PIPS or mark.dots)
    in_font = (replace(m, font=m.font or face.font) if face.font else m for m in shown)
    return tuple(in_numerals(mark, numerals) for mark in in_font)


@lru_cache(maxsize=4096)
def _unadjusted(mark: Mark) -> Mark:
    """Return the mark without its scale, rotation, offset, depth and colour."""
    return Mark(mark.kind, mark.text, mark.dots, mark.svg, font=mark.font)
