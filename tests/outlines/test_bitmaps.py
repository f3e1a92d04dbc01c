"""One logo, saved in the ways that people have it."""

import io
import random
import struct
import zlib

import numpy as np
import pytest
from manifold3d import CrossSection
from PIL import Image, ImageDraw, ImageFilter, ImageOps

from dicegen.model.errors import BadInput
from dicegen.outlines.artwork.loading import load_artwork
from dicegen.outlines.contours import flatten

ELL = [(40, 40), (120, 40), (120, 280), (280, 280), (280, 360), (40, 360)]
# The logo as it should be traced: upright, centred and 1 across.
RING = CrossSection.circle(90, 360) - CrossSection.circle(45, 360)
LOGO = (CrossSection([np.array(ELL, float)]) + RING.translate((270, 130))).translate((-200, -200))
LOGO = LOGO.scale((1 / 320, -1 / 320))


def logo(ink="black", page="white", size=400):
    mask = Image.new("L", (1600, 1600))
    pen = ImageDraw.Draw(mask)
    pen.polygon([(4 * x, 4 * y) for x, y in ELL], fill=255)
    pen.ellipse((720, 160, 1440, 880), outline=255, width=180)
    front = Image.new("RGBA", (size, size), ink)
    front.putalpha(mask.resize((size, size), Image.Resampling.BOX))
    if not isinstance(page, str):
        return Image.alpha_composite(Image.fromarray(page.astype(np.uint8)).convert("RGBA"), front)
    return Image.alpha_composite(Image.new("RGBA", (size, size), page), front)


def saved(image, kind="PNG", **options):
    file = io.BytesIO()
    plain = image.convert("RGB") if kind == "JPEG" and image.mode == "RGBA" else image
    plain.save(file, kind, **options)
    return file.getvalue()


def grainy():
    grain = np.random.default_rng(0).normal(0, 10, (400, 400, 3))
    pixels = np.asarray(logo("#223", "#eee").convert("RGB")) + grain
    return saved(Image.fromarray(pixels.clip(0, 255).astype(np.uint8)), "JPEG", quality=40)


def on_its_side():
    exif = Image.Exif()
    exif[0x0112] = 6
    return saved(logo().rotate(90), "JPEG", exif=exif)


def in_two_colours():
    image = logo("navy")
    image.paste(logo("orange").crop((160, 0, 400, 240)), (160, 0))
    return saved(image, "JPEG", quality=70)


def with_dot(radius, page="white"):
    image = ImageOps.expand(logo(page=page), (0, 0, 400, 200), page)
    ImageDraw.Draw(image).circle((760, 560), radius, "black")
    return image


