"""Writing to the terminal, or to whatever stands in for it."""

import json
import sys
from argparse import ArgumentParser
from collections.abc import Iterable


def add_json_argument(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON value and no more")


def add_jobs_argument(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--jobs", metavar="N", help="cores to use; 1 starts no process or thread (default: all)"
    )


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2))


def print_sections(*sections: Iterable[str]) -> None:
    """Blocks of lines with an empty line between them. Empty blocks are left out."""
    blocks = ("\n".join(section) for section in sections)
    print("\n\n".join(block for block in blocks if block))


def bar_character() -> str:
    return "█" if (sys.stdout.encoding or "").lower().startswith("utf") else "#"
