"""The table of choices, the advice in notes and refusals, and what the solver may claim."""

import json
import re
import shlex
from fractions import Fraction
from itertools import permutations
from pathlib import Path

import pytest

import dicegen
from dicegen.model import time_limit as clock_module
from dicegen.model.errors import BadInput
from dicegen.model.time_limit import OutOfTime
from dicegen.output.text.dice import rule_in_words
from dicegen.solver.usual_sides import is_awkward
from tests.judges.rolls import assert_truthful

HUNDRED = ",".join(f"w{n}={1 + n * n % 7}" for n in range(100))


@pytest.fixture(autouse=True)
def no_time_passes(monkeypatch):
    monkeypatch.setattr(clock_module, "monotonic", lambda: 0)


def odds(run, *words):
    result = run("odds", *words, "--json")
    assert result.status == 0, result.err
    return json.loads(result.out)


def sides_of(found):
    return [len(die["faces"]) for die in found["dice"]]


@pytest.mark.parametrize(
    "request_",
    ["2d4 --without 4", "2d4", "--weights a=3,b=2,c=1", "--weights x=20,a=10,m=1 --drop-rare"],
)
def test_each_row_is_what_its_arguments_give(run, request_):
    rows = odds(run, *request_.split(), "--choices")["choices"]
    for row in rows:
        found = odds(run, *row["arguments"])
        assert_truthful(found)
        assert sides_of(found) == row["sides"]
        assert all(found[key] == row[key] for key in ("rule", "distance", "reroll_chance"))

    def costs(row):
        reading = (len(row["sides"]) > 1) * (1 + (row["rule"] == "most-dots"))
        chances = Fraction(row["reroll_chance"]), Fraction(row["distance"])
        return len(row["sides"]), sum(row["sides"]), reading, *chances

    for first, second in permutations(map(costs, rows), 2):
        assert any(a > b for a, b in zip(first, second, strict=True))
    exact = next(row for row in rows if row["distance"] == "0")
    simplest = odds(run, *request_.removesuffix("--drop-rare").split(), "--simplest")
    assert (sides_of(simplest), simplest["rule"]) == (exact["sides"], exact["rule"])
    assert len(rows[0]["sides"]) == 1


def test_choices_in_python():
    (row, *_) = dicegen.choices(weights={"miss": 2, "hit": 1})
    assert row.arguments[:2] == ("--weights", "miss=2,hit=1")
    assert len(dicegen.dice(weights={"miss": 2, "hit": 1}, **row.options).faces[0]) == 6
    assert {row.rule for row in dicegen.choices("2d4", rule="highest")} == {"highest"}


def test_the_first_note_names_a_simpler_answer():
    dice = dicegen.dice(weights="a=3,b=2,c=1")
    assert len(dice.dice) == 2
    assert "One d6" in dice.notes[0] and "`simplest`" in dice.notes[0]
    assert "`sides=10,10` `rule=sum`" in dicegen.dice("d101", without=101).notes[-1]


@pytest.mark.parametrize(
    "words",
    [
        ["3d6", "--sides", "60", "--dice", "1"],
        ["5d6", "--without", "17,18", "--time-limit", "0.3"],
        ["4d6", "--without", "12"],
        ["2d6", "--without", "7", "--sides", "4,4", "--rule", "lowest"],
        ["2d6", "--without", "6", "--max-dice", "1"],
        ["--weights", HUNDRED, "--time-limit", "0.3"],
        ["--weights", ",".join(f"w{n}=1" for n in range(100)), "--time-limit", "0.3"],
    ],
    ids=lambda words: " ".join(words)[:40],
)
def test_the_practical_choice_works(run, words):
    result = run("odds", *words)
    flags = shlex.split(re.search(r"practical choice is (.*?):", result.out + result.err)[1])
    found = odds(run, *words, *flags)
    assert assert_truthful(found) < Fraction(1, 5)
    assert not is_awkward(sides_of(found))


def test_a_search_is_bounded_by_work():
    with pytest.raises(OutOfTime, match="out of work"):
        dicegen.dice("5d6", without="17,18", time_limit=0.1)


def test_nothing_is_claimed_of_other_sides_when_they_were_given():
    for sides in ("5,6", 30):
        note = dicegen.dice("2d6", without=7, sides=sides).notes[0]
        assert "smaller" not in note


def test_named_outcomes_keep_their_order(run):
    names = ["miss", "crit", "hit"]
    words = ["--weights", "miss=3,crit=1,hit=5", "--roll", 500, "--seed", 1]
    found = odds(run, *words, "--save", "set.toml")
    assert [list(found["distribution"]), list(found["target"])] == [names, names]
    assert list(found["tally"][found["name"]]) == names
    assert list(odds(run, "set.toml")["distribution"]) == names


def test_the_target_stands_beside_the_odds(run):
    words = ["3d6", "--sides", 20, "--nearest"]
    out = run("odds", *words, "--plot", "p.svg", "--save", "set.json").out
    assert re.search(r"\n +3 +0\.46% +1/20 +5\.00% +100\.00%", out)
    assert "Distance from the target: 21.48% (29/135)" in out
    assert "Largest single difference: " in out
    assert "distance 21.48%" in Path("p.svg").read_text()
    no_notes = {"findings": [], "notes": []}
    assert odds(run, "set.json") | no_notes == odds(run, *words) | no_notes


@pytest.mark.parametrize(
    ("weights", "is_accepted"),
    [(70 * ["1%"], False), (90 * ["1%"], False), (97 * ["1.00%"], False), (12 * ["8%"], True)],
)
def test_a_table_cut_short_is_not_taken_for_rounding(run, weights, is_accepted):
    rows = (f"{at},{weight}" for at, weight in enumerate(weights, start=1))
    Path("table.csv").write_text("\n".join(["outcome,chance", *rows]))
    result = run("odds", "table.csv")
    assert (result.status == 0) == is_accepted
    assert "percentages come to" in result.out + result.err


def test_scientific_weights():
    assert dicegen.dice(weights="a=1e-3,b=2E-3,c=.3e-2", dice=1).distribution["c"] == Fraction(1, 2)


def test_faces_that_mislead_are_named():
    assert (
        "look alike (1) count differently, as 1 and 10"
        in dicegen.dice(faces=["1,1=10,2,3"]).notes[0]
    )
    assert dicegen.dice(faces=["1,1,blank,blank=0"]).notes == ()
    words = rule_in_words(dicegen.dice(faces=["blank=5,1", "1,2"]))
    assert "A blank counts as 5" in words and "nothing" not in words
    assert "adds nothing" in rule_in_words(dicegen.dice("4dF"))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"drop_rare": True}, "`nearest`"),
        ({"drop_rare": True, "dice": 1}, "`nearest`"),
        ({"nearest": True, "simplest": True}, "Leave out one"),
        ({"rule": "each", "dice": 2, "without": 7}, "cannot find several dice"),
        ({"rule": "expression"}, "no expression"),
    ],
)
def test_flags_are_never_ignored(options, cause):
    with pytest.raises(BadInput, match=cause):
        dicegen.dice("2d6", **options)
