"""Files that the user sends. They are the only files that a draft may name."""

import io
import re
import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path, PurePosixPath
from typing import Any, TypeVar
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from dicegen.core.dice import DiceSet
from dicegen.core.errors import BadInput, quoted
from dicegen.core.faces import Face
from dicegen.core.style import Style
from dicegen.core.target import Target
from dicegen.design.read import design_from_bytes, read_design
from dicegen.formats.file_names import safe_stem

MAX_UPLOAD_BYTES = 32_000_000
MAX_STORED_BYTES = 500_000_000
DESIGN_ENDINGS = (".toml", ".json", ".csv", ".tsv")
ASSET_ENDINGS = (".ttf", ".otf", ".woff2", ".woff", ".ttc", ".svg")
_MOST_ZIPPED_FILES = 2000

Design = TypeVar("Design", bound=DiceSet | Target)


@dataclass(frozen=True)
class Uploads:
    """`folder` is private, and lasts as long as the server."""

    folder: Path

    def keep(self, name: str, content: bytes) -> Path:
        """Under a name of ours, which resembles the user's so that messages make sense."""
        given = _last_part(name)
        ending = given.suffix.lower() if re.fullmatch(r"\.\w{1,8}", given.suffix, re.ASCII) else ""
        path = self.folder / sha256(content).hexdigest()[:16] / (safe_stem(given.stem) + ending)
        if not path.exists():
            stored = sum(file.stat().st_size for file in self.folder.glob("*/*"))
            if stored + len(content) > MAX_STORED_BYTES:
                raise BadInput(
                    f"{quoted(given)} would take the uploads past {MAX_STORED_BYTES // 10**6} MB",
                    "Save the design, and start the studio again",
                    code="over-limit",
                )
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        return path

    def vouched(self, design: Design, field: str) -> Design:
        """Refuse dice that name any file but an upload, before anything can read it."""

        def own(path: Path) -> Path:
            if path.parent.parent != self.folder or ".." in path.parts:
                raise BadInput(
                    f"the studio does not read files by name, such as {quoted(path)}",
                    "Upload the file instead: for artwork, click a face and choose Artwork",
                    field,
                    code="names-other-files",
                )
            return path

        return with_paths(design, own)

    def open_design(self, files: Mapping[str, bytes]) -> DiceSet | Target:
        """From a design file and any fonts and artwork that came with it, loose or in a zip."""
        sent: dict[str, bytes] = {}
        for name, content in files.items():
            sent |= _unzipped(name, content) if name.lower().endswith(".zip") else {name: content}
        sent = {_last_part(name).name: content for name, content in sent.items()}
        designs = [name for name in sent if name.lower().endswith(DESIGN_ENDINGS)]
        designs = ["design.toml"] if "design.toml" in designs else designs
        if len(designs) != 1:
            raise BadInput(
                f"found {len(designs) or 'no'} design files in {quoted(', '.join(files))}",
                "Open one TOML, JSON or CSV file, with any font or artwork that it names",
                code="bad-file",
            )
        content = sent.pop(designs[0])
        if not sent:
            try:
                return design_from_bytes(content, designs[0])
            except BadInput as refusal:
                if refusal.code != "names-other-files":
                    raise

        def companion(path: Path) -> Path:
            if path.name not in sent:
                raise BadInput(
                    f"the design names {quoted(path.name)}, and the studio reads no file by name",
                    "Select that file together with the design, or open a zip of both",
                    code="names-other-files",
                )
            return self.keep(path.name, sent[path.name])

        # Reading a design opens none of the files that it names.
        return with_paths(read_design(self.keep(designs[0], content)), companion)

    def hidden_in(self, text: str) -> str:
        """The text with each upload under its bare name."""
        return re.sub(rf"{re.escape(str(self.folder))}[/\\][0-9a-f]{{16}}[/\\]", "", text)


def _last_part(name: str) -> PurePosixPath:
    return PurePosixPath(PurePosixPath(name.replace("\\", "/")).name)


def _unzipped(name: str, content: bytes) -> dict[str, bytes]:
    try:
        if content.count(b"PK\x01\x02") > _MOST_ZIPPED_FILES:
            raise BadZipFile(f"it holds over {_MOST_ZIPPED_FILES} files")
        with ZipFile(io.BytesIO(content)) as archive:
            wanted = [
                member
                for member in archive.infolist()
                if member.filename.lower().endswith(DESIGN_ENDINGS + ASSET_ENDINGS)
                and not _last_part(member.filename).name.startswith("._")
            ]
            if sum(member.file_size for member in wanted) > MAX_UPLOAD_BYTES:
                raise BadZipFile(f"it unpacks to over {MAX_UPLOAD_BYTES // 10**6} MB")
            # The other methods unpack a whole block, however large, before its size is checked.
            if any(member.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for member in wanted):
                raise BadZipFile("its compression is not Deflate")
            return {m.filename: archive.open(m).read(m.file_size + 1) for m in wanted}
    except (BadZipFile, RuntimeError, EOFError, ValueError, zlib.error) as error:
        raise BadInput(
            f"cannot unpack {quoted(name)}: {str(error)[:100]}",
            "Open the design file itself, with any font or artwork that it names",
            code="bad-file",
        ) from None


def with_paths(design: Design, change: Callable[[Path], Path]) -> Design:
    def face(old: Face) -> Face:
        return old.with_files(change)

    def value(old: Any) -> Any:
        if isinstance(old, Mapping):
            return {key: value(item) for key, item in old.items()}
        if type(old) is tuple:
            return tuple(map(value, old))
        return change(old) if isinstance(old, Path) else old

    def style(old: Style) -> Style:
        return Style(**value(old.given()))

    changed: Any
    if isinstance(design, DiceSet):
        dice = (
            replace(die, faces=tuple(map(face, die.faces)), style=style(die.style))
            for die in design.dice
        )
        changed = replace(design, dice=tuple(dice), style=style(design.style))
    elif isinstance(design, Target):
        changed = replace(design, faces=tuple(map(face, design.faces)))
    return changed
