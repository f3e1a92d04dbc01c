"""One tab of the studio."""

from asyncio import Task
from collections.abc import MutableMapping
from dataclasses import replace

from nicegui import app, background_tasks, ui

from dicegen.studio.editor import Editor, TabState
from dicegen.studio.form import Field, Form
from dicegen.studio.history import History
from dicegen.studio.memory import keeper, recalled, replay
from dicegen.studio.panels.downloads import Shelf, download_dialog, save_design
from dicegen.studio.panels.face import face_panel
from dicegen.studio.panels.icons import icon_picker
from dicegen.studio.panels.odds import odds_panel
from dicegen.studio.panels.options import options_panel
from dicegen.studio.panels.report import report_panel
from dicegen.studio.panels.source import source_panel
from dicegen.studio.panels.view import view_panel
from dicegen.studio.panels.ways import ways_panel
from dicegen.studio.uploads import Uploads
from dicegen.studio.widgets import attributes, box, button, text
from dicegen.studio.workers import Workers

_PATIENCE_SECONDS = 60
_HEAD = '<link rel="stylesheet" href="/assets/studio.css"><script src="/assets/studio.js"></script>'


async def studio_page(
    workers: Workers, uploads: Uploads, shelf: Shelf, builds: MutableMapping[str, Task[None]]
) -> None:
    """`builds` holds the task that builds for each open tab."""
    ui.add_head_html(_HEAD)
    ui.colors(primary="#f2b84b", dark="#232730", dark_page="#101217")
    client = ui.context.client
    # Only the connection says which tab this is.
    await client.connected()
    if not client.has_socket_connection:
        return
    kept = app.storage.tab
    # A reloaded page lingers in case it reconnects. Its build must not overwrite newer work.
    tab = str(client.tab_id)
    if earlier := builds.get(tab):
        earlier.cancel()
    editor = Editor(kept.get("state", TabState()), workers, uploads)
    try:
        own, latest = await client.run_javascript("studio.keptNames()", timeout=_PATIENCE_SECONDS)
        is_forgotten = own and "state" not in kept
        steps = await recalled(editor, client, "sessionStorage") if is_forgotten else ()
    except TimeoutError:
        return
    if steps:
        editor.state = TabState(History(steps[:1]))
    form, pick_icon = Form(editor), icon_picker()
    editor.watchers += [lambda: kept.update(state=editor.state), form.show, keeper(editor, client)]
    with box("studio"):
        _header(form, shelf)
        with box("pane left"):
            source_panel(form, "" if own else str(latest))
            options_panel(form, pick_icon)
        with box("pane middle"):
            view_panel(form)
        with box("pane right"):
            face_panel(form, pick_icon)
            odds_panel(form)
            ways_panel(editor)
            report_panel(editor)
    editor.announce()
    building = builds[tab] = background_tasks.create(editor.keep_building())
    client.on_delete(lambda: building.cancel())
    if steps:
        background_tasks.create(replay(editor, steps))


def _header(form: Form, shelf: Shelf) -> None:
    editor = form.editor
    name = Field(
        "name",
        "",
        lambda: editor.draft.name,
        lambda typed: replace(editor.draft, name=typed),
        lambda: editor.preview.found.bare.name if editor.preview else "",
        help="The set's name",
    )
    with box(tag="header"):
        attributes(box(tag="img"), src="/assets/logo.svg", alt="")
        text("h1", "dicegen")
        with box("set-name"):
            form.text(name)
        undo = button("", "undo", name="Undo (Ctrl+Z)").on_click(lambda: editor.step(-1))
        redo = button("", "redo", name="Redo (Ctrl+Shift+Z)").on_click(lambda: editor.step(1))
        save = button("Save design", "save", name="Save design").classes("save")
        save.on_click(lambda: save_design(editor))
        button("Download", "download", main=True).on_click(download_dialog(editor, shelf))
    ui.on("step", lambda event: editor.step(-1 if event.args == -1 else 1))

    def show() -> None:
        undo.set_enabled(editor.state.history.can_move(-1))
        redo.set_enabled(editor.state.history.can_move(1))

    editor.watchers.append(show)
