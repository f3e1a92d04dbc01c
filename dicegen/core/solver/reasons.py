"""What the solver tells its user: what was proved, why dice cannot work, what else would."""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import groupby
from math import log10, prod

from dicegen.core.clock import Clock, OutOfTime
from dicegen.core.errors import CannotBeMet
from dicegen.core.face_syntax import write_face
from dicegen.core.limits import MAX_SIDES
from dicegen.core.numbers import listed, percent
from dicegen.core.shell import shell_words
from dicegen.core.solver.best import Answer
from dicegen.core.solver.rerolls import USUAL_SIDES, fewest_rerolls, reroll_chance, usual_dice
from dicegen.core.solver.sizes import small_factors
from dicegen.core.solver.strips import most_strips
from dicegen.core.target import DiceConstraints, Target

PRACTICAL_STEPS = 100_000
_MOST_HANDY_FACES = 24
_LARGE_STANDARD_SOLIDS = (30, 48, 60, 120)
_MOST_WEIGHTS_TO_SPELL = 12


def is_awkward(sides: Sequence[int]) -> bool:
    """An odd die needs a solid of twice its faces, and a long spindle of many is hard to read."""
    solids = (count * (1 + count % 2) for count in sides)
    return any(n > _MOST_HANDY_FACES and n not in _LARGE_STANDARD_SOLIDS for n in solids)


def names(sides: Sequence[int]) -> str:
    runs = ((count, len(list(run))) for count, run in groupby(sides))
    return listed(f"{copies if copies > 1 else ''}d{count}" for count, copies in runs)


def verdict(answer: Answer, constraints: DiceConstraints, *, rerolls: bool = False) -> str:
    """Whether the search showed that nothing is better."""
    one_die = len(answer.design.sides) == 1
    if rerolls:
        rivals = "these dice" if len(constraints.choices) == 1 else "the dice that were tried"
        first = f"no labelling of {rivals} rerolls less often"
    elif len(constraints.choices) == 1:
        if one_die:
            return "Exact: each result has its share of the faces."
        if answer.proved:
            return "Exact, and proved best: no labelling of these dice has fewer dots."
        return "Exact. The search stopped early, so a labelling with fewer dots may exist."
    else:
        first = f"with {_count(constraints)}, none are smaller"
    if answer.proved:
        dots = "" if one_die else ", and none as good have fewer dots"
        return f"Exact, and proved best: {first}{dots}."
    if answer.sides_proved:
        return f"Exact, and {first}. The search stopped early, so fewer dots may be possible."
    return "Exact, but not proved best: the search stopped early. Raise --time-limit to go on."


def why_awkward(answer: Answer, target: Target, constraints: DiceConstraints) -> str:
    total, largest = target.total, max(answer.design.sides)
    prime = max(small_factors(total)[0], default=1)
    opening = f"A d{largest} is awkward, but these odds take {total:,} equally likely rolls"
    if is_awkward([prime]):
        fact = f"{prime} is prime" if prime == total else f"the prime {prime} divides that"
        return f"{opening}, and {fact}, so some die must have a multiple of {prime} faces."
    shown = "cannot" if answer.sides_proved else "were not found to"
    return f"{opening}, and with {_count(constraints)}, smaller ones {shown} share them out."


def nearest_practical(target: Target, constraints: DiceConstraints, clock: Clock) -> str:
    """Usual dice with rerolls, or failing that, rounded weights. Empty if there is neither."""
    with suppress(OutOfTime):
        choices = usual_dice(range(1, max(2, constraints.counts[-1]) + 1))
        if answer := fewest_rerolls(target.weights, choices, clock, PRACTICAL_STEPS):
            sides = answer.design.sides
            flags = f"--sides {','.join(map(str, sides))}" + " --dice 1" * (len(sides) == 1)
            chance = reroll_chance(answer.design, len(target.weights))
            if not chance:
                return f"The nearest practical choice is {flags}: {names(sides)}, also exact."
            return (
                f"The nearest practical choice is {flags} --allow-reroll: {names(sides)}, "
                f"rolled again on {chance} of throws ({percent(chance)})."
            )
    return _rounded(target)


