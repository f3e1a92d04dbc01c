"""Which patches are engraved, chosen so that the borders between colours can be seen."""

import heapq
from typing import NamedTuple

import numpy as np

from dicegen.marks.pixels.patches import Patches
from dicegen.marks.pixels.picture import Colours, Picture
from dicegen.shapes.arrays import Flags, Floats, Indices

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


class Borders(NamedTuple):
    """Patches, with shading merged. The ground is patch 0, and `label` has each pixel's patch.

    `length` and `contrast` are of the border between any two, in pixels and in CIELAB.
    """

    label: Indices
    area: Floats
    lightness: Floats
    length: Floats
    contrast: Floats
    faint: bool


def neighbours(values: Indices | Flags, width: int) -> tuple[Indices, Indices]:
    """Each pair of pixels that are side by side, and differ."""
    across = np.flatnonzero(values[1:] != values[:-1])
    down = np.flatnonzero(values[width:] != values[:-width])
    return np.concatenate([across, down]), np.concatenate([across + 1, down + width])


def borders_of(picture: Picture, patches: Patches) -> Borders:
    label, count = patches.label.astype(np.intp), patches.labels
    one, other = neighbours(label, picture.pixels.shape[2])
    area = np.bincount(label, minlength=count).astype(float)
    means = np.array([np.bincount(label, channel, count) for channel in patches.pure]) / area
    looks = _lab(means)
    faint = means[3] < 255 * _FAINTEST_ALPHA
    is_ground = faint | (_distance(looks, _lab(picture.ground[:, None])) < 0.7 * picture.noise)
    steps = _distance(_lab(patches.pure[:, one]), _lab(patches.pure[:, other]))
    group = np.where(is_ground, 0, np.arange(count))
    if picture.backdrop:
        # What lies along most of the page's edge is its ground, though not of one colour.
        beside = np.bincount((label[one] + label[other])[label[one] * label[other] == 0])
        if beside.max() > 0.7 * beside.sum() and count > 2:
            group[beside.argmax()] = 0
    group = _merged(group, area, group[label[one]], group[label[other]], steps, picture)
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


def engraved_patches(borders: Borders) -> Flags:
    """The choice that puts the most border between an engraved patch and one that is not.

    That is a maximum cut. It is sought by flipping one patch at a time, from several starts.
    """
    lightness = borders.lightness
    # What a border is worth if the row's patch is engraved and the column's is not.
    worth = borders.length * np.minimum(borders.contrast / _FULL_CONTRAST, 1)
    worth *= np.where(lightness[:, None] <= lightness + 5, 1, _REVERSED)
    worth[:, 0] = borders.length[:, 0] * np.interp(lightness, (50, 100), (1, _REVERSED))
    starts = [lightness < level for level in (25, 45, 65, 85, 101)]
    starts += [borders.length[0] > 0, _alternating(worth + worth.T)]
    choices = [_improved(start, worth) for start in starts]
    return max(choices, key=lambda ink: float(worth[ink][:, ~ink].sum()))


def _alternating(weights: Floats) -> Flags:
    """Outward from the ground, each patch unlike the one with which it shares the most."""
    ink, done = np.zeros(len(weights), dtype=bool), np.arange(len(weights)) == 0
    best, parent = weights[0].copy(), np.zeros(len(weights), dtype=np.intp)
    while not done.all():
        patch = int(np.where(done, -1, best).argmax())
        ink[patch], done[patch] = not ink[parent[patch]], True
        parent[weights[patch] > best] = patch
        best = np.maximum(best, weights[patch])
    return ink


def _improved(start: Flags, worth: Floats) -> Flags:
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


def _merged(
    group: Indices, area: Floats, one: Indices, other: Indices, steps: Floats, picture: Picture
) -> Indices:
    """Join patches across the weakest border, until no shading or speck is left."""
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
    """CIELAB as seen on white, and a fourth value for opacity."""
    seen = np.clip(colours[:3] + (255 - colours[3]), 0, 255) / 255
    xyz = np.einsum("ij,jk->ik", _TO_XYZ, ((seen + 0.055) / 1.055) ** 2.4)
    bent = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116)
    lab = np.einsum("ij,jk->ik", _TO_LAB, bent) - [[16], [0], [0]]
    return np.vstack([lab, colours[3] * (_FULL_CONTRAST / 255)])


def _distance(first: Floats, second: Floats) -> Floats:
    """Hue and saturation count for less than lightness, as they do in telling shapes apart."""
    return np.sqrt(np.square((first - second) * [[1], [0.6], [0.6], [1]]).sum(axis=0))
