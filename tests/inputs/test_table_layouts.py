"""The four layouts of a table, and the rule that chooses one."""

from fractions import Fraction
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dicegen
from dicegen import BadInput
from dicegen.model.face_syntax import write_faces

CASES = Path(__file__).parent / "cases"
THREE_TWO_ONE = {"miss": Fraction(1, 2), "hit": Fraction(1, 3), "crit": Fraction(1, 6)}


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    """Return the path of a case, or of a table in which / ends a row."""
    path = tmp_path_factory.mktemp("tables") / "a.csv"

    def saved(text):
        if text.endswith(".csv"):
            return CASES / text
        path.write_text(text.replace(" / ", "\n") + "\n", encoding="utf-8")
        return path

    return saved


def faces_of(dice):
    return {die.name: write_faces(die.faces) for die in dice.dice}


@pytest.mark.parametrize(
    ("text", "sides"),
    [
        ("roll-table-one-each.csv", 6),
        ("Result,d6 / miss,1-3 / hit,4–5 / crit,6", 6),
        ("Attack table / Roll (1d6),Outcome,Notes / 1 to 3,miss,sad / 4 or 5,hit / 6,crit", 6),
        ("W12;Ergebnis / 6 or less;miss / 7 - 10;hit / 11+;crit", 12),
        ("D6,Résultat / 1 à 3,miss / 4 bis 5,hit / 6,crit", 6),
        ("１Ｄ６,結果 / １〜３,miss / 4～5,hit / 6,crit", 6),
        ("d6,Move / 3-,miss / 4-5,hit / >5,crit", 6),
        ("d6,Move / <4,miss / 4-5,hit / 6+,crit", 6),
        ("Attacks / d6 Result / 1-3 miss / 4–5: hit / 6 crit", 6),
        ("d6,Result,Chance / 1-3,miss,50% / 4-5,hit,33% / 6,crit,17%", 6),
        ("d6,Result,Effect / 1-3,miss,None / 4-5,hit,1 damage / 6,crit,2 damage", 6),
        ("d6,Description / 6,crit / 4-5,hit / 1-3,miss", 6),
        ('D6,Result / "1, 3, 5",miss / "2,4",hit / 6,text:crit', 6),
        ("d6,Result,d6,Result / 1,miss,4,hit / 2,miss,5,hit / 3,miss,6,crit", 6),
        (
            "Roll:  / | **d6** | Result | / |:-:|---| / | 1–3 | *miss* | / |4-5|hit| / |6|crit|",
            6,
        ),
    ],
)
def test_a_roll_table_is_one_die(table, text, sides):
    (die,) = dicegen.dice(table(text)).dice
    assert (len(die.faces), die.distribution) == (sides, THREE_TWO_ONE)


@pytest.mark.parametrize(
    ("text", "counts"),
    [
        ("roll-table.csv", {"Nothing": 10, "Goblin": 7, "Dragon": 3}),
        (
            "d100,Loot / 01-50,dust / 51-95,Gold: 50 / 96-00,gem",
            {"dust": 10, "Gold: 50": 9, "gem": 1},
        ),
        ("d%,Loot / 00-49,dust / 50-99,2d6 coins", {"dust": 1, "2d6 coins": 1}),
        ("d10,Foe / 1-8,Orc / 9,Orc x2 / 0,Ogre", {"Orc": 8, "Orc x2": 1, "Ogre": 1}),
        ("d4,Damage / 1,0 / 2,0 / 3,1 / 4,5", {0: 2, 1: 1, 5: 1}),
        ("2d6,Move / 6 or less,miss / 7-9,weak / 10+,strong", {"miss": 5, "weak": 5, "strong": 2}),
        ("d66,Event / 11-26,rain / 31-66,sun", {"rain": 1, "sun": 2}),
    ],
)
def test_roll_tables_as_rulebooks_have_them(table, text, counts):
    assert dicegen.dice(table(text)).one_result("what").counts == counts


