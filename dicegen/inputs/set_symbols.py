"""Splitting typed labels into symbols, and naming artwork, where the whole set decides how.

`hit*2` is two symbols if symbols are counted or `hit` is a symbol of the set, and otherwise one
label. Two files called `icon.svg` need different names. Only `provisional` faces are changed.
"""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from dicegen.model.compound_labels import label_parts, without_variation
from dicegen.model.errors import BadInput, quoted
from dicegen.model.faces import Face, Kind, Mark
from dicegen.model.limits import MAX_MARKS
from dicegen.model.numbers import numeral_text, parse_number
from dicegen.probability.dice import DiceSet
from dicegen.probability.rules import Rule
from dicegen.probability.rules.reading import distinct_faces

# Labels such as `Goblin x2` and `Gold +5` are split only in a set that counts symbols anyway.
_FREE_SPELLING = re.compile(r"×|\s[xX]\s*[0-9]|[0-9]\s*[xX]\s|\s\+[0-9]")
# So are labels such as `a+b` and `2x+1`, which are algebra.
_VARIABLE = re.compile(r"[0-9]*[a-zα-ωXYN](?:\^?[0-9]|[²³])?")
_COUNT_WORDS = {"two": "2", "double": "2", "three": "3", "triple": "3", "four": "4"}
_SEPARATORS = re.compile(r"(?:[\s,;/&|]|\band\b)+|(?<=[0-9])(?=[^0-9.])|(?<=[^0-9.-])(?=[0-9])")


class SymbolContext:
    """The facts about a whole set that decide how each face's label is split into symbols.

    `counted` says that the set's symbols are counted. `declared` are names that are known to be
    symbols even if no face shows them alone.
    """

    def __init__(
        self, faces: Iterable[Face], counted: bool, declared: Collection[str] = ()
    ) -> None:
        faces = list({(face, face.provisional): face for face in faces}.values())
        self._counted = counted
        self._artwork_names = _distinct_artwork_names(faces)
        alone: list[str] = []
        in_compounds: list[str] = []
        triggers: list[str] = []
        uses: Counter[str] = Counter()
        for face in faces:
            parts = _parts_of(face)
            if len(parts) < 2:
                alone += [mark.name for mark in face.marks if mark.number is None]
                continue
            words = [part for part in parts if parse_number(part) is None]
            in_compounds += words
            if _FREE_SPELLING.search(face.text):
                continue
            if "*" not in face.text:
                words = [w for w in words if w in declared or not _VARIABLE.fullmatch(w)]
            triggers += words
            # `hit*2` and `hit+crit` share a symbol, but `Move+1` and `Move+2` may be labels.
            uses.update({word for word in words if len(word) > 1} if words == parts else ())
        shared = [word for word, count in uses.items() if count > 1]
        self._known = set(map(without_variation, [*alone, *declared, *shared]))
        self._spellings = {without_variation(n): n for n in reversed(alone + in_compounds)}
        self._is_split = counted or any(without_variation(w) in self._known for w in triggers)
        self._folded = {name.casefold() for name in self._spellings}

    def resolved(self, face: Face) -> Face:
        """Return the face with its symbols apart, and its artwork under a name of its own."""
        if not face.provisional:
            return face
        if face.kind is not Kind.TEXT:
            return self._with_artwork_names(face)
        parts = [self._spellings.get(without_variation(p), p) for p in label_parts(face.text)]
        # Once one face is split, the symbols are counted, and so every face is split.
        if not self._is_split:
            return face
        for part in parts:
            self._refuse_unclear(part)
        if len(parts) == 1:
            return replace(face, text=parts[0])
        if len(parts) > MAX_MARKS:
            raise BadInput(
                f"the face {quoted(face.text)} has {len(parts)} symbols",
                f"Use at most {MAX_MARKS}, or put text: before a label that is meant as it stands",
                "faces",
                code="over-limit",
            )
        return Face.of_marks(map(word_mark, parts), face.value, face.dots)

    def _with_artwork_names(self, face: Face) -> Face:
        names = self._artwork_names
        if face.svg in names:
            return replace(face, text=names[face.svg])
        if any(mark.svg in names for mark in face.group):
            return face.with_marks(lambda m: replace(m, text=names[m.svg]) if m.svg in names else m)
        return face

    def _refuse_unclear(self, label: str) -> None:
        """Refuse a label such as `2 hits` or `SS`, which would be counted as a new symbol."""
        if self._counted and (
            advice := self._advice_for_words(label) or self._advice_for_letters(label)
        ):
            raise BadInput(
                f"the face {quoted(label)} may be several symbols, or one symbol of that name",
                f"Write {advice}, or put text: before a label that is meant as it stands",
                "faces",
                code="ambiguous",
            )

    def _advice_for_words(self, label: str) -> str | None:
        """Return how to write a label such as `2 hits` or `hit & crit` as several symbols."""
        words = list(filter(None, _SEPARATORS.split(without_variation(label).casefold())))
        counts = [_COUNT_WORDS.get(w, w) for w in words if w.isdecimal() or w in _COUNT_WORDS]
        names = [word for word in words if not word.isdecimal() and word not in _COUNT_WORDS]
        symbols = [n if n in self._folded else n.removesuffix("s") for n in names]
        symbols = [s.removesuffix("e") if s[:-1] in self._folded else s for s in symbols]
        starts_with_count = re.fullmatch(r"[0-9]+ [^\W\d_]+", label)
        if len(words) < 2 or not symbols or not (self._folded >= set(symbols) or starts_with_count):
            return None
        spelling = "+".join(symbols)
        if not counts:
            return spelling
        return f"{spelling}*{counts[0]} for copies, or {counts[0]}+{spelling} for a number"

    def _advice_for_letters(self, label: str) -> str | None:
        """Return how to write a label such as `SA` or `••`, whose characters are each a symbol."""
        if len(label) < 2 or not self._known >= set(label):
            return None
        if label.isalpha():
            return "+".join(label)
        return f"the likes of dot*{len(label)} with `symbol=dot={label[0]}`"


