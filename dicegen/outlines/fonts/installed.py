"""Fonts that are installed on this machine, found by their name or by their characters."""

import atexit
import os
import re
import sys
from functools import cache
from pathlib import Path
from shutil import rmtree
from tempfile import mkdtemp
from typing import NamedTuple

from dicegen.model.display_fonts import DISPLAY_FONTS
from dicegen.model.errors import BadInput, quoted, suggest
from dicegen.outlines.fonts.file_formats import MAX_FONT_MB

_COLLECTIONS = (".ttc", ".otc")
_ENDINGS = (".ttf", ".otf", ".woff", ".woff2", *_COLLECTIONS)
# How alike an unknown name and a font's must be for a suggestion, from 0 to 1.
_CLOSE_SPELLING = 0.8
# Entries of a font's table of names.
_FAMILY, _STYLE, _FULL_NAME, _WIDER_FAMILY = 1, 2, 4, 16


class InstalledFont(NamedTuple):
    """One installed font: face `number` of the file at `path`. The most regular sorts first.

    `names` are its family, its family with its style, and any others that it goes by.
    """

    distance_from_regular: float
    path: Path
    number: int
    names: tuple[str, ...]
    weight: float

    @property
    def name(self) -> str:
        """The name that chooses this face."""
        return self.names[1].removesuffix(" Regular")

    @property
    def file(self) -> Path:
        """A file whose first face is this one."""
        return _extract_face(self) if self.number else self.path


def font_file(font: Path) -> Path:
    """Return the file that `font` means: the path itself, or a bundled or installed font.

    A family's name gives its regular face, and a name such as "Georgia Bold" gives that face.
    """
    if font.suffix.lower() in _ENDINGS or os.path.lexists(font):
        return font
    # A design file's folder may have been put before the name.
    wanted = _normalise(font.name)
    for name, bundled in DISPLAY_FONTS.items():
        if wanted == _normalise(name):
            return bundled
    faces = _installed_fonts(tuple(font_folders()))
    for face in faces:
        if wanted in map(_normalise, face.names):
            return face.file
    names = {name.lower(): name for face in faces for name in face.names}
    names |= {name.lower(): name for name in DISPLAY_FONTS}
    bundled_names = ", ".join(DISPLAY_FONTS)
    otherwise = f"Give a font file, an installed family's name, or one of: {bundled_names}"
    remedy = suggest(font.name, names, otherwise, _CLOSE_SPELLING)
    raise BadInput(
        f"there is no file {quoted(font)}, and no installed font {quoted(font.name)}",
        remedy,
        "font",
        code="unknown-name",
    )


def fonts_having(text: str) -> list[InstalledFont]:
    """Return one face of each installed family that has outlines for all the characters.

    Upright, bold faces without serifs come first, because they engrave best.
    """

    def rank(face: InstalledFont) -> tuple[float, bool, int, str]:
        distortion = face.distance_from_regular - abs(face.weight - 400)
        name = face.names[0]
        return distortion + abs(face.weight - 700), "Sans" not in name, len(name), name

    families: dict[str, InstalledFont] = {}
    for face in sorted(_installed_fonts(tuple(font_folders())), key=rank):
        if face.names[0] not in families and _has_outlines_for(face, text):
            families[face.names[0]] = face
    return list(families.values())


def _has_outlines_for(installed: InstalledFont, text: str) -> bool:
    from dicegen.native import harfbuzz as hb

    face = hb.Face(hb.Blob.from_file_path(str(installed.path)), installed.number)
    font = hb.Font(face)
    if not all(font.get_nominal_glyph(ord(character)) for character in text):
        return False
    is_usable = installed.path.stat().st_size <= MAX_FONT_MB * 10**6
    return is_usable and bool({"glyf", "CFF ", "CFF2"} & set(face.table_tags))


def font_folders() -> list[Path]:
    """Return the folders in which this system keeps fonts."""
    home, setting = Path.home(), os.environ.get
    if sys.platform == "win32":
        own = Path(setting("LOCALAPPDATA", home / "AppData/Local"), "Microsoft/Windows/Fonts")
        return [own, Path(setting("WINDIR", "C:/Windows"), "Fonts")]
    if sys.platform == "darwin":
        return [home / "Library/Fonts", Path("/Library/Fonts"), Path("/System/Library/Fonts")]
    own = Path(setting("XDG_DATA_HOME") or home / ".local/share", "fonts")
    shared = (setting("XDG_DATA_DIRS") or "/usr/local/share:/usr/share").split(":")
    return [own, home / ".fonts", *(Path(folder, "fonts") for folder in shared if folder)]


def _normalise(name: str) -> str:
    return re.sub(r"[\s_-]", "", name.casefold())


@cache
def _installed_fonts(folders: tuple[Path, ...]) -> list[InstalledFont]:
    paths = (path for folder in folders for path in folder.rglob("*"))
    fonts = (path for path in paths if path.suffix.lower() in _ENDINGS and path.is_file())
    return sorted(face for path in fonts for face in _faces_in(path))


def _faces_in(path: Path) -> list[InstalledFont]:
    # Questions about odds come here only to save a design, and should not wait for HarfBuzz.
    from dicegen.native import harfbuzz as hb

    try:
        blob = hb.Blob.from_file_path(str(path))
    except hb.HarfBuzzError:
        return []
    found = []
    for number in range(hb.Face(blob).count):
        face = hb.Face(blob, number)
        family, style, *others = map(face.get_name, (_FAMILY, _STYLE, _FULL_NAME, _WIDER_FAMILY))
        value = hb.Font(face).get_style_value
        distance = abs(value(hb.StyleTag.WEIGHT) - 400) + 20 * abs(value(hb.StyleTag.WIDTH) - 100)
        distance += 1000 * bool(value(hb.StyleTag.ITALIC) or value(hb.StyleTag.SLANT_ANGLE))
        if family:
            names = (family, f"{family} {style}", *filter(None, others))
            found.append(InstalledFont(distance, path, number, names, value(hb.StyleTag.WEIGHT)))
    return found


@cache
def _extract_face(face: InstalledFont) -> Path:
    """Return a face of a collection as a file of its own, which lasts while the program runs."""
    from fontTools.ttLib import TTFont

    folder = Path(mkdtemp(prefix="dicegen-font-"))
    atexit.register(rmtree, folder, ignore_errors=True)
    with TTFont(face.path, fontNumber=face.number, lazy=True, recalcTimestamp=False) as font:
        ending = "ttf" if "glyf" in font else "otf"
        path = folder / f"{face.path.stem}-{face.number}.{ending}"
        font.save(path)
    return path