@settings(max_examples=25)
@given(st.sets(st.integers(1, 99), min_size=1, max_size=6), st.booleans())
def test_each_result_has_the_chance_of_its_range(table, cuts, is_reversed):
    ends = [0, *sorted(cuts), 100]
    spans = dict(zip("abcdefg", pairwise(ends), strict=False))
    rows = [["d100", "Result"]]
    rows += [[f"{low + 1:02}-{high % 100:02}", f"r{name}"] for name, (low, high) in spans.items()]
    text = " / ".join(",".join(row[::-1] if is_reversed else row) for row in rows)
    expected = {f"r{name}": Fraction(high - low, 100) for name, (low, high) in spans.items()}
    assert dicegen.dice(table(text)).dice[0].distribution == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("d6,Result / 1-2,a / 4-6,b", "no result for 3"),
        ("d6,Result / 1-3,a / 3-6,b", "A3.*3 is in cell A2"),
        ("d6,Result / 1-3,a / 4-8,b", "A3.*cannot roll"),
        ("d6,Result / 03-Jan,a / 4-6,b", "A2.*date"),
        ("d6,Tulos / 1 asti 3,a / 4 asti 6,b", "A2.*no roll or range"),
        ("Roll,Move / 2-6,a / 7-12,b", "does not say which dice"),
        ("2d6+Cool,Move / 6-,a / 7+,b", "A1.*with no modifier"),
        ("d8,Result / 1,ab / 2,cd", "no result for 3"),
        ("d6,Result / 1-3, / 4-6,b", "B2.*is empty"),
    ],
)
def test_a_faulty_roll_table_is_refused_with_the_place(table, text, message):
    with pytest.raises(BadInput, match=message):
        dicegen.dice(table(text))


@pytest.mark.parametrize(
    ("text", "layout", "expected"),
    [
        ("quantities.csv", "weights", THREE_TWO_ONE),
        ("Symbol;Anzahl / miss;3 / hit;2 / crit;1 / Summe;6", "weights", THREE_TWO_ONE),
        ("miss,3 / hit,2 / crit,1", "weights", THREE_TWO_ONE),
        ("miss,hit,crit / 3,2,1", "weights", THREE_TWO_ONE),
        ("Wert;Anzahl / 0;1 / 5;3", "weights", {0: 0.25, 5: 0.75}),
        ("Damage,Number of faces / 0,1 / 5,3", "weights", {0: 0.25, 5: 0.75}),
        ("Item,Rate / miss,1 in 2 / hit,1 in 3 / crit,1 in 6", "weights", THREE_TWO_ONE),
        ("Symbol,Kpl / icon:sword,1 / icon:star,3", "weights", {"sword": 0.25, "star": 0.75}),
        ("Roll,Gold / 1,0 / 2,0 / 3,0 / 4,7", "roll-table", {0: 0.75, 7: 0.25}),
        ("From,To,Gold / 1,3,0 / 4,4,7", "roll-table", {0: 0.75, 7: 0.25}),
        ("Result,Min,Max / miss,1,3 / hit,4,5 / crit,6,6", "roll-table", THREE_TWO_ONE),
        ("1-3 miss / 4-5 hit / 6 crit", "roll-table", THREE_TWO_ONE),
        ("1. Orc / 2. Elf", "roll-table", {"Orc": 0.5, "Elf": 0.5}),
        ("Value,Qty / 0,1 / 5,3", "weights", {0: 0.25, 5: 0.75}),
        ("Roll,Result / 1-3,miss / 4-5,hit / 6,crit", "roll-table", THREE_TWO_ONE),
        ("d6,1-3,4-5,6 / Result,miss,hit,crit", "roll-table", THREE_TWO_ONE),
        ("1-3,miss / 4-5,hit / 6,crit", "roll-table", THREE_TWO_ONE),
        ("Roll,Damage / 1-3,0 / 4,7", "roll-table", {0: 0.75, 7: 0.25}),
    ],
)
def test_unclear_odds_are_refused_with_the_layout_as_a_fix(table, text, layout, expected):
    with pytest.raises(BadInput) as refusal:
        dicegen.dice(table(text))
    assert {"read_as": layout} in [fix.changes for fix in refusal.value.fixes]
    assert dicegen.dice(table(text), read_as=layout).one_result("what") == expected


