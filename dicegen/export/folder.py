"""The output folder, changed all at once or not at all."""

import errno
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from itertools import takewhile
from pathlib import Path
from typing import Any

from dicegen.core.errors import BadInput, CannotBeMet
from dicegen.export.earlier_files import make_way, manifest_bytes
from dicegen.formats.manifest_reader import MANIFEST

_STAGING_PREFIX = ".dicegen-staging-"


class Staging:
    """Files that wait, under numbered names, until all of them have passed their checks."""

    def __init__(self, folder: Path, scratch: Path) -> None:
        self._folder = folder
        self._scratch = scratch
        self._waiting: dict[str, Path] = {}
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

    def publish(self, manifest: dict[str, Any]) -> list[str]:
        """Move everything into place, and say what became of earlier files."""
        self.add(MANIFEST, manifest_bytes(manifest))
        leaving, notes = make_way(self._folder, self._scratch, self.checksums)
        moves = leaving + [(path, self._folder / name) for name, path in self._waiting.items()]
        # The old manifest leaves first and the new one comes last, so even a run that is killed
        # here leaves no manifest that disagrees with its files.
        started = []
        try:
            for source, target in moves:
                target.parent.mkdir(parents=True, exist_ok=True)
                started.append((source, target))
                source.replace(target)
        except BaseException:
            for source, target in reversed(started):
                if not os.path.lexists(source):
                    target.replace(source)
            raise
        for source, _ in leaving:
            with suppress(OSError):
                source.parent.rmdir()
        return notes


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
        from filelock import FileLock

        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / ".dicegen-lock"):
            yield
    else:
        # Here the folder itself can be locked, which spares filelock's slow import.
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
