"""The simulation against real throws: python benchmarks/calibration.py [ROLLS [SEED]]

The status is 1 if the hard table is out by more than its target.
"""

import sys
from math import sqrt

import dicegen

TARGET = 3.0
# Steel cuboids with a square section: height over side, and the percentage of throws that ended
# on a square face. From Table 1 of note 97.16 in The Mathematical Gazette, March 2013.
PUBLISHED = {
    0.47: 91.6,
    0.75: 54.8,
    0.93: 39.9,
    1.16: 14.8,
    1.44: 5.2,
    1.60: 1.7,
    1.87: 0.9,
    2.65: 0.6,
}


def on_a_square(ratio: float, rolls: int, seed: int, table: str) -> float:
    size = f"{30 * ratio:g}x30x30"
    options = {"shape": "cuboid", "size": size, "edge": "sharp"}
    die = dicegen.build("d6", **options).dice[0]
    axis = die.plan.blueprint.parts[0].placement[:3, 0]
    (rolled,) = dicegen.simulate("d6", rolls, seed, table=table, **options).dice
    squares = sum(count for _, up, count in rolled.landings if abs(up @ axis) > 0.5)
    return 100 * squares / rolled.tally.counted


def main(rolls: int = 2000, seed: int = 0) -> int:
    print(f"{'height / side':>13}{'published':>11}{'hard':>7}{'soft':>7}")
    squares = [0.0, 0.0]
    for ratio, real in PUBLISHED.items():
        found = [on_a_square(ratio, rolls, seed, table) for table in ("hard", "soft")]
        squares = [total + (x - real) ** 2 for total, x in zip(squares, found, strict=True)]
        print(f"{ratio:13.2f}{real:11.1f}{found[0]:7.1f}{found[1]:7.1f}", flush=True)
    hard, soft = (sqrt(total / len(PUBLISHED)) for total in squares)
    print(f"{'root mean square error':24}{hard:7.1f}{soft:7.1f}")
    return int(hard > TARGET)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:3])))