def no_dice(target: Target, constraints: DiceConstraints, clock: Clock) -> CannotBeMet:
    """The refusal when an exhaustive search over all sizes finds nothing."""
    total = _many(target.total)
    problem = f"no exact dice exist: these odds take {total} equally likely rolls, "
    remedy = "Allow more dice with --max-dice, or round the weights"
    if small_factors(target.total)[1] > 1:
        problem += f"a number with a prime factor above {MAX_SIDES}, the most faces a die can have"
        remedy = "Round the weights, or give --sides and --allow-reroll"
    else:
        problem += (
            f"which cannot be shared out with {_count(constraints)} of up to {MAX_SIDES} faces"
        )
    return CannotBeMet(
        problem,
        nearest_practical(target, constraints, clock)[:-1] or remedy,
        "dice",
        code="no-solution",
    )


def not_these_dice(target: Target, sides: Sequence[int], *, rerolls: bool) -> CannotBeMet:
    """The refusal when the dice that were asked for are shown not to work."""
    rolls, total, results = prod(sides), target.total, len(target.weights)
    remedy = "Add --allow-reroll, or leave out --sides to get the best exact dice"
    too_few = results > most_strips(tuple(sides)) or rolls < total
    if rolls < total:
        cause = f"there are {_many(rolls)} rolls, and the odds take {_many(total)}"
    elif too_few:
        cause = (
            f"at most {most_strips(tuple(sides))} faces can win, and there are {results} results"
        )
    elif rerolls:
        cause = "no labelling works, even with rerolls"
    elif rolls % total:
        cause = f"there are {_many(rolls)} rolls, and the odds take a multiple of {_many(total)}"
    elif total > max(target.weights) * max(sides):
        cause = (
            f"the face with the most dots wins at least 1/{max(sides)} of the rolls, "
            "and no result is that likely"
        )
    else:
        cause = "every order of the faces was tried, and none gives each result its share"
    if too_few or rerolls:
        remedy = "Use more or larger dice, or leave out --sides to get the best exact dice"
    return CannotBeMet(
        f"{names(sides)} cannot roll these odds exactly: {cause}",
        remedy,
        "sides",
        code="no-solution",
    )


def _many(number: int) -> str:
    return f"{number:,}" if number < 10**15 else f"about 10^{round(log10(number))}"


def _count(constraints: DiceConstraints) -> str:
    most = constraints.counts[-1]
    return "one die" if most == 1 else f"{'up to ' * (len(constraints.counts) > 1)}{most} dice"


def _rounded(target: Target) -> str:
    """The one usual or standard die whose faces come nearest to the weights."""
    if len(target.weights) > _MOST_WEIGHTS_TO_SPELL:
        return ""
    chances = [Fraction(weight, target.total) for weight in target.weights]
    options = []
    for sides in (*USUAL_SIDES, 24, 30):
        counts = [int(chance * sides) for chance in chances]
        by_remainder = sorted(range(len(counts)), key=lambda at: -(chances[at] * sides % 1))
        for at in by_remainder[: sides - sum(counts)]:
            counts[at] += 1
        if all(counts):
            error = max(abs(Fraction(n, sides) - p) for n, p in zip(counts, chances, strict=True))
            options.append((error, sides, counts))
    if not options:
        return ""
    error, sides, counts = min(options)
    labels = (write_face(face).replace(",", "\\,") for face in target.faces)
    weights = ",".join(f"{label}={n}" for label, n in zip(labels, counts, strict=True))
    return (
        f"The nearest practical choice is --weights {shell_words([weights])} --sides {sides} "
        f"--dice 1: a d{sides} on which no chance is off by more than {percent(error).lstrip('<')}."
    )
