"""What is known of the dice on screen: their odds, their rule, their checks and their command."""

import asyncio
from collections.abc import Sequence
from typing import Any

from dicegen.report.explain import rule_in_words
from dicegen.studio.command import command_for
from dicegen.studio.form import Field, Form
from dicegen.studio.widgets import attributes, box, button, section, text

_MOST_NOTES = 12
# Changing any element makes the browser go over them all, which the dice should not wait for.
_AFTER_THE_DICE_SECONDS = 0.06


def report_panel(form: Form) -> None:
    editor = form.editor
    with section("Odds", "odds"), form.slot(Field("chart", "", str, lambda _: editor.draft)):
        attributes(box(), data_view="odds")
    with section("How to read them", "reading"):
        rule, story = text("p", "", "rule"), text("p", "", "hint")
    with section("Checks", "checks"):
        lines = [text("p", "", "passed") for _ in range(4)]
        notes = text("p", "", "notes")
    with section("The same from a terminal", "command"):
        with box("line"):
            command = text("code", "")
            copy = button("", "content_copy", name="Copy the command")
        needs = text("p", "", "hint")
    copy.on("click", js_handler=f"() => studio.copy('{command.html_id}')")
    reported = None

    def show() -> None:
        nonlocal reported
        if (shown := editor.state.shown) is None or shown is reported or rule.is_deleted:
            return
        reported, entries = shown, shown.preview.entries
        rule.set_text(rule_in_words(shown.dice))
        story.set_text(" ".join(shown.preview.notes))
        for line, words in zip(lines, check_lines(entries), strict=True):
            line.set_text(words)
        notes.set_text(editor.in_words("\n".join(_notes(entries))))
        for label, words in zip(
            (command, needs), command_for(shown.draft, shown.dice), strict=True
        ):
            label.set_text(words)

    loop = asyncio.get_running_loop()
    editor.watchers.append(lambda: loop.call_later(_AFTER_THE_DICE_SECONDS, show))


def check_lines(entries: Sequence[dict[str, Any]]) -> list[str]:
    """Dice are shown only once they pass. Each figure is that of the die nearest to failing."""

    def of(entry: dict[str, Any]) -> str:
        return f" ({entry['name']})" if len(entries) > 1 else ""

    volume = sum(entry["volume_mm3"] for entry in entries) / 1000
    lines = [f"Watertight, with every mark inside its face; {volume:.1f}\xa0cm³ in all", "", ""]
    if marked := [entry for entry in entries if entry["narrowest_mm"] is not None]:
        fine = min(marked, key=lambda entry: entry["narrowest_mm"] - entry["limits"].width)
        lines[1] = (
            f"Finest stroke or gap {fine['narrowest_mm']:.2f} mm{of(fine)}; "
            f"the {fine['profile']} profile needs {fine['limits'].width:g}"
        )
        shallow = min(marked, key=lambda entry: entry["depth_mm"] - entry["limits"].depth)
        lines[2] = f"Engraved {shallow['depth_mm']:g} mm deep; it needs {shallow['limits'].depth:g}"
    fair = [entry for entry in entries if "loaded" not in entry]
    worst = max(fair, key=lambda entry: entry["centre_of_mass_offset_mm"], default=None)
    if worst is None:
        return [*lines, ""]
    offset = worst["centre_of_mass_offset_mm"]
    return [*lines, f"Centre of mass {offset:.3f} mm from the centre{of(worst)}"]


def _notes(entries: Sequence[dict[str, Any]]) -> list[str]:
    """A note that several dice share stands once."""
    owners: dict[str, list[str]] = {}
    for entry in entries:
        for note in entry["notes"]:
            owners.setdefault(note, []).append(entry["name"])
    lines = [f"{', '.join(names)}: {note}" for note, names in owners.items()]
    more = len(lines) - _MOST_NOTES
    return lines[:_MOST_NOTES] + [f"{more} more notes are in card.txt"] * (more > 0)
