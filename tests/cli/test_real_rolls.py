import json
import random
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

import dicegen
from dicegen import BadInput
from tests.inputs.workbooks import write_workbook

ROLLS = [3, 5, 1, 3, 6, 6, 2, 3, 4, 1, 6, 6]
COUNTS = {"1": 2, "2": 1, "3": 3, "4": 1, "5": 1, "6": 4}
PAIRS = list(COUNTS.items())


def lines(pattern, rows):
    return "".join(pattern.format(*row) + "\n" for row in rows)


@pytest.mark.parametrize(
    "text",
    [
        " ".join(map(str, ROLLS)),
        ",".join(map(str, ROLLS)) + ",",
        "\r\n".join(map(str, ROLLS)),
        str(ROLLS),
        "3 5 1, 3 6 6\n\n# after lunch\n2; 3\t4 1 6.0 06",
        "12 rolls of my red die\n\nroll\n" + "\n".join(map(str, ROLLS)),
        "Ann,Bob\n" + lines("{},{}", zip(ROLLS[:6], ROLLS[6:], strict=True)),
        lines("{},{}", enumerate(ROLLS, 1)),
        "Group;Roll\n" + lines("1;{}", zip(ROLLS)),
        "d20,d6\n" + lines("17,{}", zip(ROLLS)),
        lines("{},{}", PAIRS),
        lines("{}: {}", PAIRS),
        lines("{}. {}", enumerate(ROLLS, 1)),
        "Augenzahl\tAnzahl\n" + lines("{}\t{}", PAIRS),
        "My test,\n,\nFace,Count,Share\n" + lines("{},{},9%", reversed(PAIRS)) + "Total,12,100%",
        "count result\n" + lines("{1} {0}", PAIRS),
        "| Face | Rolls |\n|---|--:|\n" + lines("| {} | {} |", PAIRS),
        "Face,1,2,3,4,5,6\nCount,2,1,3,1,1,4",
        json.dumps({"face": "count"} | COUNTS, indent=1),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_as_people_write_them(tmp_path, text, encoding):
    (tmp_path / "rolls.csv").write_bytes(text.encode(encoding))
    assert dicegen.test("d6", tmp_path / "rolls.csv").counts == COUNTS


@pytest.mark.parametrize(
    "rolls",
    [
        "hit*2 HIT+hit surge+hit\nblank Hit + Surge",
        "hit+hit,2\nhit+surge,2\nblank,1",
        "   2 hit+hit\n   2 hit+surge\n   1 blank",
        "hit*2,hit+surge,blank\n2,2,1",
        {"hit+hit": 2, "surge+hit": 2, "Blank": 1},
    ],
)
def test_symbols_in_any_spelling(rolls):
    found = dicegen.test(None, rolls, faces="blank,hit,hit*2,hit+surge", pool=3)
    assert found.counts == {"blank": 1, "hit": 0, "hit*2": 2, "hit+surge": 2}


@pytest.mark.parametrize("name", ["rolls.xlsx", "rolls.ods"])
def test_a_sheet_of_a_workbook(tmp_path, name):
    write_workbook(tmp_path / name, red=[["Face", "Count"], *PAIRS], blue=[[1], [2]])
    with pytest.raises(BadInput) as refusal:
        dicegen.test("d6", tmp_path / name)
    assert dicegen.test("d6", tmp_path / name, **refusal.value.fixes[0].changes).counts == COUNTS


def test_what_is_tested_follows_the_rule():
    assert dicegen.test("2d6", [7, 2]).intended["7"] * 6 == 1
    assert list(dicegen.test("2d6", [6], die="d6").counts) == list("123456")
    assert dicegen.test(None, "A 11 blank", faces="A=11,2,blank").counts == {
        "0": 1,
        "2": 0,
        "11": 2,
    }
    log = "Die 1,Die 2,Total\n3,4,7\n2,1,3\n6,2,8"
    assert [r for r, count in dicegen.test("2d6", log).counts.items() if count] == ["3", "7", "8"]
    again = {"faces": "1,2,3,reroll"}
    assert dicegen.test(None, "1 reroll", **again).intended["1"] * 4 == 1
    assert dicegen.test(None, "1 2", **again).intended["1"] * 3 == 1


@pytest.mark.parametrize("what", ["d20", "tatham", "4d6dl1", "3d{hit,hit+surge,blank}"])
def test_dicegens_own_rolls_pass(what):
    assert dicegen.test(what, dicegen.roll(what, 500, seed=1)).passed


@pytest.mark.parametrize(
    ("what", "text", "words"),
    [
        ("d6", "1 2\n3 7", ["line 2, item 2", "'7'", "nearest is 6"]),
        ("d6", "1,2,3\n4 5, 6 x", ["line 2, item 4", "'x'"]),
        ("d10", "3 0 4", ["item 2", "stands for 10"]),
        ("d{hit,miss}", "hti\nmiss", ["line 1", "nearest is 'hit'"]),
        ("d{hit,miss}", "hit,3\nmis,4", ["line 2", "nearest is 'miss'"]),
        ("d{hit,blank}", "hit,,hit", ["empty cell"]),
        ("d6", "face,count\n1,10\n1,12", ["line 3", "a count already"]),
        ("d6", "face,count\n1,10\n2,-1", ["line 3", "not a count"]),
        ("d6", "face;count\n1;10\n2;1.000", ["line 3", "not a count"]),
        ("d6", "face,count\n1,10\n2,12\ntotal,23", ["line 4", "which is 22"]),
        ("d6", lines("{},10", zip(range(1, 8))), ["line 7", "'7'"]),
        ("d{hit,blank}", "hit\n\nhit", ["line 2", "empty cell"]),
        ("d6", "roll\nabout 1\n2", ["line 2", "'about'"]),
        ("d6", "NaN\n2\n3", ["line 1", "'NaN'"]),
        ("d6", "#REF!\n2\n3", ["line 1", "'#REF!'"]),
        ("d6", "Zahl,Anzahl\none,10\n2,12\n3,14", ["line 2", "'one'"]),
        ("d6", "face,count\n1,\n2,", ["line 2", "not a count"]),
        ("d6", "# nothing yet\n", ["no rolls"]),
        ("d6", "missing.txt", ["no file"]),
    ],
)
def test_bad_rolls_are_refused_with_their_place(what, text, words):
    with pytest.raises(BadInput) as refusal:
        dicegen.test(what, text)
    assert [word for word in words if word not in str(refusal.value)] == []


@pytest.mark.parametrize(
    ("what", "text", "totals"),
    [
        ("d20", lines("{},3", zip(range(1, 8))), [14, 21]),
        ("d6", "1 2 3 4 5 6\n2 2 1 1 2 2", [12, 10]),
        ("d4", "face,count,count\n1,5,7\n2,5,7", [10, 14]),
        ("rpg", "1 2 3", [3, 3]),
    ],
)
def test_what_could_be_read_in_two_ways_is_refused_with_both_as_fixes(what, text, totals):
    with pytest.raises(BadInput) as refusal:
        dicegen.test(what, text)
    fixes = refusal.value.fixes[:2]
    assert [dicegen.test(what, text, **fix.changes).counted for fix in fixes] == totals


GROUPS = [(2, 0, 1, 1, 0, 3), (0, 1, 2, 0, 1, 1)]
ACROSS = "Ann,2,0,1,1,0,3\nBob,0,1,2,0,1,1\n"
UNNAMED = "2,0,1,1,0,3\n0,1,2,0,1,1\n"
DOWN = [(face, a, b, a + b) for face, a, b in zip(range(1, 7), *GROUPS, strict=True)]
BY_PUPIL = [ROLLS[:4], ROLLS[4:8], ROLLS[8:]]
NAMED = [(name, *row) for name, row in zip(["Ann", "Bob", "Cy"], BY_PUPIL, strict=True)]
NUMBERED = [(number, *row) for number, row in enumerate(BY_PUPIL, 1)]


@pytest.mark.parametrize(
    "text",
    [
        "1,2,3,4,5,6\n" + UNNAMED,
        "1,2,3,4,5,6\n" + UNNAMED + "2,1,3,1,1,4",
        "ones,twos,threes,fours,fives,sixes\n" + UNNAMED,
        "1s,2s,3s,4s,5s,6s\n" + UNNAMED,
        "Face 1,Face 2,Face 3,Face 4,Face 5,Face 6\n" + UNNAMED,
        "One,Two,Three,Four,Five,Six\n2,1,3,1,1,4",
        "Class 7A\nName,1,2,3,4,5,6\n" + ACROSS,
        ",1,2,3,4,5,6\n" + ACROSS,
        ("Name,1,2,3,4,5,6\n" + ACROSS).replace(",", " "),
        "Group,1,2,3,4,5,6\n1,2,0,1,1,0,3\n2,0,1,2,0,1,1",
        "Name,1,2,3,4,5,6,Total\nAnn,2,0,1,1,0,3,7\nBob,0,1,2,0,1,1,5\nTotal,2,1,3,1,1,4,12",
        "Face,1,2,3,4,5,6\nObserved,2,1,3,1,1,4\nExpected,2,2,2,2,2,2",
        "Face,Group A,Group B\n" + lines("{},{},{}", DOWN),
        "Face,Run 1,Run 2,Total\n" + lines("{},{},{},{}", DOWN) + "Total,7,5,12",
        "Group A,Face,Group B\n" + lines("{1},{0},{2}", DOWN),
        "Number,Tally,Total\n" + lines("{},|||| |,{}", PAIRS),
        "Place,Face,Count\n1,6,4\n2,3,3\n3,1,2\n4,2,1\n5,4,1\n6,5,1",
        "Face,Count,Deviation\n" + lines("{},{},-0.5", PAIRS),
        "Die 1,Die 2,Result\n" + lines("1,1,{}", [(roll,) for roll in ROLLS]),
        "Number of spots\n" + lines("{}", [(roll,) for roll in ROLLS]),
        "Face,Prediction,Result\n" + lines("{},2,{}", PAIRS),
        "Score,Frequency,Score x Frequency\n" + lines("{},{},9", PAIRS),
        "Score,Tally,Frequency\n" + lines("{},|||| |,{}", PAIRS),
        "Score,Tally\n" + lines("{},{}", [(face, "|" * count) for face, count in PAIRS]),
        lines("{},{},{},{},{}", NAMED),
        lines("Group {}: {} {} {} {}", NUMBERED),
        "Name,1,2,3,4\n" + lines("{},{},{},{},{}", NAMED),
        "Name,Age,Roll 1,Roll 2,Roll 3,Roll 4,Total\n" + lines("{},6,{},{},{},{},5", NAMED),
        "Name,A,B,C,D\n" + lines("{},{},{},{},{}", NAMED) + "Average,4,4,3,4",
        "Pupil,Roll 1,Roll 2,Roll 3,Roll 4\n" + lines("{},{},{},{},{}", NUMBERED),
        "Group,A,B,C,D\n" + lines("{},{},{},{},{}", NUMBERED),
    ],
)
def test_the_rolls_of_a_class(text):
    assert dicegen.test("d6", text).counts == COUNTS


def test_groups_of_sums_and_of_words_are_added_up():
    sums = "2,3,4,5,6,7,8,9,10,11,12\n" + "2,3,5,7,8,10,8,7,5,3,2\n2,4,4,6,9,11,7,7,5,3,2\n"
    assert list(dicegen.test("2d6", sums).counts.values()) == [
        4,
        7,
        9,
        13,
        17,
        21,
        15,
        14,
        10,
        6,
        4,
    ]
    coins = dicegen.test("d{heads,tails}", "Name,Tails,Heads\nAnn,4,6\nBob,4,6")
    assert coins.counts == {"heads": 12, "tails": 8}


def test_the_numbers_of_rows_and_columns_are_not_results():
    assert dicegen.test("d4", "Throw,Roll 1\n1,3\n2,3\n3,2\n4,3").counted == 4
    assert dicegen.test("d4", "Pupil,Roll 1,Roll 2,Roll 3\n1,2,3,4\n2,4,3,3\n3,1,1,3").counted == 9
    assert dicegen.test("2d6", "Name,1,2,3,4,5,6,7,8,9,10\nAnn,7,4,9,7,11,6,8,5,7,3").counted == 10


def test_column_picks_one_row_of_counts():
    text = "Name,1,2,3,4,5,6\n" + ACROSS + "Total,2,1,3,1,1,4"
    assert [dicegen.test("d6", text, column=each).counted for each in ("Ann", "Total")] == [7, 12]


@pytest.mark.parametrize(
    ("what", "text", "words"),
    [
        ("d6", "Score,Cumulative frequency\n" + lines("{0},{0}0", PAIRS), "are not counts"),
        ("d6", "Face,Percent\n" + lines("{},{}0", PAIRS), "are not counts"),
        ("d6", "Face,Frequency (%)\n" + lines("{},{}0", PAIRS), "are not counts"),
        ("d6", "Name,Number of sixes\nAnn,5\nBob,3", "do not seem to be rolls"),
        ("d6", "Name,1,2,3,4,5,6\n" + ACROSS + "Total,2,1,3,1,1,5", "which is 4"),
        ("d6", "Name,1,2,3,4,5,6\n" + ACROSS + "Everyone,2,1,3,1,1,5", "which is 4"),
        ("d6", "Name,1,2,3,4,5,6,Total\nAnn,2,0,1,1,0,3,8", "which is 7"),
        ("d6", "Face,Count,Face,Count\n" + lines("{0},{1},{0},{2}", DOWN), "headed 'face'"),
        ("d4", "Face,A,B\n1,5,5\n2,6,11\n3,4,15\n4,5,20", "several columns"),
        ("d6", "Score,Tally\n1,|||| |\n2,||", "a tally"),
        ("d6", "Face,Actual,Ideal\n" + lines("{},{},{}", DOWN), "several columns"),
        ("d6", "Face,1,2,3,4,5,6\nMine,9,8,7,9,8,19\nFair" + 6 * ",10", "several rows"),
        ("d6", "Score,Tally\n1,111\n2,11", "a tally"),
        ("d6", "Ann,5,4,6,5,5,5\nBob,3,6,5,4,6,6\nCy,4,5,5,6,4,6", "the same total"),
        ("d6", "Kind,A,B\n1,5,4\n2,3,6\n3,2,5", "may number the rows"),
        ("2d6", "Die1,Die2,Die1,Die2\n3,4,2,5", "faces of one die"),
        ("2d6", "Die 1,Die 2\n3,4\n2,5", "faces of one die"),
        ("2d6", "Roll,Red,Blue\n1,3,4\n2,1,5", "faces of one die"),
    ],
)
def test_numbers_that_are_not_the_rolls_or_their_counts_are_refused(what, text, words):
    with pytest.raises(BadInput, match=words):
        dicegen.test(what, text)


def test_the_remedies_for_a_column_for_each_die_work():
    text = "Die 1,Die 2,Total\n3,4,7\n2,1,3"
    assert dicegen.test("2d6", text).counted == 2
    assert dicegen.test("2d6", text, die="d6").counted == 4


@pytest.mark.parametrize(
    ("text", "totals"),
    [
        ("1,2,3,4,5,6\n5,4,6,5,5,5\n3,6,5,4,6,6", [18, 60]),
        ("Name,1,2,3,4,5,6\nAnn,5,4,6,5,1,2\nBob,3,6,1,4,2,2", [12, 41]),
        ("Number,Ann,Bob\n" + lines("{},2,{}", PAIRS), [12, 24]),
    ],
)
def test_a_grid_that_could_be_rolls_or_counts_is_refused_with_both_as_fixes(text, totals):
    with pytest.raises(BadInput) as refusal:
        dicegen.test("d6", text)
    assert [
        dicegen.test("d6", text, **fix.changes).counted for fix in refusal.value.fixes
    ] == totals


@pytest.mark.parametrize("what", ["d2", "d3", "d4", "d6", "d20", "2d6"])
def test_rows_of_random_rolls_are_never_taken_for_counts(what):
    dice, chance = dicegen.dice(what), random.Random(1)
    odds = dicegen.test(dice, [2]).intended
    refused = 0
    for _ in range(200):
        width, height = chance.randint(3, 12), chance.randint(2, 8)
        rows = [chance.choices(list(odds), list(odds.values()), k=width) for _ in range(height)]
        label = chance.choice(["", "Pupil {},"])
        text = "\n".join(label.format(at) + ",".join(row) for at, row in enumerate(rows))
        try:
            counts = dicegen.test(dice, text).counts
        except BadInput:
            refused += 1
            counts = dicegen.test(dice, text, rolls_as="list").counts
        assert counts == {result: sum(row.count(result) for row in rows) for result in odds}, text
    assert refused < 20


def test_the_verdict_and_the_exit_status(run):
    Path("fair.txt").write_text(lines("{},20", zip(range(1, 7))))
    Path("loaded.txt").write_text(lines("{},15", zip(range(1, 6))) + "6,45")
    fair, loaded = (run("test", "d6", "--rolls", name) for name in ("fair.txt", "loaded.txt"))
    assert (fair.status, loaded.status) == (0, 1)
    assert "are consistent" in fair.out
    assert "about 390 rolls: 270 more" in fair.out
    assert "furthest off is 6. It came up 45 times, against an expected 20.0" in loaded.out
    few = run("test", "d6", "--rolls", "6 6")
    assert (few.status, "Too few rolls" in few.out) == (0, True)


def test_json_and_the_plot(run):
    done = run("test", "d2", "--rolls", "1,75\n2,25", "--detect", "5%", "--plot", "p.svg", "--json")
    found = json.loads(done.out)
    assert (done.status, found["test"]["passed"], found["test"]["chi_squared"]) == (1, False, 25)
    assert (found["shares"]["1"], found["intended"]["1"]) == (0.75, "1/2")
    assert found["intervals"]["1"] == pytest.approx([0.657, 0.8245], abs=1e-3)
    # The textbook's ((2.576 + 0.842) × 0.5 / 0.05)² is 1,168.
    assert found["rolls_needed"] == [{"bias": 0.05, "rolls": 1200, "more": 1100}]
    bars = [i for i in ElementTree.parse("p.svg").getroot() if i.get("fill") == "#8db3dd"]
    assert float(bars[0].get("height")) == pytest.approx(3 * float(bars[1].get("height")), 1e-3)


def test_it_reads_standard_input_and_needs_nothing_that_a_browser_lacks(tmp_path):
    script = """
import sys
from dicegen.cli.main import main
assert main("test d20 --rolls - --plot p.svg".split()) == 0
assert not {"scipy", "mujoco", "PIL", "manifold3d"} & set(sys.modules)
"""
    command, rolls = [sys.executable, "-c", script], b"3 17 8 20 1 9 9 14"
    done = subprocess.run(command, cwd=tmp_path, input=rolls, capture_output=True, check=True)
    assert b"8 recorded rolls" in done.stdout
