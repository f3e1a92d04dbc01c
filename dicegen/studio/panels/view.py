"""The dice in 3D, their faces and their chart, which the browser draws; and rolling them."""

import json
from secrets import choice
from typing import Any

from nicegui import events, ui

from dicegen.core.errors import DiceError
from dicegen.core.face_syntax import split_list
from dicegen.core.rolling import roll
from dicegen.export.preview import face_label
from dicegen.studio.editor import Editor, Shown
from dicegen.studio.form import Form
from dicegen.studio.widgets import attributes, box, button, section, text


def view_panel(form: Form) -> None:
    editor, client = form.editor, ui.context.client

    def call(name: str, *arguments: Any) -> None:
        client.run_javascript(f"studio.{name}(...{json.dumps(arguments)})")

    with attributes(box("view", "section"), aria_label="The dice in 3D"):
        attributes(box(), data_view="stage")
        attributes(box(), data_view="progress", role="status")
        with box("stale") as stale:
            why = attributes(text("span", ""), role="alert")
            button("Undo").on_click(lambda: editor.step(-1))
        with box("actions"):
            attributes(box(), data_view="result", role="status")
            button("Roll", "casino", main=True).on_click(lambda: call("roll", _roll(editor)))
    with section("Faces", "all-faces"):
        text("p", "Click a face to edit it.", "hint aside")
        attributes(box(), data_view="faces")
    drawn: Shown | None = None
    marked: object = None

    def show() -> None:
        nonlocal drawn, marked
        shown, face = editor.state.shown, editor.state.face
        if shown and not (drawn and shown.preview.scene == drawn.preview.scene):
            client.run_javascript(f"studio.show({shown.preview.scene}, {json.dumps(face)})")
        elif face != marked:
            call("mark", face)
        drawn, marked = shown, face
        stale.set_visibility(editor.refusal is not None and not editor.is_current)
        why.set_text(f"{form.unplaced} These are the last good dice.".strip())

    editor.watchers.append(show)
    editor.on_progress = lambda words: call("progress", words)
    ui.on("choose_face", lambda event: _choose_face(editor, event))
    ui.on("toggle_result", lambda event: _toggle(editor, str(event.args)))


def _choose_face(editor: Editor, event: events.GenericEventArguments) -> None:
    dice = editor.state.shown.dice.dice if editor.state.shown else ()
    die, face = event.args["die"], event.args["face"]
    exists = die in range(len(dice)) and face in range(len(dice[die].faces))
    editor.select(editor.state.die, (die, face) if exists else None)


def _toggle(editor: Editor, result: str) -> None:
    written = editor.draft.request.get("without", "")
    removed = list(filter(None, split_list(written)))
    shown = editor.state.shown
    if shown and written == shown.draft.request.get("without"):
        # These are spelled as the chart spells them, even if a run such as 6..8 was typed.
        before, now = shown.preview.resolved.before, shown.dice.distribution
        removed = [str(each) for each in before or () if now and each not in now.counts]
    removed = [each for each in removed if each != result] + [result] * (result not in removed)
    listed = ",".join(each.replace(",", "\\,") for each in removed)
    editor.select(editor.state.die, None)
    editor.edit(editor.draft.asking("without", listed), "chart")


def _roll(editor: Editor) -> dict[str, Any]:
    """The face that each die shows, the result, and how the one leads to the other."""
    if editor.state.shown is None:
        return {"faces": [], "result": "", "detail": ""}
    dice = editor.state.shown.dice
    try:
        ((faces, result),) = roll(dice)
    except DiceError as refusal:
        return {"faces": [], "result": "", "detail": editor.in_words(refusal)}
    places = [
        choice([index for index, own in enumerate(die.faces) if own == face])
        for die, face in zip(dice.dice, faces, strict=True)
    ]
    labels = list(map(face_label, faces))
    if len(faces) == 1:
        detail = labels[0] * (labels[0] != str(result))
    elif not dice.reading.has_one_result:
        detail = " · ".join(f"{d.name}: {x}" for d, x in zip(dice.dice, labels, strict=True))
        result = ""
    else:
        detail = dice.reading.joiner.join(labels)
    if any(entry.get("loaded") for entry in editor.state.shown.preview.entries):
        detail += " (rolled as if not loaded)"
    return {"faces": places, "result": str(result), "detail": detail}
