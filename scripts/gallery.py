"""Draw the manual's galleries of every shape and every kind of mark.

python scripts/gallery.py [FOLDER]
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image, ImageDraw

import dicegen
from dicegen.core.colours import die_colours
from dicegen.pictures.render import camera, render
from dicegen.pictures.sheet import FAINT_INK, INK, PAPER, type_face
from dicegen.plan.die import lying
from dicegen.shapes.arrays import turn
from dicegen.shapes.catalogue import SHAPES

COLUMNS, PITCH, PICTURE, CAPTION = 6, 250, 214, 62
ARTWORK = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24">
<g fill="none" stroke="black" stroke-width="2" stroke-linecap="round">
<circle cx="12" cy="4.5" r="2.5"/><path d="M12 7v15M8 11h8M4 14a8 8 0 0 0 16 0"/></g></svg>"""


def shapes():
    """Each is a title, a line under it, the faces, the options, and the face to show on top."""
    for name, shape in SHAPES.items():
        for labels in shape.examples:
            yield name, f"d{labels}", f"1..{labels}", {"shape": name}, labels - 1


def marks(artwork):
    for title, faces, top in (
        ("signs and decimals", "-1,-0.5,0,0.5,1,1.5", 1),
        ("fractions", "1/6,1/3,1/2,2/3,5/6,1", 4),
        ("four digits", "0000..9000..1000", 7),
        ("words", "HIT,MISS,GO HOME", 2),
        ("rank dots", "6:5,8:5,4:3,10:3,2:1,12:1", 1),
    ):
        yield title, faces, faces, {}, top
    yield "symbols", "suits, star and skull", "♠,♥,♦,♣,★,☠", {}, 0
    pips = [f"pips:{count}" for count in range(1, 7)]
    kites, centre = {"shape": "deltoidal-icositetrahedron"}, {"d4_artwork": "centre"}
    yield "spherical pips", "--pip-floor spherical", ",".join(pips), {"pip_floor": "spherical"}, 4
    yield "pips on any face", "d3 --pips", ",".join(pips[:3]), kites, 2
    yield "a dot for 6 and 9", "--six-nine dot", "0..9", {"six_nine": "dot"}, 9
    yield "roll again", "reroll, --edge sharp", "1..7,reroll", {"edge": "sharp"}, 7
    yield "artwork", "--edge chamfer", f"1..5,svg:{artwork}", {"edge": "chamfer"}, 5
    four = f"1..3,svg:{artwork}"
    yield "artwork on a d4", "--d4-artwork centre", four, {"shape": "tetrahedron", **centre}, 3


def view_of(plan, top):
    """From the front, as the die lies when that face is rolled, with its mark upright."""
    landing = plan.faces.index(plan.die.faces[top])
    spin = np.eye(3)
    spin[:2, :2] = turn(-plan.engraving.degrees[landing])
    rolled = spin @ lying(plan.solid, landing, plan.engraving.size)[:3, :3]
    # A tetrahedron has no face on top to look down on.
    eye = camera(30, 22) if len(plan.solid.form.normals) == 4 else camera(18, 58)
    return eye @ rolled @ plan.blueprint.parts[0].placement[:3, :3].T


def draw(entries, path):
    rows = -(-len(entries) // COLUMNS)
    page = Image.new("RGB", (COLUMNS * PITCH, rows * (PICTURE + CAPTION) + 16), PAPER)
    pen = ImageDraw.Draw(page)
    for index, (title, line, faces, options, top) in enumerate(entries):
        (die,) = dicegen.build(dicegen.dice(faces=[faces]), **options).dice
        row, column = divmod(index, COLUMNS)
        x, y = column * PITCH + PITCH // 2, row * (PICTURE + CAPTION) + 12
        colours = die_colours(die.plan.style, row)
        picture = render(die.model.mesh, view_of(die.plan, top), PICTURE, colours)
        page.paste(picture, (x - PICTURE // 2, y), picture)
        line += f"  ·  {die.plan.engraving.size:g} mm"
        pen.text((x, y + PICTURE + 2), title, INK, type_face(18), "ma")
        pen.text((x, y + PICTURE + 26), line, FAINT_INK, type_face(15), "ma")
    page.save(path, optimize=True)
    print(f"{path}: {len(entries)} dice, {path.stat().st_size // 1000} kB")


if __name__ == "__main__":
    folder = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[1] / "docs" / "images"
    folder.mkdir(parents=True, exist_ok=True)
    draw(list(shapes()), folder / "shapes.png")
    with TemporaryDirectory() as scratch:
        anchor = Path(scratch) / "anchor.svg"
        anchor.write_text(ARTWORK)
        draw(list(marks(anchor)), folder / "marks.png")
