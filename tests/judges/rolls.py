"""Count a set's odds from its JSON alone, by trying every roll as a player would read it."""

from collections import Counter
from fractions import Fraction
from itertools import product


def read_roll(faces, rule):
    """Each face is (result, dots), and a blank's result is None."""
    results = [result for result, _ in faces]
    if len(faces) == 1:
        return results[0]
    if rule == "most-dots":
        most = max(dots for result, dots in faces if result is not None)
        (winner,) = {result for result, dots in faces if dots == most and result is not None}
        return winner
    if "reroll" in results:
        return "reroll"
    return str({"sum": sum, "highest": max, "lowest": min}[rule](map(Fraction, results)))


def counted(dice, rule):
    """The chance of each result after rerolls, and the chance of a reroll."""
    results = Counter(read_roll(faces, rule) for faces in product(*dice))
    again = Fraction(results["reroll"], results.total())
    del results["reroll"]
    return {result: Fraction(n, results.total()) for result, n in results.items()}, again


def faces_of(described):
    def result(face):
        return "reroll" if face["kind"] == "reroll" else face["value"] or face["text"] or None

    return [[(result(face), face["dots"]) for face in die["faces"]] for die in described["dice"]]


def chances(table):
    return {result: Fraction(chance) for result, chance in table.items()}


def distance(first, second):
    return sum(abs(first.get(o, 0) - second.get(o, 0)) for o in {*first, *second}) / Fraction(2)


def assert_truthful(described):
    """`distribution`, `reroll_chance` and `distance` are what the faces give."""
    odds, again = counted(faces_of(described), described["rule"])
    assert odds == chances(described["distribution"])
    assert again == Fraction(described["reroll_chance"])
    assert distance(odds, chances(described["target"])) == Fraction(described["distance"])
    return Fraction(described["distance"])
