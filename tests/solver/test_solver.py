from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations, combinations_with_replacement, groupby, product
from math import gcd, prod
from random import Random

import pytest

import dicegen
from dicegen.model import time_limit as clock_module
from dicegen.model.errors import BadInput, CannotBeMet
from dicegen.model.faces import Face, Kind
from dicegen.model.time_limit import Clock, OutOfTime
from dicegen.solver.candidate_sides import candidate_sides
from dicegen.solver.rank_dots.best_sides import best_labelling
from dicegen.solver.rank_dots.ranked_dice import dice_from_labelling
from dicegen.solver.rank_dots.subadditive_bounds import SubadditiveFunctions
from dicegen.solver.target import Target


def rolled(dice):
    """Every roll, read as a player would, with none of dicegen's rules. None is a reroll."""
    results = Counter()
    for roll in product(*dice.faces):
        shown = [face for face in roll if face.kind is not Kind.BLANK] if len(roll) > 1 else roll
        (winner,) = [face for face in shown if face.dots == max(f.dots for f in shown)]
        results[None if winner.kind is Kind.REROLL else winner.outcome] += 1
    return results


def assert_rolls(dice, weights):
    results = rolled(dice)
    results.pop(None, None)
    total = sum(weights.values())
    assert {o: Fraction(n, results.total()) for o, n in results.items()} == {
        o: Fraction(n, total) for o, n in weights.items()
    }


def sums_without(sides, removed):
    sums = Counter(map(sum, product(*(range(1, n + 1) for n in sides))))
    return {total: methods for total, methods in sums.items() if total not in removed}


def sides_of(dice):
    return sorted(map(len, dice.faces))


def dots_of(dice):
    return sum(face.dots for faces in dice.faces for face in faces)


def fewest_dots(sides, weights):
    """Plain exhaustive search: every next strip, into every weight. None if nothing fits."""

    @cache
    def finish(left, last, rest):
        if not rest:
            return 0
        used, costs = sum(sides) - sum(left), []
        for die, faces in enumerate(left):
            size = prod(left) // faces
            fewer = (*left[:die], faces - 1, *left[die + 1 :])
            for at, weight in enumerate(rest):
                if weight >= size:
                    after = tuple(
                        sorted(filter(None, (*rest[:at], weight - size, *rest[at + 1 :])))
                    )
                    if (cost := finish(fewer, die, after)) is not None:
                        # A new run puts one more dot on every earlier face.
                        costs.append(cost + 1 + used * (die != last))
        return min(costs, default=None)

    return finish(tuple(sides), None, tuple(sorted(weights)))


