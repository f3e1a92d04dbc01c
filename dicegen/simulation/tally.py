"""Rolls counted by their results, beside the odds that were intended."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

from dicegen.shapes.arrays import Indices
from dicegen.simulation import statistics
from dicegen.simulation.rolling import NO_FACE, UNSETTLED


@dataclass(frozen=True)
class Tally:
    """`counts` has every result of `intended`. Shares are of the rolls that gave a result."""

    name: str
    counts: Mapping[str, int]
    intended: Mapping[str, Fraction]
    unsettled: int
    no_face: int

    @classmethod
    def of(
        cls,
        name: str,
        landings: Indices,
        read: Callable[[Sequence[int]], str],
        intended: Mapping[str, Fraction],
    ) -> Tally:
        """`read` names the result of one row of landings."""
        unsettled = (landings == UNSETTLED).any(axis=1)
        cocked = (landings == NO_FACE).any(axis=1) & ~unsettled
        counts = Counter(dict.fromkeys(intended, 0))
        counts.update(map(read, landings[~unsettled & ~cocked].tolist()))
        return cls(name, dict(counts), intended, int(unsettled.sum()), int(cocked.sum()))

    @cached_property
    def counted(self) -> int:
        return sum(self.counts.values())

    def share(self, result: object) -> float:
        return self.counts[str(result)] / (self.counted or 1)

    def interval(self, result: object) -> tuple[float, float]:
        """The 95% confidence interval of the result's chance."""
        return statistics.interval(self.counts[str(result)], self.counted)

    @cached_property
    def test(self) -> statistics.Fit | None:
        """None if there is only one result, or there are too few rolls."""
        chances = [float(self.intended[result]) for result in self.counts]
        return statistics.fit(list(self.counts.values()), chances)

    def described(self) -> dict[str, Any]:
        test = self.test
        return {
            "name": self.name,
            "counts": dict(self.counts),
            "unsettled": self.unsettled,
            "no_face": self.no_face,
            "intended": {result: str(chance) for result, chance in self.intended.items()},
            "shares": {result: round(self.share(result), 6) for result in self.counts},
            "intervals": {r: [round(end, 6) for end in self.interval(r)] for r in self.counts},
            "test": test
            and {
                "passed": test.passed,
                "p_value": float(f"{test.p_value:.4g}"),
                "chi_squared": round(test.chi_squared, 3),
                "degrees_of_freedom": test.degrees_of_freedom,
                "detectable_bias": round(test.detectable_bias, 5),
            },
        }
