"""All that a user's program can name. To record additions: python -m tests.compatibility.surface"""

import inspect
from argparse import ArgumentParser
from importlib import import_module
from pathlib import Path

import dicegen
from dicegen.cli.main import COMMANDS
from dicegen.core.style import OPTIONS
from dicegen.export.formats import FORMATS
from dicegen.request.searches import SEARCHES

RECORD = Path(__file__).with_name("surface.txt")
# Our own packages need these, but users do not, so they are neither documented nor promised.
INTERNAL = {
    "dicegen.Choice.described",
    "dicegen.DiceSet.formula",
    "dicegen.DiceSet.reading",
    "dicegen.Distribution.counts_at_least",
    "dicegen.Distribution.differences",
    "dicegen.Distribution.ordered_like",
    "dicegen.Face.group",
    "dicegen.Face.with_files",
    "dicegen.Odds.compared",
    "dicegen.Odds.symbol_pair",
}


def arguments(name, function):
    """A line for each argument, with its position if it has one."""
    for position, found in enumerate(inspect.signature(function).parameters.values()):
        placed = f" at {position}" if found.kind is found.POSITIONAL_OR_KEYWORD else ""
        required = found.default is found.empty and "VAR" not in found.kind.name
        yield f"{name}({found.name}){placed}"
        if not required:
            yield f"{name}({found.name}) is optional"


def python_names():
    for name in dicegen.__all__:
        value = getattr(dicegen, name)
        yield f"dicegen.{name}"
        if inspect.isfunction(value):
            yield from arguments(f"dicegen.{name}", value)
            continue
        # A public class may add to an inner one of the same name.
        classes = [base for base in value.__mro__ if base.__name__ == name]
        members = [m for own in classes for m in (*vars(own), *inspect.get_annotations(own))]
        yield from (f"dicegen.{name}.{member}" for member in members if member[0] != "_")
    for kind, search in SEARCHES.items():
        yield from arguments(f"find {kind}", search)
    yield from (f"option {option}" for option in OPTIONS)


def flags():
    for command in COMMANDS:
        parser = ArgumentParser()
        import_module(f"dicegen.cli.{command}").configure(parser)
        for action in parser._actions:
            yield from (f"dicegen {command} {flag}" for flag in action.option_strings)


def surface():
    kinds = ("sets", "shapes", "profiles")
    listed = [f"{kind} {row['name']}" for kind in kinds for row in dicegen.listing(kind)]
    return {*python_names(), *flags(), *listed, *(f"format {name}" for name in FORMATS)} - INTERNAL


def recorded():
    return set(RECORD.read_text(encoding="utf-8").splitlines())


if __name__ == "__main__":
    RECORD.write_text("\n".join(sorted(surface() | recorded())) + "\n", encoding="utf-8")
