"""Make dice from every font and icon in a folder, judge the STL files, and time the command.

    python benchmarks/corpus.py FOLDER [--every N] [--only TEXT] [--time] [--sheet FILE.png]

FOLDER has `fonts/` and `icons/`. Each font makes the `rpg` set, and each icon is the highest face
of a d20 and a d6. The judges are those of the tests, and need `rsvg-convert`. With `--time`,
nothing is judged: each command runs as a process, next to one that only imports numpy.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
from PIL import Image, ImageDraw

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import dicegen
from tests.judges import likeness, widths

USUAL_SIZES = {"d4": 18, "d6": 16, "d8": 15, "d10": 16, "d00": 16, "d12": 18, "d20": 20}
PROFILE_WIDTH = 0.5
# A hole with this share of the square round its mark is a counter, an eye or a mouth.
LEAST_COUNTER = 0.0002
LEAST_RESEMBLANCE = 0.6
CELL = 120


@dataclass
class Verdict:
    name: str
    group: str
    faults: list[str] = field(default_factory=list)
    meets: bool = True
    resemblance: float = 1.0
    pictures: list[Any] = field(default_factory=list)


def made(dice: str, folder: Path, verdict: Verdict, **options: Any) -> list[dict[str, Any]]:
    try:
        dicegen.make(dice, folder / dice, formats="stl", jobs=1, **options)
    except dicegen.DiceError as refusal:
        print(f"{verdict.name}: {refusal}")
        verdict.faults.append("refused")
        verdict.meets = False
        return []
    entries: list[dict[str, Any]] = json.loads((folder / dice / "manifest.json").read_bytes())[
        "dice"
    ]
    for entry in entries:
        entry["path"] = folder / dice / entry["files"]["stl"]
        verdict.meets &= entry["meets_profile"]
        if entry["size_mm"] != USUAL_SIZES[entry["name"]]:
            verdict.faults.append("grown")
    return entries


def engraved(entry: dict[str, Any], indices: list[int], verdict: Verdict) -> list[Any]:
    """The faces' outlines. One that is too fine must be declared in the manifest."""
    declared = {item["face"] for item in entry["fine_detail"]}
    found = list(likeness.engraved_loops(entry["path"], [entry["faces"][i] for i in indices]))
    for index, loops in zip(indices, found, strict=True):
        if index not in declared and widths.narrowest(loops) < PROFILE_WIDTH - 0.002:
            verdict.faults.append("too fine, undeclared")
    return found


def judge_font(font: Path, folder: Path) -> Verdict:
    """Every face but the d4's, which has three labels. The bar of a 6 or a 9 is taken off."""
    verdict = Verdict(font.name, "fonts")
    digits = {d: likeness.signature(likeness.lettered(font, d)) for d in "0123456789"}
    for entry in made("rpg", folder, verdict, font=font)[1:]:
        texts = [face["text"] for face in entry["faces"]]
        for text, loops in zip(
            texts, engraved(entry, list(range(len(texts))), verdict), strict=True
        ):
            has_bar = text in "69" and entry["name"] not in ("d6", "d8")
            ink = likeness.painted(without_bar(loops) if has_bar else loops)
            wanted = sum(likeness.counters(likeness.lettered(font, d), LEAST_COUNTER) for d in text)
            if likeness.counters(ink) < wanted:
                verdict.faults.append("lost a counter")
            if len(text) == 1:
                seen = likeness.signature(ink)
                scores = {d: likeness.resemblance(seen, digit) for d, digit in digits.items()}
                verdict.resemblance = min(verdict.resemblance, scores[text])
                # Turned, a 6 is a 9.
                nearest = max(scores, key=scores.__getitem__)
                if nearest not in ("69" if text in "69" else text):
                    print(f"{font.name}: the {text} of the {entry['name']} is nearer to {nearest}")
                    verdict.faults.append("nearer to another digit")
            if entry["name"] == "d20" and text in ("4", "8", "20"):
                verdict.pictures.append(ink)
    return verdict


def without_bar(loops: list[Any]) -> list[Any]:
    def fullness(loop: Any) -> float:
        sides = np.roll(loop, -1, axis=0) - loop
        x, y = sides[np.hypot(*sides.T).argmax()]
        box = np.ptp(loop @ [[x, -y], [y, x]], axis=0) / np.hypot(x, y)
        area = (loop[:, 0] @ sides[:, 1] - loop[:, 1] @ sides[:, 0]) / 2
        return float(area / box.prod())

    return sorted(loops, key=fullness)[:-1]


