"""A few words under a field or in a panel, with buttons that act on them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial

from dicegen.studio.advice import Fix
from dicegen.studio.editor import Editor
from dicegen.studio.widgets import box, button, text


@dataclass(frozen=True)
class Action:
    words: str
    act: Callable[[], object] = field(compare=False)


@dataclass(frozen=True)
class Remark:
    """`subject` tells apart remarks that read alike but act on different things."""

    words: str
    actions: tuple[Action, ...] = ()
    warns: bool = False
    subject: object = None


def buttons_for(editor: Editor, fixes: Iterable[Fix], die: str) -> tuple[Action, ...]:
    """Advice that has been followed already has no button."""
    useful = (fix for fix in fixes if editor.draft.applying(fix.values, die) != editor.draft)
    return tuple(Action(fix.words, partial(editor.apply, fix, die)) for fix in useful)


def advised(editor: Editor, message: str, die: str = "", *, warns: bool = False) -> Remark:
    """A message of the library's, with a button for each flag that it advises."""
    words, fixes = editor.advice(message)
    return Remark(words, buttons_for(editor, fixes, die), warns, die)


class Remarks:
    """A place for remarks, which is drawn again only when they change."""

    def __init__(self, classes: str = "") -> None:
        self.whole = box(f"remarks {classes}")
        self._shown: list[Remark] = []

    def show(self, remarks: Iterable[Remark]) -> None:
        remarks = [remark for remark in remarks if remark.words or remark.actions]
        if remarks == self._shown:
            return
        self._shown = remarks
        with self.whole.clear():
            for remark in remarks:
                with box("remark warns" if remark.warns else "remark"):
                    text("p", remark.words)
                    for action in remark.actions:
                        button(action.words).on_click(action.act)
