"""A picture divided into regions of one colour, and the choice of those that are engraved."""

import heapq
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dicegen.outlines.artwork.cropping import (
    Colours,
    Picture,
    colour_difference,
    label_components,
    maximum_filter,
)
from dicegen.outlines.font_and_artwork_files import PLAINER, Unusable
from dicegen.solids.vectors import Booleans, Floats, Indices

MAX_PATCHES = 2000
# A line must stand out by this share of the picture's contrast. The seam between two shapes
# that abut stands out by up to a quarter.
FAINTEST_LINE = 0.3
# A patch needs a flat pixel, or one in the middle of a line, for each so many across the picture.
_PIXELS_PER_SEED = 120

# Contrasts are distances in CIELAB, where black and white are 100 apart.
_FULL_CONTRAST = 60
# A border is shading if it has under a third of the strongest one's contrast, within these bounds.
_SHADING = (4, 11)
# Paint fainter than this is a shadow or a sheen.
_FAINTEST_ALPHA = 0.2
# As shares of the picture's size.
_SPECK = 0.012
# A border is worth this much of its length if its lighter side is the one engraved.
_REVERSED = 0.6
_TO_XYZ = np.array([[0.4339, 0.3762, 0.1899], [0.2126, 0.7152, 0.0722], [0.0177, 0.1095, 0.8728]])
_TO_LAB = np.array([[0, 116, 0], [500, -500, 0], [0, 200, -200]])


class Patches(NamedTuple):
    """A picture divided into patches of one colour.

    `label` numbers the patch of each pixel, row by row, with 0 for the background. There are
    `labels` numbers in all. `pure` is each pixel's colour as it would be if it were not blended
    with the next patch.
    """

    label: NDArray[np.int32]
    pure: Colours
    labels: int


def flat_pixels(pixels: Colours, noise: int) -> Booleans:
    """Return which pixels are like all four of their neighbours."""
    across = colour_difference(pixels[:, :, 1:], pixels[:, :, :-1]) <= noise
    down = colour_difference(pixels[:, 1:], pixels[:, :-1]) <= noise
    flat = np.ones(pixels.shape[1:], dtype=bool)
    flat[:, 1:] &= across
    flat[:, :-1] &= across
    flat[1:] &= down
    flat[:-1] &= down
    return flat


