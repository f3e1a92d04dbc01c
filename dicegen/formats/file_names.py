"""Users' names as file names that are safe on every system."""

import re
import unicodedata

_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)$", re.IGNORECASE)
_LONGEST_BYTES = 100


def safe_stem(name: str) -> str:
    """A name that stays inside its folder: `../x` becomes `x`, and `CON` becomes `CON_`."""
    stem = re.sub(r"[^\w+-]+", "-", unicodedata.normalize("NFC", name)).strip("-")
    stem = stem.encode()[:_LONGEST_BYTES].decode(errors="ignore") or "dice"
    return stem + "_" if is_device(stem) else stem


def is_device(stem: str) -> bool:
    """Windows takes a file of this name for a device, whatever its ending."""
    return bool(_DEVICE.match(stem))


class Stems:
    """Hands out safe stems that differ even where letter case is ignored."""

    def __init__(self) -> None:
        self._taken: set[str] = set()

    def claim(self, name: str) -> str:
        stem = base = safe_stem(name)
        count = 1
        while stem.casefold() in self._taken:
            count += 1
            stem = f"{base}-{count}"
        self._taken.add(stem.casefold())
        return stem