def word_mark(word: str) -> Mark:
    """Return the mark for one part of a compound label: a numeral or a word."""
    number = numeral_text(word)
    return Mark(Kind.NUMERAL, number) if number else Mark(Kind.TEXT, word)


def with_symbols_resolved(
    dice: DiceSet, declared: Collection[str] = (), *, rule_is_given: bool = False
) -> DiceSet:
    """Return the set with compound labels split, and artwork files named apart.

    Dice that had no rule but `each` have their symbols counted once a label is split.
    """
    faces = distinct_faces(dice.faces)
    if not any(face.provisional for face in faces):
        return dice
    context = SymbolContext(faces, dice.rule is Rule.SYMBOLS, declared)
    resolved = {face: context.resolved(face) for face in faces if face.provisional}
    if all(new == old for old, new in resolved.items()):
        return dice
    result = dice.with_faces(lambda face: resolved[face] if face.provisional else face)
    is_split = any(new.group and not old.group for old, new in resolved.items())
    if is_split and dice.rule is Rule.EACH and not rule_is_given:
        return with_symbols_counted(result)
    return result


def with_symbols_counted(dice: DiceSet) -> DiceSet:
    """Return the set under the rule `symbols`, with every compound label split."""
    return with_symbols_resolved(replace(dice, rule=Rule.SYMBOLS))


def with_distinct_artwork(faces: Sequence[Face]) -> list[Face]:
    """Return the faces with a different name for each artwork file."""
    context = SymbolContext(faces, counted=False)
    return [face if face.kind is Kind.TEXT else context.resolved(face) for face in faces]


def _parts_of(face: Face) -> list[str]:
    return label_parts(face.text) if face.provisional and face.kind is Kind.TEXT else []


def _distinct_artwork_names(faces: Sequence[Face]) -> dict[Path, str]:
    """Return a new name for each file whose name another file or an icon has too."""
    icons = {mark.name for face in faces for mark in face.marks if mark.kind is Kind.ICON}
    taken = {mark.name for face in faces for mark in face.marks}
    # A file may be written in several ways, such as a.svg and ./a.svg.
    by_stem: dict[str, dict[Path, set[Path]]] = defaultdict(lambda: defaultdict(set))
    for mark in (mark for face in faces if face.provisional for mark in face.marks):
        if mark.svg and mark.name == mark.svg.stem:
            by_stem[mark.name][Path(os.path.realpath(mark.svg))].add(mark.svg)
    names: dict[Path, str] = {}
    for stem, files in by_stem.items():
        if len(files) == 1 and stem not in icons:
            continue
        has_own_folders = len({file.parent.name for file in files}) == len(files) > 1
        for file, spellings in files.items():
            first = f"{file.parent.name}-{stem}" if has_own_folders else f"{stem}-{file.suffix[1:]}"
            name, copy = first, 1
            while name in taken:
                name = f"{first}-{(copy := copy + 1)}"
            taken.add(name)
            names |= dict.fromkeys(spellings, name)
    return names