def find_patches(picture: Picture, flat: Booleans) -> Patches:
    """Return the regions of one colour, grown from flat pixels and thin lines over the edges."""
    apart = colour_difference(picture.pixels, picture.background)
    contrast, width = int(apart.max()), flat.shape[1]
    label = label_components(flat)
    # An edge so soft that it counts as flat would let the background run on into the subject.
    if (leaked := (label == 1) & (apart > contrast // 2)).any():
        label = np.where(leaked, label_components(leaked) + label.max(), label)
    pixels = picture.pixels.reshape(4, -1)
    lines, middles = _thin_lines(pixels, flat, FAINTEST_LINE * contrast)
    # The gaps in small lettering are background, though they never quite reach its colour.
    gaps = ~flat & (
        (apart <= 2 * picture.noise) | (middles & (apart < 0.5 * maximum_filter(apart)))
    )
    label[gaps], lines[gaps] = 1, False
    if lines.any():
        label = np.where(
            lines & middles, label_components(lines, diagonal=True) + label.max(), label
        )
    kept = np.bincount(label.ravel()) > picture.size // _PIXELS_PER_SEED
    kept[0], kept[1] = False, True
    if kept.sum() > MAX_PATCHES:
        raise Unusable(f"it has more than {MAX_PATCHES:,} patches of colour", PLAINER)
    label = np.where(kept, np.cumsum(kept) - 1, -1).astype(np.int32)[label.ravel()]
    pure = pixels.copy()
    pure[:, gaps.ravel()] = picture.background[:, None]
    _grow_patches(label, pure, pixels, width)
    return Patches(label, pure, int(kept.sum()))


def _thin_lines(pixels: Colours, flat: Booleans, least: float) -> tuple[Booleans, Booleans]:
    """Return the pixels of lines that are too thin to have flat pixels, and of their middles."""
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


def _grow_patches(label: NDArray[np.int32], pure: Colours, pixels: Colours, width: int) -> None:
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


class Borders(NamedTuple):
    """Patches, with shading merged. The background is patch 0, and `label` has each pixel's patch.

    `length` and `contrast` are of the border between any two, in pixels and in CIELAB.
    """

    label: Indices
    area: Floats
    lightness: Floats
    length: Floats
    contrast: Floats
    faint: bool


def differing_neighbours(values: Indices | Booleans, width: int) -> tuple[Indices, Indices]:
    """Return the indices of each pair of adjacent pixels whose values differ."""
    across = np.flatnonzero(values[1:] != values[:-1])
    down = np.flatnonzero(values[width:] != values[:-width])
    return np.concatenate([across, down]), np.concatenate([across + 1, down + width])


def find_borders(picture: Picture, patches: Patches) -> Borders:
    """Return the patches with shading merged, and the borders between them."""
    label, count = patches.label.astype(np.intp), patches.labels
    one, other = differing_neighbours(label, picture.pixels.shape[2])
    area = np.bincount(label, minlength=count).astype(float)
    means = np.array([np.bincount(label, channel, count) for channel in patches.pure]) / area
    looks = _lab(means)
    faint = means[3] < 255 * _FAINTEST_ALPHA
    is_background = faint | (
        _distance(looks, _lab(picture.background[:, None])) < 0.7 * picture.noise
    )
    steps = _distance(_lab(patches.pure[:, one]), _lab(patches.pure[:, other]))
    group = np.where(is_background, 0, np.arange(count))
    if picture.backdrop:
        # What lies along most of the page's edge is its background, though not of one colour.
        beside = np.bincount((label[one] + label[other])[label[one] * label[other] == 0])
        if beside.max() > 0.7 * beside.sum() and count > 2:
            group[beside.argmax()] = 0
    group = _merge_patches(group, area, group[label[one]], group[label[other]], steps, picture)
    group = np.unique(group, return_inverse=True)[1]
    count = int(group.max()) + 1
    pairs = group[label[one]] * count + group[label[other]]
    length, total = (
        np.bincount(pairs, weights, count**2).reshape(count, count) * (1 - np.eye(count))
        for weights in (None, steps)
    )
    length, total, areas = length + length.T, total + total.T, np.bincount(group, area)
    lightness = np.bincount(group, area * looks[0]) / areas
    left_out = area[faint & (means[3] > 8)].sum() > 0.01 * picture.size**2
    return Borders(
        group[label],
        areas.astype(float),
        lightness,
        length,
        total / np.maximum(length, 1),
        left_out,
    )


def engraved_patches(borders: Borders) -> Booleans:
    """Return which patches to engrave, so that the most colour borders become visible edges.

    That is a maximum cut. It is sought by flipping one patch at a time, from several starts.
    """
    lightness = borders.lightness
    # What a border is worth if the row's patch is engraved and the column's is not.
    worth = borders.length * np.minimum(borders.contrast / _FULL_CONTRAST, 1)
    worth *= np.where(lightness[:, None] <= lightness + 5, 1, _REVERSED)
    worth[:, 0] = borders.length[:, 0] * np.interp(lightness, (50, 100), (1, _REVERSED))
    starts = [lightness < level for level in (25, 45, 65, 85, 101)]
    starts += [borders.length[0] > 0, _alternating_colouring(worth + worth.T)]
    choices = [_local_search(start, worth) for start in starts]
    return max(choices, key=lambda ink: float(worth[ink][:, ~ink].sum()))


def _alternating_colouring(weights: Floats) -> Booleans:
    """Return a two-colouring of the maximum spanning tree that starts from the background."""
    ink, done = np.zeros(len(weights), dtype=bool), np.arange(len(weights)) == 0
    best, parent = weights[0].copy(), np.zeros(len(weights), dtype=np.intp)
    while not done.all():
        patch = int(np.where(done, -1, best).argmax())
        ink[patch], done[patch] = not ink[parent[patch]], True
        parent[weights[patch] > best] = patch
        best = np.maximum(best, weights[patch])
    return ink


def _local_search(start: Booleans, worth: Floats) -> Booleans:
    """Return the choice after flipping single patches for as long as that gains."""
    ink = start.copy()
    ink[0] = False
    # What each patch gains by being engraved.
    gain = worth[:, ~ink].sum(axis=1) - worth[ink].sum(axis=0)
    while True:
        change = np.where(ink, -gain, gain)
        change[0] = 0
        patch = int(change.argmax())
        if change[patch] < 1e-6:
            return ink
        gain += (worth[patch] + worth[:, patch]) * (1 if ink[patch] else -1)
        ink[patch] = not ink[patch]


def _merge_patches(
    group: Indices, area: Floats, one: Indices, other: Indices, steps: Floats, picture: Picture
) -> Indices:
    """Return each patch's group, after merging across weak borders until no shading is left."""
    count, sizes = len(group), area.tolist()
    keys, pair = np.unique(
        np.minimum(one, other) * count + np.maximum(one, other), return_inverse=True
    )
    lengths, totals = np.bincount(pair), np.bincount(pair, steps)
    first, second = np.divmod(keys, count)
    inner = (first > 0) & (first != second) & (lengths > 0.1 * picture.size)
    shading = np.clip((totals / lengths)[inner].max(initial=0) / 3, *_SHADING)
    shading = max(shading, picture.noise)
    speck = max((_SPECK * picture.size) ** 2, 3)
    # Each border as its length and the sum of its contrast, under both of its patches.
    beside: list[dict[int, tuple[float, float]]] = [{} for _ in range(count)]
    waiting = []
    for a, b, length, total in np.column_stack([first, second, lengths, totals]).tolist():
        if (a := int(a)) != (b := int(b)):
            beside[a][b] = beside[b][a] = (length, total)
            waiting.append((total / length, a, b))
    heapq.heapify(waiting)
    group = group.copy()
    while waiting:
        contrast, a, b = heapq.heappop(waiting)
        if b not in beside[a] or beside[a][b][1] / beside[a][b][0] != contrast:
            continue
        # A spot within another patch, such as a crater on the moon, is a feature and no shading.
        is_spot = min(len(beside[a]), len(beside[b])) == 1
        is_shading = contrast < (picture.noise if is_spot else shading)
        if not (sizes[b] < speck or (a and (sizes[a] < speck or is_shading))):
            continue
        group[group == b] = a
        sizes[a] += sizes[b]
        for c, (length, total) in beside[b].items():
            del beside[c][b]
            if c != a:
                known = beside[a].get(c, (0, 0))
                length, total = length + known[0], total + known[1]
                beside[a][c] = beside[c][a] = (length, total)
                heapq.heappush(waiting, (total / length, min(a, c), max(a, c)))
        beside[b] = {}
    return group


def _lab(colours: Colours | Floats) -> Floats:
    """Return CIELAB as seen on white, and a fourth value for opacity."""
    seen = np.clip(colours[:3] + (255 - colours[3]), 0, 255) / 255
    xyz = np.einsum("ij,jk->ik", _TO_XYZ, ((seen + 0.055) / 1.055) ** 2.4)
    bent = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116)
    lab = np.einsum("ij,jk->ik", _TO_LAB, bent) - [[16], [0], [0]]
    return np.vstack([lab, colours[3] * (_FULL_CONTRAST / 255)])


def _distance(first: Floats, second: Floats) -> Floats:
    """Return the distance between colours, with lightness counting most, as it does to the eye."""
    return np.sqrt(np.square((first - second) * [[1], [0.6], [0.6], [1]]).sum(axis=0))
