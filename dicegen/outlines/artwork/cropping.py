"""Finding the background of a picture, and cropping the picture to its subject."""

from functools import reduce
from typing import NamedTuple, Protocol, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from dicegen.outlines.font_and_artwork_files import PLAINER, Unusable
from dicegen.solids.vectors import Booleans

# Edges are found to about a fifth of a pixel: 0.004 mm on a mark 10 mm across.
SIZE = 560
MARGIN = 4
# A subject that fills less of the picture than this is drawn again, larger.
_LEAST_FILL = 0.7
# The usual difference between one pixel and the next, out of 255.
_MOST_GRAIN = 40
# As shares of the page's size: the widest line along its edge that is no part of the artwork, and
# the widest frame that is not itself the page.
_EDGE_LINE, _WIDEST_FRAME = 0.01, 0.1
# As shares of the subject's size: the gap beyond which a part is far from the rest, and the width
# of a speck, which would be about 0.25 mm on a die.
_FAR, _SPECK = 0.12, 0.03
_CLEAR = np.zeros(4, dtype=np.int16)
_INWARD = np.array([[1], [-1]])

# Left, top, right and bottom.
Box: TypeAlias = tuple[float, float, float, float]
# Red, green, blue and alpha along the first axis, from 0 to 255, and multiplied by alpha.
Colours: TypeAlias = NDArray[np.int16]
Number = TypeVar("Number", np.int16, np.float32)


class Source(Protocol):
    """A bitmap or an SVG. `lossy` says that it may have been compressed with loss."""

    lossy: bool
    notes: list[str]

    @property
    def size(self) -> tuple[float, float]:
        """The width and the height, in pixels."""

    def draw(self, box: Box) -> NDArray[np.uint8]:
        """Return the pixels inside a box."""


class Picture(NamedTuple):
    """A subject with a margin of the `background` colour, which may be transparent.

    Colours nearer than `noise` cannot be told apart. A `backdrop` is an opaque page that is not
    of one colour, and so is still in the picture. `notes` tell the user about the cropping.
    """

    pixels: Colours
    background: Colours
    noise: int
    backdrop: bool
    notes: list[str]

    @property
    def size(self) -> int:
        """The longer side in pixels, without the margin."""
        return max(self.pixels.shape[1:]) - 2 * MARGIN


def colour_difference(first: Colours, second: Colours) -> Colours:
    """Return the greatest difference in any channel. `second` may be one colour."""
    second = second.reshape(second.shape + (1,) * (first.ndim - second.ndim))
    return np.abs(first - second).max(axis=0)


def crop_to_subject(source: Source) -> Picture:
    """Return the subject on its background, drawn again larger if it fills little of the page."""
    box = np.array([(0.0, 0.0), source.size])
    pixels, noise, grain = _draw_box(source, box), 12 if source.lossy else 5, 0
    background, paper, backdrop = _CLEAR, 255, False
    notes = []
    if (page := _opaque_page(pixels)) is not None:
        box, pixels = _box_in_source(box, pixels, page), _crop(pixels, page)
        grain = int(np.median(colour_difference(pixels[:, ::8, 1:], pixels[:, ::8, :-1]).ravel()))
        if grain > _MOST_GRAIN:
            raise Unusable("it is too grainy to trace", PLAINER)
        noise += 2 * grain
        inside, is_stray = _inside_edge_lines(pixels, 2 * noise)
        border = _border(_crop(pixels, inside))
        if is_stray:
            box, pixels = _box_in_source(box, pixels, inside), _crop(pixels, inside)
            notes.append("the thin line along its edge was left out")
        paper = _paper_white(border, noise)
        pixels = _whiten(pixels, paper)
        found = _background_colour(_whiten(border, paper), 2 * noise)
        background, backdrop = (_CLEAR, True) if found is None else (found, False)
    for last in (False, False, True):
        subject, remarks = _subject_extent(pixels, background, noise)
        notes += remarks
        if last or np.ptp(subject, axis=0).max() > _LEAST_FILL * SIZE:
            break
        box = _box_in_source(box, pixels, subject)
        pixels = _whiten(_draw_box(source, box), paper)
    pixels = _crop(pixels, subject)
    if grain > 1:
        pixels = blur(pixels)
    if (strongest := int(pixels[3].max())) < 255:
        pixels = (pixels * (255 / max(strongest, 1))).astype(np.int16)
    pixels = np.array([np.pad(pixels[i], MARGIN, constant_values=background[i]) for i in range(4)])
    if not background[3]:
        _widen_hairlines(pixels)
    return Picture(pixels, background, noise, backdrop, list(dict.fromkeys(notes)))


