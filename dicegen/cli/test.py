"""The command `dicegen test`, which tests recorded rolls against the odds of their dice."""

import sys
from argparse import ArgumentParser, Namespace

from dicegen.api.roll_test import test
from dicegen.cli.console import (
    add_json_argument,
    bar_character,
    finding_lines,
    print_json,
    print_sections,
    progress_line,
)
from dicegen.cli.design_arguments import add_dice_arguments, design_from
from dicegen.cli.plot_arguments import add_plot_arguments, requested_plot
from dicegen.output.text.roll_counts import count_lines, statistic_sentence


def configure(parser: ArgumentParser) -> None:
    """Add the command's arguments."""
    parser.epilog = "The exit status is 1 if the rolls fail the test."
    add = parser.add_argument_group("the recorded rolls").add_argument
    add(
        "--rolls",
        metavar="FILE",
        required=True,
        help="results parted by spaces, commas or lines, or a table of results and their counts; "
        "- reads standard input",
    )
    add("--die", metavar="NAME", help="the one die of the set that was rolled")
    add("--rolls-as", metavar="{list,counts}", help="the file's layout, if it could be either")
    add("--column", metavar="NAME", help="the one column, or row of counts: its heading or number")
    add("--detect", metavar="BIAS", help="say how many rolls would show this bias, such as 2%%")
    add_plot_arguments(parser, "the shares and their intervals")
    add_dice_arguments(parser)
    add_json_argument(parser)


def run(arguments: Namespace) -> int:
    """Test the rolls, and return 1 if they fail."""
    plot = requested_plot(arguments)
    rolls = sys.stdin.buffer.read(2**24) if arguments.rolls == "-" else arguments.rolls
    given = {key: getattr(arguments, key) for key in ("die", "rolls_as", "column", "detect")}
    with progress_line() as progress:
        result = test(design_from(arguments), rolls, progress=progress, **given)
    if plot:
        result.plot(plot, force=arguments.force)
    if arguments.json:
        print_json(result.as_json())
    else:
        print_sections(
            [f"{result.name}: {result.counted:,} recorded rolls", *finding_lines(result.findings)],
            count_lines(result, bar_character()),
            result.verdict,
            [statistic_sentence(result.test)] if result.test else [],
            [f"Wrote {plot}"] if plot else [],
        )
    return int(result.passed is False)
