"""The rule `each`."""

from collections.abc import Sequence

from dicegen.core.distribution import Outcome
from dicegen.core.faces import Kind
from dicegen.core.rules.reading import Faces, Reading, has_kind


class Each(Reading):
    title = "Each on its own"
    has_one_result = False

    def read(self, roll: Faces) -> Outcome | None:
        if has_kind(roll, Kind.REROLL):
            return None
        return " ".join(str(face.outcome) for face in roll)

    def distribution(self, dice: Sequence[Faces]) -> None:
        return None

    def explain(self, dice: Sequence[Faces]) -> str:
        return "Each die is read on its own."