def _inside_edge_lines(pixels: Colours, noise: int) -> tuple[NDArray[np.intp], bool]:
    """Return the box inside any lines along the page's edge, and whether to leave those out.

    A thin line, as on a screenshot, is left out. A wider one round a white page is a frame.
    """
    whole, size = np.array([(0, 0), pixels.shape[:0:-1]]), max(pixels.shape[1:])
    has_white_edge = np.median(_border(pixels), axis=1).min() > 250 - noise
    for share in (_WIDEST_FRAME, 3 * _EDGE_LINE, _EDGE_LINE):
        if 2 * (inset := int(share * size) + 4) >= min(pixels.shape[1:]):
            continue
        ring = _border(_crop(pixels, whole + inset * _INWARD))
        page = np.median(ring, axis=1).astype(np.int16)
        differs = colour_difference(pixels, page) > noise
        lines = [differs.mean(axis=axis) > 0.9 for axis in (0, 1)]
        widths = np.array([[line[::way].argmin() for line in lines] for way in (1, -1)])
        if not 0 < widths.max() < inset or (widths.all() and has_white_edge):
            continue
        # The pixels next to a line are blended with it.
        inside = whole + (widths + 2 * (widths > 0)) * _INWARD
        within, is_white = _crop(pixels, inside), page.min() > 250 - noise
        ink = colour_difference(within, page) > noise
        if not ink.any() or (ink.mean() > 0.5 and not is_white):
            continue
        clear = (colour_difference(_border(within), page) <= noise).mean()
        # If the subject touches a side, it is cropped closely, and a bar may be part of it.
        least_clear = 0.45 if widths.all() else 0.999
        if widths.max() <= max(_EDGE_LINE * size, 3) and clear > least_clear:
            return inside, True
        if widths.all() and clear > 0.9 and is_white:
            return inside, False
    return whole, False


def _without_far_specks(ink: Booleans) -> tuple[Booleans, list[str]]:
    """Return the ink without any specks that lie far from the rest, and a note on far parts."""
    # A box round most of the ink grows for as long as more ink is near it.
    shares = (ink.sum(axis=axis).cumsum() / ink.sum() for axis in (1, 0))
    low, high = np.array([share.searchsorted([0.03, 0.97]) for share in shares]).T
    near, count = np.zeros_like(ink), -1
    while np.count_nonzero(near) > count:
        count, reach = int(np.count_nonzero(near)), int(_FAR * (high - low).max()) + 2
        window = tuple(map(slice, np.maximum(low - reach, 0), high + reach + 1))
        near[window] = ink[window]
        low, high = np.array([np.flatnonzero(near.any(axis=axis))[[0, -1]] for axis in (1, 0)]).T
    size, far = (high - low).max(), np.argwhere(ink & ~near)
    if not len(far):
        return ink, []
    pieces = label_components(ink, diagonal=True)[tuple(far.T)]
    widths = (np.ptp(far[pieces == piece], axis=0).max() for piece in np.unique(pieces))
    # Many dots are a design, however small each of them is.
    if len(far) <= (2 * _SPECK * size) ** 2 and max(widths) <= _SPECK * size + 1:
        return near, [
            "specks that lie far from the rest, and are too small to print, were left out"
        ]
    note = "a small part far from the rest makes all of it smaller. Erase that part if it is stray"
    return ink, [note] if np.ptp([*far, low, high], axis=0).max() > 1.25 * size else []


def _subject_extent(
    pixels: Colours, background: Colours, noise: int
) -> tuple[NDArray[np.intp], list[str]]:
    """Return the bounding box of the subject, with a small margin, and notes."""
    ink = colour_difference(pixels, background) > (2 * noise if background[3] else 0)
    ink, notes = _without_far_specks(ink) if ink.any() else (ink, [])
    if (extent := _bounding_box(ink)) is not None:
        return np.clip(extent - 2 * _INWARD, 0, pixels.shape[:0:-1]), notes
    if background[3]:
        raise Unusable("its whole page is of one colour", "Give a picture with a subject on it")
    raise Unusable("it draws nothing on its page", "Give its shapes a fill or a stroke")


def _widen_hairlines(pixels: Colours) -> None:
    """Make lines thinner than a pixel, as drawn for a laser cutter, black and two pixels wide."""
    alpha = pixels[3]
    broad = maximum_filter(1 - maximum_filter((alpha <= 2).astype(np.int16)))
    if np.count_nonzero(thin := alpha * ((alpha > 2) & (broad == 0))) < 0.25 * max(alpha.shape):
        return
    soft = blur(4 * thin)
    peak = maximum_filter(soft)
    widened = np.where(peak < 4 * 190, np.minimum(300.0 * soft / np.maximum(peak, 8), 255), 0)
    # The outermost pixels stay clear, so that every outline closes.
    widened = np.pad(widened[2:-2, 2:-2].astype(np.int16), 2)
    pixels[:3, (widened > 0) & (broad == 0)] = 0
    np.maximum(alpha, widened, out=alpha)


