"""The output folder, changed all at once or not at all."""

import errno
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from itertools import count, takewhile
from pathlib import Path

from dicegen.core.errors import BadInput, CannotBeMet, quoted
from dicegen.formats.manifest_reader import DAMAGE, MANIFEST, checksum, read_manifest

_STAGING_PREFIX = ".dicegen-staging-"


class Staging:
    """Files that wait, under numbered names, until all of them have passed their checks."""

    def __init__(self, folder: Path, scratch: Path) -> None:
        self._folder = folder
        self._scratch = scratch
        self._waiting: dict[str, Path] = {}
        self._earlier = _recorded_files(folder)
        self.checksums: dict[str, str] = {}

    def add(self, name: str, data: bytes) -> str:
        """Stage a file under its path relative to the folder, and return that path."""
        assert name not in self._waiting, name
        self._waiting[name] = self._scratch / str(len(self._waiting))
        with self._waiting[name].open("wb") as file:
            file.write(data)
        self.checksums[name] = sha256(data).hexdigest()
        return name

    def read(self, name: str) -> bytes:
        return self._waiting[name].read_bytes()

    def publish(self, manifest: bytes) -> list[str]:
        """Move everything into place, and say what became of earlier files."""
        self.add(MANIFEST, manifest)
        leaving, notes = self._make_way()
        moves = leaving + [(path, self._folder / name) for name, path in self._waiting.items()]
        # The old manifest leaves first and the new one comes last, so even a run that is killed
        # here leaves no manifest that disagrees with its files.
        started = []
        try:
            for source, target in moves:
                target.parent.mkdir(exist_ok=True)
                started.append((source, target))
                source.replace(target)
        except BaseException:
            for source, target in reversed(started):
                if not os.path.lexists(source):
                    target.replace(source)
            raise
        return notes

    def _make_way(self) -> tuple[list[tuple[Path, Path]], list[str]]:
        """Our own earlier files go. Edited ones are kept, and other people's are never touched."""
        moves: list[tuple[Path, Path]] = []
        stale, notes = [], []
        for name in dict.fromkeys([MANIFEST, *self._earlier, *self._waiting]):
            path = self._folder / name
            if not os.path.lexists(path):
                continue
            found = checksum(path)
            known = (self._earlier.get(name), self.checksums.get(name))
            if found and (found in known or (name == MANIFEST and self._earlier)):
                moves.append((path, self._scratch / f"old-{len(moves)}"))
                stale += [name] * (name not in self._waiting)
            elif name in self._waiting and name in self._earlier and found:
                names = (path.with_name(f"{path.stem}.edited-{n}{path.suffix}") for n in count(1))
                moves.append((path, next(n for n in names if not os.path.lexists(n))))
                notes.append(f"kept your edited {name} as {moves[-1][1].name}")
            elif name in self._waiting:
                raise CannotBeMet(
                    f"{quoted(path)} is in the way, and dicegen did not write it",
                    "Move it, or choose another folder with -o",
                    "output",
                    code="in-the-way",
                )
        if stale:
            notes.append(
                f"removed what an earlier run wrote and this one did not: {', '.join(stale)}"
            )
        return moves, notes


@contextmanager
def staged(folder: Path) -> Iterator[Staging]:
    """Hold the folder for one run. Unless `publish` succeeds, it is left as it was."""
    created: list[Path] = []
    try:
        created += takewhile(lambda path: not path.exists(), [folder, *folder.parents])
        with _locked(folder):
            for abandoned in folder.glob(_STAGING_PREFIX + "*"):
                shutil.rmtree(abandoned, ignore_errors=True)
            with tempfile.TemporaryDirectory(prefix=_STAGING_PREFIX, dir=folder) as scratch:
                yield Staging(folder, Path(scratch))
    except OSError as error:
        full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        raise (CannotBeMet if full else BadInput)(
            f"cannot write to the folder {str(folder)!r}: "
            + ("it is a file" if isinstance(error, FileExistsError) else str(error.strerror)),
            "Free some space and try again" if full else "Choose another folder with -o",
            "output",
            code="cannot-write",
        ) from None
    finally:
        for path in created:
            with suppress(OSError):
                path.rmdir()


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Create the folder, and wait until no other run is writing to it."""
    if sys.platform == "win32":
        import msvcrt

        folder.mkdir(parents=True, exist_ok=True)
        with (folder / ".dicegen-lock").open("wb") as lock:
            while True:
                with suppress(OSError):
                    msvcrt.locking(lock.fileno(), msvcrt.LK_LOCK, 1)
                    break
            yield
    else:
        import fcntl

        while True:
            folder.mkdir(parents=True, exist_ok=True)
            handle = os.open(folder, os.O_RDONLY)
            try:
                fcntl.flock(handle, fcntl.LOCK_EX)
                # The run before may have failed, and taken its new folder away again.
                if os.fstat(handle).st_nlink:
                    yield
                    return
            finally:
                os.close(handle)


def _recorded_files(folder: Path) -> dict[str, str]:
    """The files, with their checksums, that the folder's manifest says dicegen wrote."""
    try:
        recorded = dict(read_manifest(folder)["sha256"])
        inside = folder.resolve()
        return {n: s for n, s in recorded.items() if inside in (folder / n).resolve().parents}
    except (BadInput, *DAMAGE):
        return {}
