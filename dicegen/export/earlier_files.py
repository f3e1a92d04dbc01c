"""What becomes of the files that an earlier run left in the output folder."""

import json
import os
from collections.abc import Mapping
from contextlib import suppress
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import Any

from dicegen.core.errors import BadInput, CannotBeMet, quoted
from dicegen.design.write import ASSET_FOLDER, DESIGN
from dicegen.formats.manifest_reader import DAMAGE, MANIFEST, checksum, read_manifest

Move = tuple[Path, Path]
_OWN_CHECKSUM = "manifest_sha256"


def sealed(manifest: Mapping[str, Any]) -> dict[str, Any]:
    """The manifest with the checksum of its other keys, by which a later run sees any edit."""
    rest = {key: value for key, value in manifest.items() if key != _OWN_CHECKSUM}
    return rest | {_OWN_CHECKSUM: sha256(manifest_bytes(rest)).hexdigest()}


def manifest_bytes(manifest: Mapping[str, Any]) -> bytes:
    return (json.dumps(manifest, indent=2) + "\n").encode()


def make_way(folder: Path, bin: Path, coming: Mapping[str, str]) -> tuple[list[Move], list[str]]:
    """The moves that clear the folder for files with these checksums, and notes on them.

    Our own earlier files go into `bin`, but for a design that differs. Edited files are kept, and
    other people's are never touched.
    """
    earlier = _recorded_files(folder, coming)
    kept, notes = _keep_design(folder, earlier, coming)
    moves: list[Move] = []
    stale = []
    for name in dict.fromkeys([MANIFEST, *earlier, *coming]):
        path = folder / name
        if not os.path.lexists(path):
            continue
        found = checksum(path)
        if name in kept:
            moves.append((path, kept[name]))
        elif found and found in (earlier.get(name), coming.get(name)):
            moves.append((path, bin / f"old-{len(moves)}"))
            if name not in coming:
                stale.append(name)
        elif name in coming and name in earlier and found:
            moves.append((path, _free_name(path, "edited")))
            whose = "your edited" if earlier[name] else "the earlier"
            notes.append(f"kept {whose} {name} as {moves[-1][1].name}")
        elif name in coming:
            raise CannotBeMet(
                f"{quoted(path)} is in the way, and dicegen did not write it",
                "Move it, or choose another folder with -o",
                "output",
                code="in-the-way",
            )
    if stale:
        notes.append(f"removed what an earlier run wrote and this one did not: {', '.join(stale)}")
    return moves, notes


def _keep_design(
    folder: Path, earlier: Mapping[str, str], coming: Mapping[str, str]
) -> tuple[dict[str, Path], list[str]]:
    """Where a design that is being replaced goes. One with assets needs a folder of its own."""
    found = checksum(folder / DESIGN)
    assets = [name for name in earlier if name.startswith(f"{ASSET_FOLDER}/")]
    same = found == coming.get(DESIGN) and all(earlier[n] == coming.get(n) for n in assets)
    if not found or DESIGN not in earlier or same:
        return {}, []
    if assets:
        home = next(h for n in count(1) if not os.path.lexists(h := folder / f"earlier-{n}"))
        kept = {name: home / name for name in (DESIGN, *assets)}
    elif found != earlier[DESIGN] or found in map(checksum, folder.glob("design.earlier-*.toml")):
        return {}, []
    else:
        kept = {DESIGN: _free_name(folder / DESIGN, "earlier")}
    place = kept[DESIGN].relative_to(folder).as_posix()
    return kept, [f"the folder held another design: kept its {DESIGN} as {place}"]


def _free_name(path: Path, word: str) -> Path:
    names = (path.with_name(f"{path.stem}.{word}-{n}{path.suffix}") for n in count(1))
    return next(name for name in names if not os.path.lexists(name))


def _recorded_files(folder: Path, coming: Mapping[str, str]) -> dict[str, str]:
    """The checksums of the files that the folder's manifest says dicegen wrote, its own too."""
    spellings = {name.casefold(): name for name in coming}

    def as_coming(name: str) -> str:
        # Windows and macOS take D6.stl and d6.stl for one file.
        with suppress(OSError, KeyError):
            if (folder / name).samefile(folder / spellings[name.casefold()]):
                return spellings[name.casefold()]
        return name

    try:
        manifest, inside = read_manifest(folder), folder.resolve()
        recorded = {
            as_coming(name): found
            for name, found in dict(manifest["sha256"]).items()
            if inside in (folder / name).resolve().parents
        }
    except (BadInput, *DAMAGE):
        return {}
    # An older manifest has no checksum of its own, so it may have been edited.
    unedited = sha256(manifest_bytes(sealed(manifest))).hexdigest()
    return recorded and recorded | {MANIFEST: unedited if _OWN_CHECKSUM in manifest else ""}
