"""Warnings and notes about faces that a player, or dicegen, could read in two ways."""

from collections import defaultdict
from collections.abc import Iterator

from dicegen.inputs.request import Request
from dicegen.model.compound_labels import label_parts
from dicegen.model.errors import quoted
from dicegen.model.face_syntax import looks_like_time, write_face
from dicegen.model.faces import Face, Kind
from dicegen.model.findings import Finding, Fix, info, warning
from dicegen.model.icon_names import is_icon
from dicegen.model.numbers import join_with_and, parse_number
from dicegen.probability.dice import DiceSet
from dicegen.probability.rules import Rule
from dicegen.probability.rules.reading import distinct_faces, is_numeric, value_of
from dicegen.probability.rules.symbols import symbol_names

_MOST_FINDINGS = 5


def face_findings(dice: DiceSet, request: Request) -> list[Finding]:
    """Return the findings about a set's faces that it does not have already."""
    kinds = (
        _look_alike_faces(dice),
        _look_alike_symbols(dice),
        _similar_symbol_names(dice),
        _unlikely_rank_dots(dice, request),
        _faces_beside_a_like_die(dice, request),
        _unsplit_labels(dice, request),
        _split_modifiers(dice, request),
        _text_named_like_icons(dice),
    )
    found = (finding for kind in kinds for finding in list(kind)[:_MOST_FINDINGS])
    return [finding for finding in found if finding.message not in dice.notes]


def _look_alike_faces(dice: DiceSet) -> Iterator[Finding]:
    """Yield a warning for faces of one die that look the same but count differently."""
    for die in reversed({id(die.faces): die for die in reversed(dice.dice)}.values()):
        numeric = is_numeric(die.faces)
        worths: dict[object, dict[object, Face]] = defaultdict(dict)
        for face in die.faces:
            worths[_appearance(face)][value_of(face) if numeric else face.outcome] = face
        for alike in worths.values():
            if len(alike) > 1:
                face = next(iter(alike.values()))
                yield warning(
                    "faces-look-alike",
                    f"On {die.name}, faces that look alike ({face.text or face.kind.value}) count "
                    f"differently, as {join_with_and(list(alike)[:8])}: "
                    "a player cannot tell them apart.",
                )


def _appearance(face: Face) -> tuple[object, ...]:
    kind = Kind.TEXT if face.kind is Kind.NUMERAL else face.kind
    return kind, face.svg or face.text, face.dots, face.group, face.rotation, face.colour


def _look_alike_symbols(dice: DiceSet) -> Iterator[Finding]:
    """Yield a warning for symbols that were given the same artwork."""
    if not dice.legend:
        return
    names: dict[object, dict[str, None]] = defaultdict(dict)
    for face in distinct_faces(dice.faces):
        for mark in face.marks:
            colour = mark.colour or face.colour
            names[mark.kind, mark.svg or mark.text, mark.dots, colour][mark.name] = None
    for alike in names.values():
        if len(alike) > 1:
            yield warning(
                "symbols-look-alike",
                f"The symbols {join_with_and(alike)} have the same artwork, so only colour "
                "could tell them apart. Give each its own with `symbol`.",
            )


def _similar_symbol_names(dice: DiceSet) -> Iterator[Finding]:
    """Yield a warning for symbols whose names differ only in letter case or a final s."""
    spellings: dict[str, list[str]] = defaultdict(list)
    for name in symbol_names(dice.faces) if dice.rule is Rule.SYMBOLS else ():
        if len(name) > 2:
            spellings[name.casefold().removesuffix("s")].append(name)
    for names in spellings.values():
        if len(names) > 1:
            yield warning(
                "similar-symbols",
                f"{join_with_and(map(quoted, names))} are counted as different symbols. "
                "If they are one, spell them alike.",
            )


def _unlikely_rank_dots(dice: DiceSet, request: Request) -> Iterator[Finding]:
    """Yield a warning for faces with rank dots that may be meant as times or as ratios."""
    for faces in {id(faces): faces for faces in dice.faces}.values():
        if not all(face.provisional and face.rank_dots for face in faces):
            continue
        written = list(map(write_face, faces))
        if all(map(looks_like_time, written)):
            times = ",".join(f"text:{item}" for item in written)
            is_only_die = request.faces and len(dice.dice) == 1 and not request.times
            yield warning(
                "ranks-like-times",
                f"Faces such as {written[0]} were read as a label and its rank dots. "
                f"If they are times, write them like text:{written[0]}.",
                *([Fix("Read them as times", {"faces": [times]})] if is_only_die else []),
            )
        elif request.faces and len(dice.dice) == 1 and not request.rule:
            yield warning(
                "ranks-on-one-die",
                f"Faces such as {written[0]} were read as a label and its rank dots, which say "
                f"which of several dice wins. If they are ratios, write text:{written[0]}.",
            )


def _faces_beside_a_like_die(dice: DiceSet, request: Request) -> Iterator[Finding]:
    """Yield a warning for the likes of `d6` with six `faces`, which may be meant as one die."""
    if not request.faces or request.rule or request.asks_to_solve or len(dice.dice) != 2:
        return
    name = f"d{len(dice.faces[1])}"
    if [str(each).lower().removeprefix("1") for each in request.what] == [name]:
        yield warning(
            "faces-add-a-die",
            f"These are two dice: a plain {name}, and one with the listed faces. "
            f"For the second alone, leave out {name}.",
            Fix(f"Leave out the plain {name}", {"what": None}),
        )


def _unsplit_labels(dice: DiceSet, request: Request) -> Iterator[Finding]:
    if dice.rule is not Rule.EACH or request.rule:
        return
    for face in distinct_faces(dice.faces):
        parts = label_parts(face.text) if face.provisional and face.kind is Kind.TEXT else []
        if len(parts) > 1 and all(parse_number(part) is None for part in parts):
            yield info(
                "label-not-split",
                f"{quoted(face.text)} was read as one label. To count its symbols, add "
                "`rule=symbols`.",
                Fix("Count the symbols", {"rule": "symbols"}),
            )
            return


def _split_modifiers(dice: DiceSet, request: Request) -> Iterator[Finding]:
    """Yield a note for a label such as `Move+1` that was split though no counting was asked for."""
    is_typed = request.faces or any(finding.code == "table" for finding in dice.findings)
    if not is_typed or request.chosen_rule or request.pool is not None or dice.legend:
        return
    for face in distinct_faces(dice.faces):
        if [mark.kind for mark in face.group] == [Kind.TEXT, Kind.NUMERAL]:
            yield info(
                "label-split",
                f"{quoted(face.text)} was read as a symbol and a number. For one label with its "
                f"plus sign, write text:{face.text}.",
            )
            return


def _text_named_like_icons(dice: DiceSet) -> Iterator[Finding]:
    for name, mark in dice.legend.items():
        if mark.kind is Kind.TEXT and len(mark.text) > 2 and is_icon(mark.text):
            yield info(
                "symbol-is-text",
                f"{name} is engraved as the word {quoted(mark.text)}. For the icon, write "
                f"`symbol={name}=icon:{mark.text}`.",
            )
