"""The command that makes the dice on screen."""

from dataclasses import replace
from pathlib import Path

from dicegen.api.dice import dice as requested
from dicegen.core.dice import DiceSet
from dicegen.core.shell import shell_words
from dicegen.report.command_line import make_arguments
from dicegen.studio.draft import Draft
from dicegen.studio.resolving import lines_of, words_of
from dicegen.studio.uploads import with_paths


def command_for(draft: Draft, dice: DiceSet) -> tuple[str, str]:
    """The command, in the user's own terms where it can be, and what it needs to run."""
    files: dict[str, Path] = {}

    def by_name(path: Path) -> Path:
        files[path.name] = path
        return Path(path.name)

    dice = with_paths(dice, by_name)
    asked = _request_words(draft)
    flags = make_arguments(replace(requested("d6"), style=dice.style))
    own_options = any(draft.options.get(die.name) for die in dice.dice)
    words = asked + flags[1:] if asked and flags and not own_options else make_arguments(dice)
    if words is None:
        return "dicegen make design.toml", "Only a design file can say all this: save it first."
    command = shell_words(["dicegen", "make", *words])
    return command, f"Run it in a folder that holds {', '.join(files)}." if files else ""


def _request_words(draft: Draft) -> list[str]:
    if draft.start == "design":
        return []
    typed = draft.typed[draft.start]
    flags = list(draft.request.items())
    if draft.start != "what":
        values = lines_of(typed) if draft.start == "faces" else [typed]
        flags[:0] = [(draft.start, value) for value in values]
    words = words_of(typed) if draft.start == "what" else []
    for key, value in flags:
        flag, value = "--" + key.replace("_", "-"), "" if value is True else value.strip()
        words += [f"{flag}={value}"] if value.startswith("-") else filter(None, [flag, value])
    return words