def judge_icon(icon: Path, folder: Path) -> Verdict:
    """An icon of one colour is compared by its ink, and any other by its edges."""
    source = likeness.rendered(icon)
    ink = source[..., 3] > 0.5
    plain = np.ptp(source[source[..., 3] > 0.99, :3], axis=0).max() < 0.05
    verdict = Verdict(icon.name, "icons of one colour" if plain else "icons in colour")
    wanted = likeness.signature(ink if plain else likeness.edges(source))
    verdict.pictures.append(source[..., :3] + 0.85 * (1 - source[..., 3:]))
    for die in ("d6", "d20"):
        for entry in made(die, folder, verdict, logo=icon):
            logo = [index for index, face in enumerate(entry["faces"]) if face["kind"] == "artwork"]
            seen = likeness.painted(*engraved(entry, logo, verdict))
            if plain and likeness.counters(seen) < likeness.counters(ink, LEAST_COUNTER):
                verdict.faults.append("lost a counter")
            score = likeness.resemblance(
                likeness.signature(seen if plain else likeness.edges(seen)), wanted
            )
            verdict.resemblance = min(verdict.resemblance, score)
            verdict.pictures.append(seen)
    return verdict


def report(verdicts: list[Verdict]) -> None:
    for group in dict.fromkeys(verdict.group for verdict in verdicts):
        own = [verdict for verdict in verdicts if verdict.group == group]
        scores = [verdict.resemblance for verdict in own]
        faults = Counter(fault for verdict in own for fault in set(verdict.faults))
        print(
            f"{group}: {sum(verdict.meets for verdict in own)} of {len(own)} meet the profile. "
            f"Resemblance: median {median(scores):.2f}, least {min(scores):.2f}. "
            f"Faults: {dict(faults) or 'none'}"
        )


def save_sheet(verdicts: list[Verdict], path: Path) -> None:
    """Three pictures of each. The names of those that do not meet the profile are red."""
    sheet = Image.new("RGB", (15 * CELL, -(-len(verdicts) // 5) * (CELL + 14)), "white")
    for index, verdict in enumerate(verdicts):
        x, y = index % 5 * 3 * CELL, index // 5 * (CELL + 14)
        label = f"{verdict.name} {verdict.resemblance:.2f}"
        ImageDraw.Draw(sheet).text((x, y), label, "green" if verdict.meets else "red")
        for column, picture in enumerate(verdict.pictures):
            image = Image.fromarray(
                (255 * (~picture if picture.ndim == 2 else picture)).astype(np.uint8)
            )
            image.thumbnail((CELL, CELL))
            sheet.paste(image, (x + column * CELL, y + 14))
    sheet.save(path)


def seconds(*words: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        subprocess.run([sys.executable, *words], cwd=folder, check=True, stdout=subprocess.DEVNULL)
        return time.perf_counter() - start


def time_them(words: str, target: float, **files: list[Path]) -> None:
    """Time `make rpg` as STL with the first file of each option, then the second, and so on."""
    command = ["-m", "dicegen", "make", "rpg", "--format", "stl", *words.split()]
    ratios = []
    for chosen in zip(*files.values(), strict=False):
        flags = [f"--{option}={path}" for option, path in zip(files, chosen, strict=True)]
        ratios.append(seconds(*command, *flags) / seconds("-c", "import numpy"))
    if ratios:
        print(
            f"{' and '.join(files)}, {len(ratios)} sets: median {median(ratios):.1f} x import "
            f"numpy, from {min(ratios):.1f} to {max(ratios):.1f} (target {target:g})"
        )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("--every", type=int, default=1, help="take one file in so many")
    parser.add_argument("--only", default="", help="take the files whose path has this text")
    parser.add_argument("--time", action="store_true")
    parser.add_argument("--sheet", type=Path, help="draw the engraved marks in this picture")
    chosen = parser.parse_args()
    fonts, icons = (
        [
            path
            for path in sorted(chosen.folder.resolve().glob(pattern))
            if chosen.only in str(path)
        ][:: chosen.every]
        for pattern in ("fonts/*", "icons/*.svg")
    )
    if chosen.time:
        time_them("", 6.5, font=fonts)
        time_them("--profile resin --edge sharp --fins --bumpers", 10, font=fonts, logo=icons)
        return
    verdicts = []
    for file in fonts + icons:
        with tempfile.TemporaryDirectory() as folder:
            verdict = (judge_font if file in fonts else judge_icon)(file, Path(folder))
        if verdict.resemblance < LEAST_RESEMBLANCE:
            verdict.faults.append("unlike its source")
        if verdict.faults:
            print(f"{file.name}: {dict(Counter(verdict.faults))}", flush=True)
        verdicts.append(verdict)
    report(verdicts)
    if chosen.sheet:
        save_sheet(verdicts, chosen.sheet)


if __name__ == "__main__":
    main()
