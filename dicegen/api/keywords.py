"""The options as typed keywords, for editors. Written by scripts/keywords.py."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypedDict


class Options(TypedDict, total=False):
    """Every option of a `Design`. Each also takes the text of its flag, or None."""

    set: str | Sequence[str] | Mapping[str, Any] | None
    """Options for single dice, such as "d20.size=30" or {"d20": {"size": 30}}."""
    faces: int | Sequence[Any] | Iterable[Any] | str | None
    """One die's faces, such as 1,2,2,3 or 0..9 or 5:4,blank; repeat for more dice."""
    family: Sequence[Any] | str | None
    """One die's numbers for X = 1, 2, ...: like 5X-5, 2^(X-1) or 1/X."""
    numbers: int | str | None
    """How many numbers a family has (default: 6)."""
    times: int | str | None
    """Put each face of `faces` or `family` on its die K times."""
    rule: str | None
    """How the set, or the solver's answer, is read: sum, highest, lowest, most-dots, each, symbols
    or expression."""
    explode_depth: int | str | None
    """How often a die such as d6! rolls again (default: 2)."""
    pool: int | Iterable[Any] | Mapping[str, Any] | str | None
    """How many of each die, such as 3,2 or attack=3,defence=2."""
    cancel: Iterable[Any] | str | None
    """When symbols are counted, each B cancels an A."""
    symbol: Iterable[Any] | Mapping[str, Any] | str | None
    """A symbol's artwork: icon:sword, a file, or text; odds and cards keep its name."""
    counts_as: Iterable[Any] | Mapping[str, Any] | str | None
    """When symbols are counted, each A is also a B, before any cancelling."""
    void: Iterable[Any] | str | None
    """A roll that shows this symbol scores nothing else."""
    read_as: str | None
    """A table's layout: a die in each column or in each row, results with their weights, or the
    ranges of one die with their results. One of: columns, rows, weights, roll-table."""
    sheet: str | None
    """The sheet of an .xlsx or .ods workbook."""
    allow_files_in: Sequence[Any] | Path | str | None
    """Let a design file name fonts and artwork in this folder too."""
    encoding: str | None
    """Of a design file, such as cp1251 (default: detected)."""
    pips: bool | str | None
    """Turn every numeral into pips."""
    name: str | None
    """The set's name, for its folder, files and cards."""
    without: object | str | None
    """Results to remove, such as 7 or 2,12 or 2-4."""
    weights: Mapping[str, Any] | str | None
    """The odds to roll, such as miss=5,hit=3,crit=1 or 1..12=1."""
    dice: int | str | None
    """Use exactly N dice."""
    max_dice: int | str | None
    """Use at most N dice (default: as the source; 2 for weights)."""
    sides: int | Iterable[Any] | str | None
    """Use exactly these dice, such as 6,6."""
    allow_reroll: bool | str | None
    """Allow faces that mean "roll again"."""
    nearest: bool | str | None
    """Let the odds differ, as little as the dice allow."""
    drop_rare: bool | str | None
    """With `nearest`, let rare results be impossible."""
    simplest: bool | str | None
    """The simplest exact dice: one die, if one will do."""
    time_limit: float | str | None
    """For the search (default: 10)."""
    shape: str | None
    """A solid from 'dicegen list shapes' (default: by the number of faces)."""
    size: float | Sequence[Any] | str | None
    """Twice the distance from the centre to a face; a tetrahedron's height, a coin's diameter,
    13x20x23 for a cuboid, or 120% of the usual size (default: by shape)."""
    cut: float | str | None
    """How much of the way to the centre a flattened-octahedron is cut (default: 0.408)."""
    length: float | str | None
    """The length without caps, over the size, of a prism, barrel, shard, trapezohedron, bipyramid
    or flat-prism; a coin's thickness (default: by shape)."""
    cap: float | str | None
    """The height of a pointed cap, over the size, on a prism, barrel or shard (default: too high to
    rest on)."""
    taper: float | str | None
    """How much of their width a shard's faces lose; at 1 they meet in a point (default: by the
    number of faces)."""
    edge: str | None
    """Edge style (default: round). One of: round, chamfer, sharp."""
    radius: float | str | None
    """How much edges are rounded or chamfered."""
    layout: str | None
    """Which result goes on which face (default: standard). One of: standard, balanced, spindown,
    as-given."""
    balance: bool | str | None
    """Vary the marks' depths to put the centre of mass at the centre (default: only where the marks
    would make the die unfair)."""
    depth: float | str | None
    """Engraving depth (default: 0.8)."""
    font: Sequence[Any] | Path | str | None
    """A TTF, OTF or WOFF2 file, or an installed font's name. Repeat it to add fonts for the
    characters that the first lacks (default: Barlow Bold)."""
    font_weight: float | str | None
    """A variable font's weight: 400 is regular, 700 bold (default: 600)."""
    letter_spacing: float | str | None
    """More space between letters, in numeral heights (default: 0)."""
    numerals: str | None
    """How numbers are written (default: arabic). One of: arabic, roman, chinese, eastern-arabic,
    devanagari, braille."""
    mark_scale: float | str | None
    """Make all the marks smaller or larger (default: 1)."""
    mark_offset: float | Sequence[Any] | str | None
    """Move all the marks on their faces, in mm (default: 0,0)."""
    mark_rotation: float | str | None
    """Turn all the marks counter-clockwise from upright (default: whichever way is larger)."""
    frame: str | None
    """A border on each face (default: none). One of: line, double, none."""
    relief: bool | str | None
    """Sink a panel in each face, and leave the marks standing in it."""
    six_nine: str | None
    """What marks a label that could be read upside down (default: bar). One of: bar, dot, none."""
    pip_floor: str | None
    """The floor of each pip (default: flat). One of: flat, spherical."""
    d4_artwork: str | None
    """Artwork on a tetrahedron: in three corners, or once in the centre of a face (default:
    corners). One of: corners, centre."""
    draft: float | str | None
    """Slope the engraving's walls, to leave a mould (default: 0)."""
    profile: Mapping[str, Any] | str | None
    """The process whose limits the marks must meet (default: general)."""
    thicken: bool | str | None
    """Thicken strokes that are too fine for the profile (default: yes, without `font_weight`)."""
    colour: str | None
    """The body's colour in pictures and previews: a CSS name, or like #1f5fa8."""
    mark_colour: str | None
    """The marks' colour."""
    fit: str | None
    """Keep the die's size and report detail that is finer than the profile, or grow the die until
    there is none (default: keep; strict with `order` and for sls and metal). One of: keep,
    strict."""
    grow_together: bool | str | None
    """When one die must grow to hold its marks, grow the others in proportion."""
    logo: Path | str | None
    """An SVG, PNG or JPEG file, or icon:NAME, in place of each die's highest face."""
    logo_on: int | str | None
    """Put the logo in place of this label instead."""
    symbol_colours: Sequence[Any] | str | None
    """Colours of some icons or labels, such as sword=red,6=gold."""
    pattern: Path | str | None
    """A shallow pattern round the marks: a name from 'dicegen list patterns', an SVG, PNG or JPEG
    file or icon:NAME to repeat, or none."""
    pattern_scale: float | str | None
    """Make the pattern finer or coarser (default: 1)."""
    pattern_depth: float | str | None
    """The depth of the pattern and the face art, less than the marks' (default: by profile)."""
    face_art: Path | str | None
    """An SVG, PNG or JPEG file, or icon:NAME, that covers each face round the marks."""
    tactile: bool | str | None
    """Raised, domed pips or Braille, to be read by touch."""
    inlay: bool | str | None
    """Fill the marks with a second part, for printing in two colours."""
    slicer: str | None
    """Write a two-colour 3MF for this slicer alone, not for all; bambu is also for OrcaSlicer. One
    of: prusa, bambu, cura."""
    bed: float | Sequence[Any] | str | None
    """The printer's bed in mm, for the 3MF plate and the box (default: 180x180)."""
    copies: int | str | None
    """How many of each die go on the plate or the order (default: 1)."""
    halves: bool | str | None
    """Also cut each die in two parts that print flat and are glued."""
    square_walls: bool | str | None
    """With fdm or `halves`, do not level the marks on faces that look down."""
    fins: bool | str | None
    """Stand each die on a corner, on break-away supports for resin."""
    bumpers: bool | str | None
    """Add ridges along the edges, to be sanded off."""
    blanks: bool | str | None
    """Also make a smaller, unmarked die to cast the real one around."""
    blank_inset: float | str | None
    """How much smaller a blank is on every side (default: the deepest mark plus 0.2)."""
    platform: bool | str | None
    """Also make a stand for each die and blank, for making a mould."""
    platform_face: int | str | None
    """The face on the stand: a label, highest or lowest (the default)."""
    shrinkage: float | str | None
    """Enlarge the files for a material that shrinks so much (default: 0)."""
    order: bool | str | None
    """Also write a zip for a print service."""
    box: bool | str | None
    """Also make a box in two halves, with a fitted hollow for each die."""
    magnets: float | Sequence[Any] | str | None
    """Add pockets to the box for round magnets of this diameter and thickness in mm, like 6x3."""
    lid: str | None
    """What the box's lid shows (default: the logo if there is one, or else the set's name). One of:
    name, logo, both, plain."""
    loaded: int | str | None
    """Bias the die toward this result."""
    strength: float | str | None
    """Of a loaded die's cavity, from 0 to 1, which is all that fits (default: 1)."""
    insert: str | None
    """Also load it with a ball or a nut, or one of a size: ball:6, nut:M5."""
    roller: bool | str | None
    """Make the set as rings on one axle."""
    spinner: bool | str | None
    """Make up to three dice as a spinning top, with a wheel for each."""