ROWS, COLUMNS = np.mgrid[:400, :400]
WAYS = {
    "transparent": lambda: saved(logo(page="#0000")),
    "white on transparent": lambda: saved(logo("white", "#0000")),
    "on white": lambda: saved(logo()),
    "white on black": lambda: saved(logo("white", "black")),
    "on a colour": lambda: saved(logo("#c22", "#2a6"), "JPEG", quality=80),
    "on a gradient": lambda: saved(
        logo(page=np.dstack([COLUMNS / 3 + 120, ROWS * 0 + 230, ROWS / 3 + 120]))
    ),
    "on chequers": lambda: saved(logo(page=np.where((ROWS // 16 + COLUMNS // 16) % 2, 255, 204))),
    "cropped closely": lambda: saved(logo().crop((40, 40, 360, 360))),
    "two colours": in_two_colours,
    "grainy JPEG": grainy,
    "blurred": lambda: saved(logo().filter(ImageFilter.GaussianBlur(3))),
    "EXIF": on_its_side,
    "palette": lambda: saved(logo("green", "#0000").quantize(16)),
    "one bit": lambda: saved(logo().convert("1", dither=Image.Dither.NONE)),
    "16 bits": lambda: saved(
        Image.fromarray(np.asarray(logo("#444").convert("L"), np.uint16) * 257)
    ),
    "CMYK": lambda: saved(logo("blue").convert("CMYK"), "JPEG"),
    "WebP": lambda: saved(logo(), "WEBP"),
    "with an edge line": lambda: saved(ImageOps.expand(logo(), 2, "grey")),
    "JPEG with an edge line": lambda: saved(ImageOps.expand(logo(size=900), 1, "black"), "JPEG"),
    "dark with an edge line": lambda: saved(ImageOps.expand(logo("white", "black"), 2, "grey")),
    "with a bar along one side": lambda: saved(ImageOps.expand(logo(), (0, 0, 0, 3), "#222")),
    "with a far speck": lambda: saved(with_dot(3), "JPEG"),
    "transparent with a far speck": lambda: saved(with_dot(3, "#0000")),
    "small": lambda: saved(logo(size=80)),
    "large": lambda: saved(logo(size=2400), "JPEG"),
}


@pytest.fixture
def traced(tmp_path):
    def load(data):
        (tmp_path / "logo.png").write_bytes(data)
        return load_artwork(tmp_path / "logo.png")

    return load


@pytest.mark.parametrize("way", WAYS)
def test_the_same_logo_however_it_is_saved(traced, way):
    drawing = traced(WAYS[way]()).drawing
    found = CrossSection(flatten(drawing, 1e-4))
    assert ((found - LOGO) + (LOGO - found)).area() < 0.03 * LOGO.area()
    assert found.num_contour() == 3
    assert sum(len(loop.straight) for region in drawing for loop in region.loops) < 50


def test_a_bitmap_is_engraved_upright(make, tmp_path):
    (tmp_path / "logo.jpg").write_bytes(on_its_side())
    (die,) = make("--faces", f"png:{tmp_path / 'logo.jpg'},blank")
    ink = die.ink_toward(np.array([0.0, 0, 1]))
    wanted = LOGO.scale([ink.bounds()[2] - ink.bounds()[0]] * 2)
    assert ((ink - wanted) + (wanted - ink)).area() < 0.03 * ink.area()


def test_an_edge_line_and_a_far_speck_are_left_out_with_notes(make, tmp_path):
    logo().save(tmp_path / "clean.png")
    ImageOps.expand(with_dot(3), 2, "grey").save(tmp_path / "shot.png")
    clean, shot = (make("d6", "--logo", tmp_path / name)[0] for name in ("clean.png", "shot.png"))
    one, other = clean.ink(5), shot.ink(5)
    assert ((one - other) + (other - one)).area() < 0.03 * one.area()
    assert "line along its edge was left out" in shot.notes and "specks" in shot.notes
    assert "left out" not in clean.notes


@pytest.mark.parametrize("margin", [0, 3, 30])
def test_a_frame_is_engraved_with_the_logo_in_it(traced, margin):
    framed = ImageOps.expand(ImageOps.expand(logo(), 20, "black"), margin, "white")
    found = CrossSection(flatten(traced(saved(framed)).drawing, 1e-4))
    frame = CrossSection.square((1, 1), True) - CrossSection.square((400 / 440,) * 2, True)
    meant = frame + LOGO.scale((320 / 440,) * 2)
    assert ((found - meant) + (meant - found)).area() < 0.03 * meant.area()


def test_an_underline_at_the_edge_is_engraved(traced):
    drawing, notes = traced(saved(ImageOps.expand(logo(), (0, 0, 0, 10), "black")))
    assert (len(drawing), notes) == (len(traced(saved(logo())).drawing) + 1, ())


def test_a_near_dot_is_kept_and_a_larger_far_one_gets_a_note(traced):
    near = logo()
    ImageDraw.Draw(near).circle((80, 20), 3, "black")
    drawing, notes = traced(saved(near))
    assert (len(drawing), notes) == (3, ())
    drawing, (note,) = traced(saved(with_dot(12)))
    assert len(drawing) == 3 and "a small part far from the rest" in note


def test_pixel_art_keeps_its_squares(traced):
    sprite = np.full((8, 8), 255, np.uint8)
    sprite[1:7, 3:5] = sprite[3:5, 1:7] = 0
    (cross,) = traced(saved(Image.fromarray(sprite))).drawing
    assert cross.outer.straight.tolist() == [True] * 12


def test_a_small_picture_gets_a_note(traced):
    assert "pixels across" in " ".join(traced(WAYS["small"]()).notes)
    assert not traced(WAYS["on white"]()).notes


def claiming(width, height):
    data, header = saved(Image.new("L", (1, 1))), b"IHDR" + struct.pack(">IIB4x", width, height, 8)
    return data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]


def mosaic():
    colours = np.random.default_rng(0).integers(0, 256, (70, 70, 3), np.uint8)
    return saved(Image.fromarray(colours.repeat(6, axis=0).repeat(6, axis=1)))


REFUSALS = {
    "cut short": lambda: saved(logo())[:900],
    "one colour": lambda: saved(Image.new("RGB", (99, 99), "red")),
    "draws nothing": lambda: saved(Image.new("RGBA", (99, 99))),
    "25,000,000 pixels": lambda: claiming(6000, 6000),
    "more than 25": lambda: claiming(10**6, 10**6),
    "larger than 30 MB": lambda: b"\x89PNG" + bytes(31 * 10**6),
    "photograph": mosaic,
    "TIFF": lambda: saved(logo(), "TIFF"),
}


@pytest.mark.parametrize("words", REFUSALS)
def test_what_cannot_be_traced_is_named(traced, words):
    with pytest.raises(BadInput, match=words):
        traced(REFUSALS[words]())


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "GIF", "WEBP", "BMP"])
def test_damage_anywhere_gives_a_drawing_or_a_refusal(traced, kind):
    good, chance, refused = saved(logo("red", size=70), kind), random.Random(kind), 0
    for _ in range(25):
        data = bytearray(good)
        for _ in range(chance.choice([1, 3, 20])):
            data[chance.randrange(chance.choice([60, len(data)]))] = chance.randrange(256)
        try:
            assert traced(bytes(data)).drawing
        except BadInput:
            refused += 1
    assert refused


@pytest.mark.parametrize("seed", range(20))
def test_any_picture_gives_outlines_that_do_not_cross(traced, seed):
    chance = np.random.default_rng(seed)
    palette = chance.integers(0, 256, (chance.integers(2, 6), 4), np.uint8)
    cells = Image.fromarray(palette[chance.integers(len(palette), size=chance.integers(1, 9, 2))])
    size = tuple(chance.choice([1, 3, 30, 100, 200], 2).tolist())
    try:
        drawing = traced(saved(cells.resize(size, int(chance.choice([0, 2, 3]))))).drawing
    except BadInput:
        return
    loops = flatten(drawing, 1e-4)
    assert CrossSection(loops).num_contour() == len(loops)