def blur(values: NDArray[np.int16]) -> NDArray[np.int16]:
    """Return each pixel mixed with its neighbours, by weights of 1, 2 and 1 each way."""
    wide = np.pad(values, [(0, 0)] * (values.ndim - 2) + [(1, 1)] * 2, mode="edge")
    wide = wide[..., :-2] + 2 * wide[..., 1:-1] + wide[..., 2:]
    return (wide[..., :-2, :] + 2 * wide[..., 1:-1, :] + wide[..., 2:, :] + 8) // 16


def maximum_filter(values: NDArray[Number]) -> NDArray[Number]:
    """Return the greatest value within two pixels of each pixel."""
    (height, width), most = values.shape, np.pad(values, 2)
    most = reduce(np.maximum, (most[i : i + height] for i in range(5)))
    return reduce(np.maximum, (most[:, i : i + width] for i in range(5)))


def label_components(flags: Booleans, diagonal: bool = False) -> NDArray[np.int32]:
    """Return the connected components numbered from 1, in reading order.

    scipy.ndimage does this too, but does not run in a browser.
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


def _draw_box(source: Source, box: NDArray[np.float64]) -> Colours:
    left, top, right, bottom = box.ravel().tolist()
    return source.draw((left, top, right, bottom)).transpose(2, 0, 1).astype(np.int16, order="C")


def _bounding_box(flags: Booleans) -> NDArray[np.intp] | None:
    """Return the top left and bottom right corners of the pixels that are set, if any are."""
    columns, rows = np.flatnonzero(flags.any(axis=0)), np.flatnonzero(flags.any(axis=1))
    if not len(rows):
        return None
    return np.array([(columns[0], rows[0]), (columns[-1] + 1, rows[-1] + 1)])


def _crop(pixels: Colours, extent: NDArray[np.intp]) -> Colours:
    (left, top), (right, bottom) = extent
    return pixels[:, top:bottom, left:right]


def _box_in_source(
    box: NDArray[np.float64], pixels: Colours, extent: NDArray[np.intp]
) -> NDArray[np.float64]:
    """Return where some pixels of a drawn box lie in the source."""
    return box[0] + extent * np.ptp(box, axis=0).max() / max(pixels.shape[1:])


def _opaque_page(pixels: Colours) -> NDArray[np.intp] | None:
    """Return the bounding box of the page, if it is painted all over and has something on it."""
    page = _bounding_box(pixels[3] == 255)
    size = max(pixels.shape[1:])
    if (
        page is None
        or page[0].max() > 0.02 * size
        or (page[1] < 0.98 * np.array(pixels.shape[:0:-1]) - 1).any()
    ):
        return None
    inside = _crop(pixels, page)
    if min(inside.shape[1:]) < 2:
        return None
    # Shapes that abut leave a seam that is a little see-through.
    if inside[3].min() < 160 or (pixels[3] > 0).sum() > inside[3].size + 4 * size:
        return None
    return page


def _border(pixels: Colours) -> Colours:
    """Return the outermost pixels, in order round the page."""
    return np.hstack([pixels[:, 0], pixels[:, :, -1], pixels[:, -1, ::-1], pixels[:, ::-1, 0]])


def _paper_white(border: Colours, noise: int) -> int:
    """Return the grey that counts as white, on a scan or on chequers that mean transparency."""
    darkest, lightest = np.percentile(border[:3].min(axis=0), [2, 98])
    is_grey = np.ptp(border[:3], axis=0).max() < 3 * noise
    return int(darkest) if is_grey and 170 < darkest < lightest - 2 * noise else 255


def _whiten(pixels: Colours, paper: int) -> Colours:
    return pixels if paper == 255 else np.minimum(pixels * (255 / paper), 255).astype(np.int16)


def _background_colour(border: Colours, noise: int) -> Colours | None:
    """Return the colour of most of the border, if it has one.

    White needs a smaller share, as a logo may be cropped closely.
    """
    white = border.min(axis=0) > 250 - noise
    is_smooth = colour_difference(border, np.roll(border, 1, axis=1)).max() <= noise
    on_white = white.mean() > 0.25 and not is_smooth
    colour = np.median(border[:, white] if on_white else border, axis=1).astype(np.int16)
    least = 0.25 if on_white else 0.95 if is_smooth else 0.7
    return colour if (colour_difference(border, colour) <= noise).mean() > least else None
