import json
import shlex
import subprocess
import sys
from argparse import ArgumentParser
from dataclasses import replace

import pytest

import dicegen
from dicegen.cli.design_arguments import add_dice_arguments, add_style_arguments, design_from
from dicegen.inputs.command_line import make_command
from dicegen.model.shell_quoting import shell_words
from dicegen.model.style import Style


@pytest.mark.parametrize(
    "dice",
    [
        dicegen.dice("rpg").styled(Style(size=20, edge="sharp")),
        dicegen.dice("efron", rule="sum"),
        dicegen.dice("cards"),
        dicegen.dice("cards").styled(Style(size=30)),
        dicegen.dice("2d6", pips=True),
        dicegen.dice("d6", "d8"),
        dicegen.dice("4dF"),
        dicegen.dice("2d6", without=5),
        dicegen.dice(faces=["-1,it's,$HOME,text:1\\,000,a b"]).styled(Style(size="13x20x23")),
    ],
    ids=lambda dice: dice.name,
)
def test_the_command_gives_the_same_dice(dice):
    parser = ArgumentParser()
    add_dice_arguments(parser)
    add_style_arguments(parser)
    program, command, *words = shlex.split(make_command(dice))
    arguments = parser.parse_args(words)
    again = dicegen.dice(design_from(arguments))
    assert (program, command, again.faces, again.rule) == ("dicegen", "make", dice.faces, dice.rule)
    assert [d.style.over(again.style) for d in again.dice] == [
        d.style.over(dice.style) for d in dice.dice
    ]


def test_the_shortest_way_is_used():
    assert make_command(dicegen.dice("tatham")) == "dicegen make tatham"
    assert make_command(dicegen.dice("d4+d6+d6")) == "dicegen make d4+2d6"


def test_what_flags_cannot_say_has_no_command():
    assert make_command(dicegen.dice("cards", "d6")) is None
    scaled = replace(dicegen.Face.numeral(1), scale=2)
    assert make_command(dicegen.dice(faces=[[scaled]])) is None


AWKWARD_WORDS = ["5d10>=8", "a&b", "x|y", "(2d6)", "two words", "", 'say "hi"', "my dice\\", "a^b"]


def test_a_quoted_command_reaches_the_program_unchanged(tmp_path):
    (tmp_path / "show.py").write_text("import json, sys; print(json.dumps(sys.argv[1:]))")
    line = shell_words([sys.executable, "show.py", *AWKWARD_WORDS])
    done = subprocess.run(line, shell=True, cwd=tmp_path, capture_output=True, check=True)
    assert json.loads(done.stdout) == AWKWARD_WORDS