def plain_best(weights, most_dice):
    total = sum(weights)
    for largest in range(2, total + 1):
        choices = [
            (*others, largest)
            for count in range(most_dice)
            for others in combinations_with_replacement(range(2, largest + 1), count)
            if largest * prod(others) % total == 0
        ]
        for faces, tied in groupby(sorted(choices, key=sum), sum):
            dots = [
                found if len(sides) > 1 else 0
                for sides in tied
                if (found := fewest_dots(sides, [w * prod(sides) // total for w in weights]))
            ]
            if dots:
                return largest, faces, min(dots)


@pytest.mark.parametrize(
    ("source", "removed", "best"),
    [
        ((6, 6), [2], [5, 7]),
        ((6, 6), [12], [5, 7]),
        ((6, 6), [3], [2, 17]),
        ((6, 6), [4], [6, 11]),
        ((6, 6), [5], [4, 8]),
        ((6, 6), [6], [31]),
        ((6, 6), [6, 7, 8], [4, 5]),
        ((4, 6), [7], [4, 5]),
        ((10, 10), [2], [9, 11]),
        ((6, 6, 6), [10, 11], [6, 6, 9]),
    ],
)
def test_reference_removals(source, removed, best):
    dice = dicegen.dice("+".join(f"d{n}" for n in source), without=removed)
    assert sides_of(dice) == best
    assert_rolls(dice, sums_without(source, removed))
    assert dice.notes[0].startswith("Exact, and proved best")
    assert dice.reroll_chance == 0


@pytest.mark.parametrize("seed", range(120))
def test_best_agrees_with_plain_exhaustive_search(seed):
    random = Random(seed)
    most_dice = random.choice([2, 2, 3])
    weights = [1000]
    # The plain search cannot finish a lopsided table, such as the 2 x 19 of a total of 38.
    while sum(weights) not in (*range(2, 17), 18, 20, 21, 22, 24, 25, 27, 30):
        weights = [random.randint(1, 7) for _ in range(random.randint(2, 8 - most_dice))]
    weights = [weight // gcd(*weights) for weight in weights]
    dice = dicegen.dice(weights=dict(enumerate(weights)), max_dice=most_dice)
    assert_rolls(dice, dict(enumerate(weights)))
    sides = sides_of(dice)
    assert (max(sides), sum(sides), dots_of(dice)) == plain_best(weights, most_dice)


@pytest.mark.parametrize("sides", [3, 4, 5])
def test_every_small_removal_agrees_with_plain_exhaustive_search(sides):
    for removed in [c for n in (1, 2) for c in combinations(range(2, 2 * sides + 1), n)]:
        weights = list(sums_without((sides, sides), removed).values())
        dice = dicegen.dice(f"2d{sides}", without=removed)
        found = sides_of(dice)
        best = plain_best([weight // gcd(*weights) for weight in weights], 2)
        assert (max(found), sum(found), dots_of(dice)) == best, removed


@pytest.mark.parametrize("seed", range(25))
def test_larger_removals_roll_their_odds(seed):
    random = Random(seed)
    source = (random.randint(4, 10), random.randint(4, 10))
    removed = random.sample(range(2, sum(source) + 1), random.randint(1, 3))
    assert_rolls(
        dicegen.dice("d{}+d{}".format(*source), without=removed), sums_without(source, removed)
    )


@pytest.mark.parametrize("seed", range(60))
def test_given_dice_reroll_as_seldom_as_plain_search_allows(seed):
    random = Random(seed)
    sides = sorted(random.randint(2, 6) for _ in range(2))
    weights = [1, *(random.randint(1, 6) for _ in range(random.randint(1, 4)))]
    rolls, total = prod(sides), sum(weights)
    spare = [
        rolls - scale * total
        for scale in range(rolls // total, 0, -1)
        if fewest_dots(
            sides, [w * scale for w in weights] + [rolls - scale * total][: rolls > scale * total]
        )
    ]
    request = {"weights": dict(enumerate(weights)), "sides": sides, "rule": "most-dots"}
    if not spare or spare[0]:
        with pytest.raises(CannotBeMet, match="cannot roll these odds exactly"):
            dicegen.dice(**request, allow_reroll=not spare)
    if spare:
        dice = dicegen.dice(**request, allow_reroll=True)
        assert_rolls(dice, request["weights"])
        assert sides_of(dice) == sides
        assert rolled(dice)[None] == spare[0] == dice.reroll_chance * rolls


def test_candidates_come_best_first_and_none_is_missing():
    expected = [
        sides
        for count in (1, 2, 3)
        for sides in combinations_with_replacement(range(2, 16), count)
        if prod(sides) % 60 == 0
    ]
    found = [s for s, _ in zip(candidate_sides(60, range(1, 4), Clock()), expected, strict=False)]
    assert sorted(found) == sorted(expected)
    assert found == sorted(found, key=lambda sides: (max(sides), sum(sides)))


def test_every_bounding_function_is_subadditive():
    functions = SubadditiveFunctions([3, 7, 20, 60], (9, 10))
    for a, b in combinations_with_replacement(range(1, 61), 2):
        slack = (
            functions.top_bits
            + functions.packed_values(a)
            + functions.packed_values(b)
            - functions.packed_values(a + b)
        )
        assert slack & functions.top_bits == functions.top_bits


def test_the_proof_catches_swapped_labels():
    target = Target.of("a=5,b=3,c=1")
    labelling = best_labelling(target.weights, iter([(3, 3)]), Clock()).labelling
    dice_from_labelling(labelling, target)
    with pytest.raises(CannotBeMet, match="do not roll the odds"):
        dice_from_labelling(labelling._replace(shares=labelling.shares[::-1]), target)


def test_a_whole_distribution_on_one_die():
    dice = dicegen.dice("2d6", dice=1)
    assert (sides_of(dice), dots_of(dice)) == ([36], 0)
    assert_rolls(dice, sums_without((6, 6), []))


def test_exactly_three_dice():
    dice = dicegen.dice("2d6", without=7, dice=3)
    assert len(dice.dice) == 3
    assert_rolls(dice, sums_without((6, 6), [7]))


def test_two_cubes_need_a_reroll_to_skip_seven():
    with pytest.raises(CannotBeMet, match=r"36 rolls.*multiple of 30.*`allow_reroll`"):
        dicegen.dice("2d6", without=7, sides="6,6")
    for sides in ("6,6", 6):
        dice = dicegen.dice("2d6", without=7, sides=sides, allow_reroll=True)
        assert dice.reroll_chance == Fraction(1, 6)


def test_an_awkward_answer_says_why_and_what_else_would_do():
    _, why, instead = dicegen.dice("2d6", without=6).notes
    assert "31 is prime" in why
    assert "`sides=4,8` `allow_reroll`" in instead
    for sides in ("4,8", None):
        dice = dicegen.dice("2d6", without=6, sides=sides, allow_reroll=True)
        assert (sides_of(dice), dice.reroll_chance) == ([4, 8], Fraction(1, 32))


def test_truncated_percentages_point_to_the_die_that_was_meant():
    dice = dicegen.dice(weights="a=16.6%,b=33.3%,c=50%")
    assert "`sides=6` `dice=1` `nearest`" in dice.notes[-1]
    assert "`weights=a=1,b=2,c=3` `sides=6`" in dice.notes[-1]


def test_a_large_prime_is_impossible():
    with pytest.raises(CannotBeMet, match=r"no exact dice exist.*1,171") as refusal:
        dicegen.dice("4d6", without=12)
    assert not isinstance(refusal.value, OutOfTime)


@pytest.fixture
def fast_time(monkeypatch):
    """Each look at the time finds it a tenth of a second later."""
    ticks = iter(range(10**9))
    monkeypatch.setattr(clock_module, "monotonic", lambda: next(ticks) / 10)


def test_running_out_of_time_is_not_impossible(fast_time):
    reports = []
    with pytest.raises(OutOfTime, match="may exist") as refusal:
        dicegen.dice("5d6", without="17,18", time_limit=3, progress=reports.append)
    assert "impossible" not in str(refusal.value)
    assert any("trying d" in report and "of 3 s" in report for report in reports)


@pytest.mark.parametrize("seconds", [0.1, 2, 20])
def test_an_early_stop_gives_exact_dice_and_no_claim(fast_time, seconds):
    dice = dicegen.dice("2d12", without=9, time_limit=seconds)
    assert_rolls(dice, sums_without((12, 12), [9]))
    assert "stopped early" in dice.notes[0]
    assert "and proved best" not in dice.notes[0]


@pytest.mark.parametrize(
    "weights",
    ["a=2,b=1,c=1", "a=1/2, b=0.25, c=¼", "a=50%,b=25%,c=25 %", {"a": 0.5, "b": "25%", "c": 0.25}],
)
def test_weights_in_any_spelling(weights):
    assert_rolls(dicegen.dice(weights=weights), {"a": 2, "b": 1, "c": 1})


def test_an_icepool_die_is_a_target():
    import icepool

    highest = icepool.highest(icepool.d6, icepool.d6)
    assert_rolls(dicegen.dice(weights=highest), {n: 2 * n - 1 for n in range(1, 7)})


def test_labels_survive_solving():
    dice = dicegen.dice(weights="00=1,A=10=1,text:7=2", dice=1)
    assert set(dice.faces[0]) == {
        Face(Kind.NUMERAL, "00", Fraction(0)),
        Face(Kind.TEXT, "A", Fraction(10)),
        Face(Kind.TEXT, "7"),
    }
    assert [face.text for face in dicegen.dice("hex", without="0..13", dice=1).faces[0]] == [
        "E",
        "F",
    ]


def test_a_blank_result_stays_on_one_die():
    assert_rolls(dicegen.dice(weights="blank=5,hit=4"), {"blank": 5, "hit": 4})


@pytest.mark.parametrize(
    ("request_", "cause"),
    [
        ({"weights": "a=1,a=2"}, "twice"),
        ({"weights": "a=-1,b=2"}, "from 0 up"),
        ({"weights": "a=0"}, "above 0"),
        ({"weights": "a"}, "RESULT=WEIGHT"),
        ({"weights": "a=25%,b=25%"}, "50%, not 100%"),
        ({"weights": "a=25%,b=3"}, "mix"),
        ({"weights": "a:2=1"}, "rank dots"),
        ({"weights": "a=1,b=1", "sides": "6,6", "dice": 3}, "`dice`"),
        ({"weights": "a=1,b=1", "dice": 3, "max_dice": 2}, "`max_dice`"),
        ({"weights": "a=1,b=1", "dice": 0}, "whole number"),
        ({"weights": "a=1,b=1", "time_limit": "nan"}, "`time_limit`"),
        ({"weights": "a=5,b=4", "rule": "sum"}, "most-dots"),
        ({"faces": ["1..6"], "without": 13}, "never roll it"),
        ({"faces": ["1..2"], "without": "1,2"}, "leaves no result"),
        ({"faces": ["1..6"], "allow_reroll": True}, "need no solving"),
    ],
)
def test_refusals(request_, cause):
    with pytest.raises(BadInput, match=cause):
        dicegen.dice(**request_)
