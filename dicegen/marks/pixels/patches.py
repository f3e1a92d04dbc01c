"""A picture divided into patches, each of one colour or of one smooth gradient."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dicegen.marks.files import PLAINER, Unusable
from dicegen.marks.pixels.picture import Colours, Picture, difference, nearby_most
from dicegen.shapes.arrays import Flags

MAX_PATCHES = 2000
# A line must stand out by this share of the picture's contrast. The seam between two shapes
# that abut stands out by up to a quarter.
FAINTEST_LINE = 0.3
# A patch needs a flat pixel, or one in the middle of a line, for each so many across the picture.
_PIXELS_PER_SEED = 120


class Patches(NamedTuple):
    """Pixels in one row after another. The ground's `label` is 0, and there are `labels` in all.

    `pure` is each pixel's colour as it would be if it were not blended with the next patch.
    """

    label: NDArray[np.int32]
    pure: Colours
    labels: int


def flat_pixels(pixels: Colours, noise: int) -> Flags:
    """Those that are like all four of their neighbours."""
    across = difference(pixels[:, :, 1:], pixels[:, :, :-1]) <= noise
    down = difference(pixels[:, 1:], pixels[:, :-1]) <= noise
    flat = np.ones(pixels.shape[1:], dtype=bool)
    flat[:, 1:] &= across
    flat[:, :-1] &= across
    flat[1:] &= down
    flat[:-1] &= down
    return flat


def patches_of(picture: Picture, flat: Flags) -> Patches:
    """Patches start from flat pixels and thin lines, and spread over the blended edges."""
    apart = difference(picture.pixels, picture.ground)
    contrast, width = int(apart.max()), flat.shape[1]
    label = components(flat)
    # An edge so soft that it counts as flat would let the ground run on into the subject.
    if (leaked := (label == 1) & (apart > contrast // 2)).any():
        label = np.where(leaked, components(leaked) + label.max(), label)
    pixels = picture.pixels.reshape(4, -1)
    lines, middles = _thin_lines(pixels, flat, FAINTEST_LINE * contrast)
    # The gaps in small lettering are ground, though they never quite reach its colour.
    gaps = ~flat & ((apart <= 2 * picture.noise) | (middles & (apart < 0.5 * nearby_most(apart))))
    label[gaps], lines[gaps] = 1, False
    if lines.any():
        label = np.where(lines & middles, components(lines, diagonal=True) + label.max(), label)
    kept = np.bincount(label.ravel()) > picture.size // _PIXELS_PER_SEED
    kept[0], kept[1] = False, True
    if kept.sum() > MAX_PATCHES:
        raise Unusable(f"it has more than {MAX_PATCHES:,} patches of colour", PLAINER)
    label = np.where(kept, np.cumsum(kept) - 1, -1).astype(np.int32)[label.ravel()]
    pure = pixels.copy()
    pure[:, gaps.ravel()] = picture.ground[:, None]
    _spread(label, pure, pixels, width)
    return Patches(label, pure, int(kept.sum()))


def components(flags: Flags, diagonal: bool = False) -> NDArray[np.int32]:
    """Connected pixels numbered from 1, in reading order.

    scipy.ndimage does this too, but takes longer to import than a die takes to make.
    """
    height, width = flags.shape
    wide = np.zeros((height, width + 2), dtype=bool)
    wide[:, 1:-1] = flags
    changes = np.flatnonzero(wide.ravel()[1:] != wide.ravel()[:-1]) + 1
    starts, ends = changes[::2], changes[1::2]
    # Each run of pixels is joined to those that it touches in the next row.
    first = np.searchsorted(ends, starts + width + 2 - diagonal, side="right")
    counts = np.searchsorted(starts, ends + width + 2 + diagonal) - first
    upper = np.repeat(np.arange(len(starts)), counts)
    lower = np.arange(len(upper)) + np.repeat(first - np.cumsum(counts) + counts, counts)
    root = np.arange(len(starts))
    while (root[upper] != root[lower]).any():
        one, other = root[upper], root[lower]
        np.minimum.at(root, np.maximum(one, other), np.minimum(one, other))
        while (root[root] != root).any():
            root = root[root]
    label = np.zeros(flags.shape, dtype=np.int32)
    label[flags] = np.repeat(np.cumsum(root == np.arange(len(root)))[root], ends - starts)
    return label


def _thin_lines(pixels: Colours, flat: Flags, least: float) -> tuple[Flags, Flags]:
    """Lines too thin to have flat pixels, and their middles. They are no blend of their sides."""
    edges, width = np.flatnonzero(~flat), flat.shape[1]
    here, height = pixels.take(edges, axis=1), np.zeros(pixels.shape[1], dtype=np.int16)
    for step in (2, 2 * width):
        before, after = (pixels.take(edges + way, axis=1) for way in (-step, step))
        beyond = np.maximum(here - np.maximum(before, after), np.minimum(before, after) - here)
        height[edges] = np.maximum(height[edges], beyond.max(axis=0))
    edges = edges[height[edges] > least]
    highest = np.max([height[edges + step] for step in (-1, 1, -width, width)], axis=0)
    middles = np.zeros(len(height), dtype=bool)
    middles[edges[height[edges] >= 0.8 * highest]] = True
    return (height > least).reshape(flat.shape), middles.reshape(flat.shape)


def _spread(label: NDArray[np.int32], pure: Colours, pixels: Colours, width: int) -> None:
    """Give each pixel that has no patch the nearby one that is most like it."""
    waiting = np.flatnonzero(label < 0)
    miss = np.full(len(label), np.inf, dtype=np.float32)
    open_, active = label < 0, waiting
    steps = np.array([1, -1, width, -width])
    rounds = 0
    while len(active):
        changed, here = np.zeros(len(label), dtype=bool), pixels.take(active, axis=1)
        for step in steps:
            offered = pure.take(active + step, axis=1)
            # Each round costs a little, or a third colour would creep along a blended edge.
            misses = np.square(here - offered, dtype=np.float32).sum(axis=0) + 20 * rounds**2
            better = (misses < miss[active]) & (label[active + step] >= 0)
            taken = active[better]
            label[taken], pure[:, taken] = label[taken + step], offered[:, better]
            miss[taken] = misses[better]
            changed[taken[:, None] + steps] = True
        active, rounds = np.flatnonzero(changed & open_), rounds + 1
