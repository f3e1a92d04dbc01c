"""A labelling of dice under the rule `most-dots`, described as strips of the table of all rolls.

The table has a cell for each roll. The face with the most dots wins a whole strip of it: one cell
for each roll of the other dice. Remove that strip, and the next face wins a strip of what is
left, until one die has no faces left. A run is some consecutive strips from one die: they are
equal in size, and their faces share a dot count. The dice roll a target if the strips can be
grouped so that each group adds up to the weight of one result.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import prod
from typing import NamedTuple, TypeAlias

# The faces left on the die whose run it is, and then, ascending, those left on the others.
FacesLeft: TypeAlias = tuple[int, ...]


class Run(NamedTuple):
    """Consecutive strips from one die: `faces` strips of `size` cells each.

    The die had `left` faces unlabelled when the run began.
    """

    left: int
    faces: int
    size: int


class Labelling(NamedTuple):
    """The runs, from the most dots down to one, and for each weight the sizes of its strips."""

    sides: tuple[int, ...]
    runs: tuple[Run, ...]
    shares: tuple[tuple[int, ...], ...]

    @property
    def dots(self) -> int:
        """The number of rank dots on all the faces."""
        return sum(rank * run.faces for rank, run in enumerate(reversed(self.runs), start=1))

    @property
    def winning_faces(self) -> list[list[tuple[int, int]]]:
        """For each die, the dots and the index of the result on each face that is not blank."""
        owners: dict[int, list[int]] = defaultdict(list)
        for result, share in reversed(list(enumerate(self.shares))):
            for size in share:
                owners[size].append(result)
        dice: list[list[tuple[int, int]]] = [[] for _ in self.sides]
        left, die = list(self.sides), -1
        for position, run in enumerate(self.runs):
            die = next(at for at, faces in enumerate(left) if faces == run.left and at != die)
            dots = len(self.runs) - position
            dice[die] += [(dots, owners[run.size].pop()) for _ in range(run.faces)]
            left[die] -= run.faces
        return dice

    @property
    def uses_every_die(self) -> bool:
        """Whether each die has faces that differ, and its best face beats some other result."""
        dice = self.winning_faces
        ranked = [face for faces in dice for face in faces]
        return all(
            faces
            and faces != sides * faces[:1]
            and len({result for dots, result in ranked if dots <= faces[0][0]}) > 1
            for faces, sides in zip(dice, self.sides, strict=True)
        )


def one_die_labelling(weights: Sequence[int]) -> Labelling:
    """Return the labelling of a single die that has a face for each roll."""
    total = sum(weights)
    return Labelling((total,), (Run(total, total, 1),), tuple(weight * (1,) for weight in weights))


def run_starts(waiting: FacesLeft, resting: FacesLeft, longest: int) -> Iterator[FacesLeft]:
    """Yield the states in which one of the `waiting` dice begins a run.

    The `resting` die made the last run, and no strip may have more than `longest` cells.
    """
    cells = prod(waiting) * prod(resting)
    for at, faces in enumerate(waiting):
        if cells <= faces * longest and (at == 0 or faces != waiting[at - 1]):
            yield faces, *sorted(waiting[:at] + waiting[at + 1 :] + resting)


def most_winning_faces(left: FacesLeft) -> int:
    """Return how many of the faces that are left can win a roll.

    Rolls run out with the last face of one die, so every other die keeps a face that never wins.
    """
    return sum(left) - len(left) + 1
