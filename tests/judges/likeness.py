"""Compare what is engraved in an STL file with its source, as FreeType or librsvg draws that."""

import io
import subprocess
from functools import cache

import numpy as np
import trimesh
from manifold3d import Manifold, Mesh
from PIL import Image, ImageDraw, ImageFont, features
from scipy import ndimage

PIXELS = 400
# Pictures are compared on a polar grid, so that every turn of one is a shift.
_RINGS, _SPOKES, _REACH = 28, 120, 2.0
_BLUR = 0.11


def engraved_loops(path, faces):
    """For each of a manifest's faces, the outlines of its pockets, seen from outside."""
    mesh = trimesh.load_mesh(path)
    solid = Manifold(Mesh(np.array(mesh.vertices, np.float32), np.array(mesh.faces, np.uint32)))
    for face in faces:
        turn = trimesh.geometry.align_vectors(face["up"], [0, 0, 1])
        loops = solid.transform(turn[:3]).slice((mesh.vertices @ face["up"]).max() - 0.01)
        yield [loop[::-1] for loop in sorted(loops.to_polygons(), key=_area)[:-1]]


def painted(loops):
    """Loops with the ink on their left, as an image of booleans."""
    corners = np.vstack(loops)
    middle, extent = (corners.min(axis=0) + corners.max(axis=0)) / 2, np.ptp(corners, axis=0).max()
    image = Image.new("1", (PIXELS, PIXELS))
    for loop in sorted(loops, key=lambda loop: -abs(_area(loop))):
        points = (loop - middle) * [1, -1] * 0.9 * PIXELS / extent + PIXELS / 2
        ImageDraw.Draw(image).polygon(points.ravel().tolist(), fill=int(_area(loop) > 0))
    return np.array(image)


@cache
def lettered(font, text):
    """The text in lining figures, as an image of booleans."""
    image = Image.new("L", (PIXELS * (len(text) + 1), 2 * PIXELS))
    lining = {"features": ["lnum"]} if features.check("raqm") else {}
    face = ImageFont.truetype(font, 0.75 * PIXELS)
    ImageDraw.Draw(image).text((PIXELS / 2, PIXELS / 2), text, 255, face, **lining)
    return np.pad(np.array(image.crop(image.getbbox())) > 127, 4)


def rendered(svg):
    """Red, green, blue and opacity from 0 to 1, with the colours multiplied by the opacity."""
    command = ["rsvg-convert", "-a", "-w", str(PIXELS), "-h", str(PIXELS), str(svg)]
    png = subprocess.run(command, check=True, capture_output=True).stdout
    pixels = np.array(Image.open(io.BytesIO(png)).convert("RGBA").convert("RGBa")) / 255
    return np.pad(pixels, ((4, 4), (4, 4), (0, 0)))


def counters(ink, least=0.0):
    """How many holes the ink encloses, of at least this share of the square round it."""
    labels, _ = ndimage.label(~np.pad(ink, 1))
    extent = max(np.ptp(np.argwhere(ink), axis=0))
    return int((np.bincount(labels.ravel())[2:] > max(least * extent**2, 3)).sum())


def edges(image):
    """Where a picture's colour or opacity changes."""
    layers = np.moveaxis(np.atleast_3d(image).astype(float), 2, 0)
    steps = [np.hypot(ndimage.sobel(layer, 0), ndimage.sobel(layer, 1)) for layer in layers]
    return np.max(steps, axis=0) > 0.5


def signature(image):
    """A blurred picture about its centroid, at a standard size, with mean 0 and length 1."""
    points = np.argwhere(image)
    centre = points.mean(axis=0)
    radius = np.sqrt(((points - centre) ** 2).sum(axis=1).mean())
    margin = int(radius)
    blurred = ndimage.uniform_filter(
        np.pad(image, margin).astype(np.float32), int(2 * _BLUR * radius) | 1
    )
    blurred = ndimage.uniform_filter(blurred, int(2 * _BLUR * radius) | 1)
    radii = (np.arange(_RINGS) + 0.5) * _REACH / _RINGS
    grid = np.outer(radii * radius, np.exp(2j * np.pi * np.arange(_SPOKES) / _SPOKES))
    at = [grid.real + centre[0] + margin, grid.imag + centre[1] + margin]
    polar = ndimage.map_coordinates(blurred, at, order=1)
    polar = (polar - np.average(polar.mean(axis=1), weights=radii)) * np.sqrt(radii)[:, None]
    return np.fft.rfft(polar / np.linalg.norm(polar))


def resemblance(one, other):
    """The correlation of two signatures at the best turn, from -1 to 1."""
    return float(np.fft.irfft((one * other.conj()).sum(axis=0), _SPOKES).max())


def _area(loop):
    ahead = np.roll(loop, -1, axis=0)
    return (loop[:, 0] @ ahead[:, 1] - loop[:, 1] @ ahead[:, 0]) / 2
