"""From a draft to the dice that it asks for."""

import re
from dataclasses import dataclass, replace
from typing import Any

from dicegen.api.dice import dice as requested
from dicegen.core.clock import Progress
from dicegen.core.dice import DiceSet
from dicegen.core.distribution import Distribution
from dicegen.core.errors import BadInput, DiceError, quoted, suggest
from dicegen.core.face_syntax import parse_faces
from dicegen.core.faces import Face
from dicegen.core.named_sets import NAMED_SETS
from dicegen.core.notation import is_notation
from dicegen.core.rules import Rule, read_rule
from dicegen.core.style import Style
from dicegen.core.target import Target
from dicegen.studio.draft import Draft
from dicegen.studio.uploads import Uploads


@dataclass(frozen=True)
class Resolved:
    """`bare` lacks the draft's options. `before` is the odds with no result removed."""

    dice: DiceSet
    bare: DiceSet
    before: Distribution | None


def resolve(draft: Draft, uploads: Uploads, progress: Progress | None = None) -> Resolved:
    """This reads no file, and its dice name none but uploads."""
    source = uploads.vouched(_source(draft), draft.start)
    bare = requested(source, **draft.request, progress=progress)
    styled = bare.styled(Style.of(draft.options.get("", {})))
    dice = (
        replace(die, style=Style.of(draft.options.get(die.name, {})).over(die.style))
        for die in styled.dice
    )
    before = _odds(source, draft) if "without" in draft.request else None
    return Resolved(uploads.vouched(replace(styled, dice=tuple(dice)), "font"), bare, before)


def words_of(what: str) -> list[str]:
    """`d6 + d8` is one sum, and `d6 d8` is two dice."""
    return re.sub(r"\s*\+\s*", "+", what).split()


def lines_of(faces: str) -> list[str]:
    return [line.strip() for line in faces.splitlines() if line.strip()]


def _source(draft: Draft) -> DiceSet | Target:
    if draft.design is not None:
        return _edited(draft.design, draft) if isinstance(draft.design, DiceSet) else draft.design
    text = draft.typed[draft.start]
    if not text.strip():
        raise BadInput(
            "no dice are named",
            "Type some, or choose from the gallery",
            draft.start,
            code="bad-value",
        )
    if draft.start == "weights":
        return Target.of(text)
    if draft.start == "faces":
        rule = Rule.EACH if draft.request.get("rule") == Rule.EACH else None
        return requested(faces=list(map(parse_faces, lines_of(text))), rule=rule)
    for word in words_of(text):
        # The library would take anything with a dot or a slash for a file.
        known = is_notation(word) or word.lower().replace("_", "-") in NAMED_SETS
        if not known or not re.fullmatch(r"[\w%+-]+", word):
            ways = "Write dice like d20 or 2d6, choose from the Gallery, or Open a design file"
            raise BadInput(
                f"{quoted(word)} is not notation or a named set",
                suggest(word[:100], NAMED_SETS, ways),
                "what",
                code="unknown-name",
            )
    return requested(*words_of(text))


def _edited(design: DiceSet, draft: Draft) -> DiceSet:
    rule = read_rule(draft.request.get("rule", design.rule))
    faces = [list(die.faces) for die in design.dice]
    for (die, face), form in draft.edits.items():
        # In a sum, a face must be worth something: a word or a picture keeps the old value.
        adds = rule is Rule.SUM and len(faces) > 1
        try:
            faces[die][face] = form.face(faces[die][face].value if adds else None)
        except DiceError as refusal:
            problem = f"on face {face + 1} of {quoted(design.dice[die].name)}, {refusal.problem}"
            raise BadInput(
                problem, refusal.remedy, f"face_{refusal.field}", code=refusal.code
            ) from None
    dice = (replace(die, faces=tuple(own)) for die, own in zip(design.dice, faces, strict=True))
    changes: dict[str, Any] = {"dice": tuple(dice)}
    if _results(faces) != _results([list(own) for own in design.faces]):
        # The name and the story were of other dice.
        changes |= {"name": design.name.removesuffix("-edited") + "-edited", "notes": ()}
    solved = draft.request.keys() - {"rule", "pips"} and rule is Rule.MOST_DOTS
    return replace(design, rule=design.rule if solved else rule, **changes)


def _results(dice: list[list[Face]]) -> list[tuple[object, int]]:
    return [(face.outcome, face.rank_dots) for faces in dice for face in faces]


def _odds(source: DiceSet | Target, draft: Draft) -> Distribution | None:
    if isinstance(source, Target):
        return source.distribution
    if draft.request.get("rule") == Rule.SUM:
        source = replace(source, rule=Rule.SUM)
    return source.dice[0].distribution if len(source.dice) == 1 else source.distribution
