"""Which dice: notation, faces, weights or a file, and what the solver may do."""

from typing import Any

from dicegen.core.rules import READINGS
from dicegen.studio.draft import Draft
from dicegen.studio.form import Field, Form
from dicegen.studio.panels.gallery import gallery
from dicegen.studio.uploads import ASSET_ENDINGS, DESIGN_ENDINGS
from dicegen.studio.widgets import box, button, folded, section, text

_STARTS = {
    "what": ("Notation", "Notation or a set's name", "2d6, d6+d8, d%, 4dF, sicherman"),
    "faces": ("Faces", "Faces, a line for each die", "1..6, HIT, A=10, pips:5, blank"),
    "weights": ("Weights", "Results and their weights", "miss=5,hit=3,crit=1"),
}
_RULES = {
    "": "Auto",
    **{rule.value: reading.title for rule, reading in READINGS.items()},
}


def source_panel(form: Form) -> None:
    editor = form.editor

    def typed(start: str) -> Field:
        _, label, hint = _STARTS[start]
        return Field(
            start,
            label,
            lambda: editor.draft.typed[start],
            lambda value: editor.draft.restarted(start, value),
            lambda: hint,
            lambda: editor.draft.start == start,
            wide=True,
        )

    def asked(key: str, label: str, hint: str = "", *, switch: bool = False) -> Field:
        def write(value: Any) -> Draft:
            return editor.draft.asking(key, value or None)

        def read() -> Any:
            return editor.draft.request.get(key, False if switch else "")

        return Field(key, label, read, write, lambda: hint, wide=switch)

    def origin() -> None:
        design = editor.draft.design
        own.set_text(f"The faces of “{design.name}”. Click one to edit it." if design else "")

    with section("Dice", "source"), box("fields"):
        _starting_points(form)
        form.segments(
            Field(
                "start",
                "",
                lambda: editor.draft.start if editor.draft.start in _STARTS else None,
                lambda start: editor.draft.restarted(start),
                help="How to say which dice",
                wide=True,
            ),
            {start: words[0] for start, words in _STARTS.items()},
        )
        for start in _STARTS:
            form.text(typed(start), lines=start == "faces")
        own = text("p", "", "hint wide")
        editor.watchers.append(origin)
    with box("after-source"), folded("Rule and solver"):
        form.select(asked("rule", "Rule"), _RULES)
        form.text(asked("without", "Remove results", "2,12"))
        form.text(asked("sides", "Use these sides", "6,6"))
        form.text(asked("max_dice", "Most dice", "auto"))
        form.text(asked("time_limit", "Time limit", "10"), "s")
        form.switch(
            asked("allow_reroll", "Rerolls: allow faces that mean “roll again”", switch=True)
        )
        form.switch(asked("pips", "Pips: show numerals as pips", switch=True))


def _starting_points(form: Form) -> None:
    editor = form.editor
    opening = Field("open", "", str, lambda _: editor.draft, wide=True)
    with form.slot(opening), box("pair"):
        button("Gallery", "apps").on_click(gallery(editor))
        form.picker(
            button("Open", "folder_open", name="Open a design file"),
            "open",
            ", ".join((*DESIGN_ENDINGS, ".zip", *ASSET_ENDINGS)),
            lambda files: Draft.opened(editor.uploads.open_design(files)),
            several=True,
        )
