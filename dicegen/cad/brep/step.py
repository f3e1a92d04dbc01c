"""STEP files. The same shape and name always give the same bytes."""

import io
import re
from typing import Any

from OCP.IFSelect import IFSelect_RetDone
from OCP.Interface import Interface_Static
from OCP.Message import Message, Message_Gravity
from OCP.STEPControl import STEPControl_AsIs, STEPControl_Writer

from dicegen.cad.brep.topology import Shape
from dicegen.core.errors import CannotBeMet, quoted
from dicegen.version import __version__


def step_bytes(shape: Shape, name: str) -> bytes:
    writer = STEPControl_Writer()
    configure(writer)
    transferred = writer.Transfer(shape, STEPControl_AsIs) == IFSelect_RetDone
    return step_text(writer, transferred, name).encode("ascii")


def configure(writer: Any) -> None:
    for printer in Message.DefaultMessenger_s().Printers():
        printer.SetTraceLevel(Message_Gravity.Message_Fail)
    # Curves in surface coordinates would double the file; importers derive their own.
    Interface_Static.SetIVal_s("write.surfacecurve.mode", 0)
    writer.Model(True)


def step_text(writer: Any, transferred: bool, name: str) -> str:
    stream = io.BytesIO()
    if not transferred or writer.WriteStream(stream) != IFSelect_RetDone:
        raise CannotBeMet(
            f"OpenCASCADE could not write {quoted(name)} as STEP",
            "Leave step out of --format",
            code="kernel-failed",
        )
    return _named(stream.getvalue().decode("ascii"), step_string(name))


def step_string(text: str) -> str:
    """Text as an ISO 10303-21 string: anything but plain characters is spelled in hexadecimal."""

    def spelled(found: re.Match[str]) -> str:
        wide = any(ord(character) > 0xFFFF for character in found[0])
        digits = found[0].encode("utf-32-be" if wide else "utf-16-be", "replace").hex().upper()
        return f"\\X{4 if wide else 2}\\{digits}\\X0\\"

    return "'" + re.sub(r"[^A-Za-z0-9 _.+%-]+", spelled, text) + "'"


def _named(step: str, name: str) -> str:
    """Replace the clock time, and the product name, which counts the files of a process."""
    program = f"'dicegen {__version__}'"
    header = f"FILE_NAME({name},'2000-01-01T00:00:00',(''),(''),{program},{program},'');"
    step = re.sub(r"FILE_NAME\(.*?\);", lambda _: header, step, count=1, flags=re.DOTALL)
    return re.sub(r"'Open CASCADE STEP translator [^']*'", lambda _: name, step)
