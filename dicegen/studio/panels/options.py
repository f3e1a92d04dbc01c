"""A field for every option of `Style`: the main ones laid out here, and the rest as declared."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from dicegen.core.options.declare import file_path
from dicegen.core.profiles import PROFILES
from dicegen.core.style import OPTION_GROUPS, OPTIONS
from dicegen.shapes.catalogue import SHAPES
from dicegen.studio.draft import Draft
from dicegen.studio.editor import Editor
from dicegen.studio.form import Field, Form
from dicegen.studio.widgets import attributes, box, folded, section

_MAIN = {
    "Shape": ("shape", "size", "edge", "radius", "layout"),
    "Marks": ("font", "depth", "profile", "colour", "mark_colour"),
}
# The download dialog asks for an order.
_ELSEWHERE = ("order",)
_LABELS = {
    "edge": "Edges",
    "radius": "Edge radius",
    "layout": "Numbering",
    "depth": "Engraving depth",
    "profile": "Print profile",
    "colour": "Body colour",
    "six_nine": "6 and 9",
    "loaded": "Load toward",
}
_UNITS = {"MM": "mm", "DEGREES": "°", "PERCENT": "%", "WxD": "mm"}
_UNSET = {"loaded": "none", "insert": "none", "shrinkage": "0", "copies": "1"}
_MEASURED = {"size": "size_mm", "depth": "depth_mm"}
_SWATCHES = (
    *("#b3263a", "#d9541e", "#e8b21e", "#1d7a55", "#11707e", "#1f5fa8"),
    *("#6a3fa0", "#d46a9f", "#fff8e7", "#9aa1ad", "#3a4252", "#1b1d22"),
)


def options_panel(form: Form) -> None:
    with box("options"):
        _scope(form)
        for title, keys in _MAIN.items():
            with section(title, ""), box("fields"):
                for key in keys:
                    _option(form, key)
        placed = {key for keys in (*_MAIN.values(), _ELSEWHERE) for key in keys}
        for group, members in OPTION_GROUPS.items():
            with folded(f"More on {group}" if group.title() in _MAIN else group.capitalize()):
                rest = [key for key in members if key not in placed]
                for key in sorted(rest, key=lambda key: OPTIONS[key].is_switch):
                    _option(form, key)


def _scope(form: Form) -> None:
    """Whether the options below are the set's or one die's."""
    editor = form.editor

    def names() -> list[str]:
        return [entry["name"] for entry in editor.preview.entries] if editor.preview else []

    def write(die: str | None) -> Draft:
        editor.select(die or "", editor.state.face)
        return editor.draft

    field = Field("die", "Change", lambda: editor.state.die, write, when=lambda: len(names()) > 1)
    with box("scope"):
        control = form.select(field, {})
    form.offer(control, lambda: {"": "All dice"} | {name: f"Only {name}" for name in names()})


def _option(form: Form, key: str) -> None:
    editor, option = form.editor, OPTIONS[key]
    default = found[1] if (found := re.search(r"\(default: ([^)]*)\)", option.help)) else ""
    field = Field(
        key,
        _LABELS.get(key, key.replace("_", " ").capitalize()),
        lambda: _as_text(editor.draft.option(editor.state.die, key)),
        lambda value: editor.draft.with_option(editor.state.die, key, value),
        partial(_hint, editor, key, default),
        help=option.help[0].upper() + option.help[1:],
    )
    chosen = replace(field, read=lambda: _as_text(_in_force(editor, key)) or default)
    if option.read is file_path:
        upload = replace(field, read=lambda: editor.draft.option(editor.state.die, key), wide=True)
        form.upload(upload, ".ttf, .otf, .woff2, .woff, .ttc" if key == "font" else "")
    elif option.is_switch:
        _switch(form, field, default)
    elif key == "edge":
        form.segments(replace(chosen, wide=True), {word: word.title() for word in option.choices})
    elif key == "shape":
        chosen = replace(field, read=lambda: _as_text(_in_force(editor, key)))
        _select(form, chosen, ["", *SHAPES])
    elif option.choices or key == "profile":
        usual = [] if default in (choices := option.choices or list(PROFILES)) else [default]
        _select(form, chosen, [*usual, *choices])
    elif option.metavar == "HEX":
        _colour(form, field)
    else:
        form.text(field, _UNITS.get(option.metavar or "", ""))


def _select(form: Form, field: Field, words: list[str]) -> None:
    """A design's own value, such as a profile that it defines, joins the choices."""

    def choices() -> dict[str, str]:
        listed = {word: word.replace("-", " ").capitalize() or "Auto" for word in words}
        return {field.read(): field.read()} | listed if field.read() not in listed else listed

    form.offer(form.select(field, {}), choices)


def _switch(form: Form, field: Field, default: str) -> None:
    editor, key = form.editor, field.key
    if default:
        # Leaving it to dicegen is not the same as either answer.
        answers = {"": "Auto", "true": "Yes", "false": "No"}
        form.select(replace(field, read=lambda: _as_text(_in_force(editor, key))), answers)
        return

    def write(on: bool) -> Draft:
        overrules = editor.state.die and not OPTIONS[key].whole_set and editor.draft.option("", key)
        return field.write(on if on or overrules else None)

    label = f"{field.label}: {OPTIONS[key].help}"
    form.switch(Field(key, label, lambda: bool(_in_force(editor, key)), write, wide=True))


def _colour(form: Form, field: Field) -> None:
    """A swatch that opens the browser's colour picker, and the value as text."""
    editor, control = form.editor, form.text(field)
    with control.add_slot("prepend"):
        swatch = box("swatch", "input")
        with attributes(box(tag="datalist")) as palette:
            for colour in _SWATCHES:
                attributes(box(tag="option"), value=colour)
    attributes(swatch, type="color", list=palette.html_id, aria_label=f"Pick {field.label.lower()}")
    swatch.on(
        "input",
        lambda event: editor.edit(field.write(str(event.args)), field.key, typing=True),
        js_handler="(event) => emit(event.target.value)",
        throttle=0.1,
    )

    def show() -> None:
        entries = editor.preview.entries if editor.preview and editor.is_current else []
        for entry in [entry for entry in entries if editor.state.die in ("", entry["name"])][:1]:
            attributes(swatch, value=entry["colours"][field.key != "colour"])

    editor.watchers.append(show)


def _in_force(editor: Editor, key: str) -> Any:
    own = editor.draft.option(editor.state.die, key)
    return editor.draft.option("", key) if own is None else own


def _hint(editor: Editor, key: str, default: str) -> str:
    """What holds while the field is empty."""
    if editor.state.die and (inherited := editor.draft.option("", key)) is not None:
        return str(getattr(inherited, "name", _as_text(inherited)))
    if key in _MEASURED and editor.preview and _in_force(editor, key) is None and editor.is_current:
        entries = [e for e in editor.preview.entries if editor.state.die in ("", e["name"])]
        if len(values := {_as_text(entry[_MEASURED[key]]) for entry in entries}) == 1:
            return values.pop()
    stated = default and not default.startswith("by ")
    return default.partition(",")[0] if stated else _UNSET.get(key, "auto")


def _as_text(value: Any) -> str:
    if isinstance(value, Mapping):
        return f"{value.get('name', 'own')} (from the design)"
    if isinstance(value, tuple | list):
        return "x".join(map(_as_text, value))
    if isinstance(value, bool | float):
        return str(value).lower().removesuffix(".0")
    return "" if value is None else str(value)
