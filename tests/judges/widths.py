"""The narrowest stroke or gap of some polygons, by brute force: rays, and every pair of points."""

import numpy as np

# Walls that are nearer to parallel than this make a stroke or a gap, and not a corner.
PARALLEL = np.cos(np.radians(10))


def narrowest(loops, spacing=0.1):
    """The least of two measures, in the units of the loops.

    One is the length of a ray from a wall to a wall that is parallel to it, unless the two are
    the sides of a shallow bump or nick. The other is the distance between any two places that
    are on different loops, or ten times as far apart along their loop.
    """
    loops = [np.asarray(loop) @ [1, 1j] for loop in loops]
    if not loops:
        return np.inf
    starts = np.concatenate(loops)
    sides = np.concatenate([np.roll(loop, -1) - loop for loop in loops])
    owner = np.repeat(np.arange(len(loops)), [len(loop) for loop in loops])
    real = np.abs(sides) > 1e-7
    starts, sides, owner = starts[real], sides[real], owner[real]
    lengths = np.abs(sides)
    heading, along = sides / lengths, np.cumsum(lengths) - lengths
    perimeter = np.bincount(owner, lengths)[owner]

    def way_round(side, share, other_shares):
        here = (along[side] + share * lengths[side])[:, None]
        way = np.abs(here - along - other_shares * lengths)
        return np.where(owner[side, None] == owner, np.minimum(way, perimeter - way), np.inf)

    counts = np.ceil(lengths / spacing).astype(int)
    every = np.repeat(np.arange(len(sides)), counts)
    shares = np.concatenate([(np.arange(count) + 0.5) / count for count in counts])
    least = np.inf
    for batch in np.array_split(np.arange(len(every)), len(every) // 200 + 1):
        side, share = every[batch], shares[batch]
        # Each other side, as seen from a point whose own side runs along x.
        first = (starts - (starts[side] + share * sides[side])[:, None]) / heading[side, None]
        way = sides / heading[side, None]
        opposed = way.real < -PARALLEL * lengths
        hit = -first.real / np.where(opposed, way.real, 1)
        ray = np.abs(first.imag + hit * way.imag)
        counted = opposed & (hit >= 0) & (hit <= 1)
        counted &= (way_round(side, share, hit) > 3.3 * ray) | (perimeter < 5 * ray)
        least = min(least, ray[counted].min(initial=np.inf))
    for side in np.array_split(np.arange(len(sides)), len(sides) // 200 + 1):
        offset = starts[side, None] - starts
        foot = np.clip((offset / sides).real, 0, 1)
        distance = np.abs(offset - foot * sides)
        counted = way_round(side, 0, foot) > 10 * distance + 1e-6
        least = min(least, distance[counted].min(initial=np.inf))
    return float(least)