@pytest.mark.parametrize(
    ("text", "layout", "count", "first"),
    [
        ("rows-numbered.csv", "rows", 8, ("Fox", "1,1,2,5,6,6")),
        ("rows-letters.csv", "rows", 5, ("d6-1", "A,E,E,I,O,U")),
        ("My dice / Red,1,2,3,4 / Blue,0,0,1,1,2,2", "rows", 2, ("Red", "1,2,3,4")),
        ("Die,1,2,3,4 / Red,1,2,3,4 / Blue,0,0,1,1", "rows", 2, ("Red", "1,2,3,4")),
        ("Die,Face 1,Face 2 / Red,hit,miss / Blue,hit,hit", "rows", 2, ("Red", "hit,miss")),
        ("Würfel,Seite 1,Seite 2 / Rot,ja,nein / Blau,ja,ja", "rows", 2, ("Rot", "ja,nein")),
        ("hit,hit,miss,crit / block,block,miss,miss", "rows", 2, ("d4-1", "hit,hit,miss,crit")),
        ('Die,Faces / Red,"1,2,2" / Blue,"0,0,4"', "rows", 2, ("Red", "1,2,2")),
        ("Hero,A,B,C,D / Fox,up,up,no,go / Owl,no,no,up,up", "rows", 2, ("Fox", "up,up,no,go")),
        ("AAEEGN / ABBJOO / ACHOPS", "rows", 3, ("d6-1", "A,A,E,E,G,N")),
        ("H I M N U Qu / A B B J O O", "rows", 2, ("d6-1", "H,I,M,N,U,Qu")),
        ("Pie / Jam / Tea / Egg / Ham / Nut", "columns", 1, ("Pie", "Jam,Tea,Egg,Ham,Nut")),
        (
            "red / blue / green / pink / grey / gold",
            "columns",
            1,
            ("red", "blue,green,pink,grey,gold"),
        ),
        ("Yes / No", "columns", 1, ("Yes", "No")),
        ("1,2,3 / 4,5,6", "rows", 2, ("d3-1", "1,2,3")),
        ("1,2,3 / 4,5,6", "columns", 3, ("d2-1", "1,4")),
        ("attack,range / hit,1 / hit,2 / miss,2", "columns", 2, ("attack", "hit,hit,miss")),
        ("Symbol,Red,Blue / hit,2,1 / blank,1,3", "weights", 2, ("Red", "hit,hit,blank")),
        ("d4,Who,Where / 1-3,elf,inn / 4,orc,cave", "roll-table", 2, ("Who", "elf,elf,elf,orc")),
    ],
)
def test_unclear_dice_are_refused_with_fixes_that_all_work(table, text, layout, count, first):
    with pytest.raises(BadInput, match=f"`read_as={layout}`") as refusal:
        dicegen.dice(table(text))
    assert refusal.value.code == "ambiguous"
    for fix in refusal.value.fixes:
        assert dicegen.dice(table(text), **fix.changes).dice
    dice = faces_of(dicegen.dice(table(text), read_as=layout))
    assert (len(dice), next(iter(dice.items()))) == (count, first)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("markdown-table.csv", {"a": "hit,hit,crit", "b": "3,2,1"}),
        ("clock-times.csv", {"when": "text:8:00,text:9:30,text:10:15,text:12:00"}),
        ("d2,attack / 1,text:hit / 2,miss", {"d2": "1,2", "attack": "hit,miss"}),
        ("Red d2,Blue d2 / 1,0 / 2,4", {"Red d2": "1,2", "Blue d2": "0,4"}),
        ("d2,d4 / 1..2,1..4", {"d2": "1,2", "d4": "1,2,3,4"}),
        ("hit,range / blank,2 / hit,2 / hit,3", {"hit": "blank,hit,hit", "range": "2,2,3"}),
        ("Seite,Rot / 1,0 / 2,5", {"Rot": "0,5"}),
        ("Food / pie / jam / tea / egg / ham", {"Food": "pie,jam,tea,egg,ham"}),
        ("food die / pie / jam / tea / egg / ham", {"food die": "pie,jam,tea,egg,ham"}),
        ("food / pie / jam / tea / egg", {"food": "pie,jam,tea,egg"}),
        ("d2 / 1 coin / 2 coins", {"d2": "1 coin,2 coins"}),
        ("hit die,d2 / 0,1 / 3,2", {"hit die": "0,3", "d2": "1,2"}),
        ("move,attack / 1,icon:sword / 2,blank", {"move": "1,2", "attack": "icon:sword,blank"}),
        ("move,attack / 1,pips:1 / 2,pips:2", {"move": "1,2", "attack": "pips:1,pips:2"}),
        ("red,blue / 1,blank / 2,hit", {"red": "1,2", "blue": "blank,hit"}),
        ("Side,Attack / 1,hit / 2,miss", {"Attack": "hit,miss"}),
    ],
)
def test_dice_are_in_columns_when_nothing_says_otherwise(table, text, expected):
    assert faces_of(dicegen.dice(table(text))) == expected


def test_a_numbered_row_with_no_faces_is_not_skipped(table):
    with pytest.raises(BadInput, match=r"B3.*is empty"):
        dicegen.dice(table("Side,Attack / 1,hit / 2, / 3,miss"))


def test_the_command_offers_the_flag(run):
    refused = run("odds", CASES / "quantities.csv")
    assert refused.status == 2 and "--read-as weights" in refused.err
    assert "33.33%" in run("odds", CASES / "quantities.csv", "--read-as", "weights").out
