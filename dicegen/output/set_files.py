"""The last stage of the pipeline: from built dice to all the files of a set."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from hashlib import sha256
from pkgutil import resolve_name

from dicegen.building.built_box import BuiltBox, build_box
from dicegen.building.built_dice import BuiltDie, BuiltGroup, PrintedPart
from dicegen.inputs.design_files.writer import DESIGN, design_files, with_chosen_options
from dicegen.model.findings import Finding, Fix, warning
from dicegen.model.style import Style
from dicegen.output.cards.text import card_text
from dicegen.output.contrast import contrast_findings
from dicegen.output.format_writer import FormatWriter, PartOutput, SetOutput
from dicegen.output.formats import FORMATS, options_for_3mf
from dicegen.output.manifest import DieEntry, Json, Manifest, PartEntry
from dicegen.output.meshes.slicer_steps import two_colour_steps
from dicegen.printing.loaded.landing_estimate import set_estimate
from dicegen.version import __version__


def write_set(
    groups: Iterable[BuiltGroup], output: SetOutput, box: BuiltBox | None = None
) -> Manifest:
    """Put every file but the manifest in the output's store, and return the manifest.

    If the set has a box and none is given, it is built here, once all the dice are known.
    """
    writer, plans = _SetWriter(output), []
    for group, stem in zip(groups, output.group_stems.values(), strict=True):
        writer.add_group(group, stem)
        if output.plan.settings.box:
            plans += [die.plan for die in group.dice]
    if plans:
        writer.add_box(box or build_box(output.plan.source, plans))
    return writer.finish()


def format_writers(output: SetOutput) -> list[FormatWriter]:
    """Return a writer for each of the chosen formats, in the order of the registry."""
    rows = (row for name, row in FORMATS.items() if name in output.formats.names)
    return [resolve_name(f"{__package__}.{row.writer}")(output) for row in rows]


class _SetWriter:
    """Passes each group to the writers, and then adds the design file and the text card."""

    def __init__(self, output: SetOutput) -> None:
        self._output, self._dice = output, output.plan.source
        self._format_writers = format_writers(output)
        self._order_writer: FormatWriter | None = None
        if output.plan.settings.order:
            # Its pictures need Pillow. It comes last, because it packs the other writers' files.
            from dicegen.output.print_service_order import OrderWriter

            self._order_writer = OrderWriter(output)
        self._writers = [*self._format_writers, *filter(None, [self._order_writer])]
        self._chosen_options: list[Style] = []
        # A writer may add a part's file later, so each part's files are kept by reference, with
        # the prefix of their manifest keys.
        self._entries: list[tuple[DieEntry, dict[str, dict[str, str]]]] = []
        self._set_part_files: dict[str, dict[str, str]] = {}
        self._set_parts: dict[str, Json] = {}

    def add_group(self, group: BuiltGroup, stem: str) -> None:
        """Write the files of one die and its parts, or of one roller."""
        main, *others = group.parts
        files = {"": self._add_part(main, group.dice, stem)}
        for part in others:
            own_stem = self._output.stems.claim(f"{stem}-{part.plan.role}")
            files[f"{part.plan.role}-"] = self._add_part(part, group.dice, own_stem)
        for writer in self._writers:
            writer.add_group(group)
        if group.assembly:
            self._set_parts[main.plan.role.value] = PartEntry.of(group.assembly).as_json()
        self._entries += [(DieEntry.of(die, others), files) for die in group.dice]
        self._output.findings += [f for die in group.dice for f in contrast_findings(die.plan)]
        self._chosen_options += [die.plan.pinned for die in group.dice]

    def add_box(self, box: BuiltBox) -> None:
        """Write the files of the box's two halves."""
        for part in box.parts:
            role = part.plan.role.value
            stem = self._output.stems.claim(role)
            self._set_part_files[f"{role}-"] = self._add_part(part, (), stem)
            self._set_parts[role] = PartEntry.of(part.model).as_json()
        self._set_parts["box"] = box.as_json()
        self._output.findings += box.findings

    def finish(self) -> Manifest:
        """Write the files of the whole set, and return the manifest."""
        output = self._output
        # Pictures and cards are finished first, while the STEP worker is still busy.
        for writer in self._format_writers:
            writer.finish()
        for writer in self._format_writers:
            writer.flush()
        if self._order_writer:
            self._order_writer.finish()
        output.files |= _with_prefixes(self._set_part_files)
        design_checksum = self._write_design()
        entries = [self._with_files(entry, files) for entry, files in self._entries]
        described = [entry.as_json() for entry in entries]
        steps = two_colour_steps(output.extruders, output.plan.settings.slicer, output.files)
        output.add_file("card", "card.txt", card_text(output.plan, described, steps).encode())
        findings = [
            *self._idle_option_findings(),
            *output.fonts.findings(),
            *output.findings,
        ]
        return Manifest(
            source=self._dice,
            file_findings=findings,
            dice=entries,
            files=output.files,
            set_parts=self._set_parts,
            plates=output.plates,
            estimated=set_estimate(self._dice, described),
            design_sha256=design_checksum,
            sha256=dict(output.store.checksums),
        )

    def _add_part(self, part: PrintedPart, dice: tuple[BuiltDie, ...], stem: str) -> dict[str, str]:
        """Pass a part to the writers, and return the mapping in which they list its files."""
        part_output = PartOutput(part, dice, self._output.extruders.printable(part), stem)
        for writer in self._writers:
            writer.add_part(part_output)
        return part_output.files

    def _write_design(self) -> str:
        """Write the design file and its assets. Return one checksum of them and of the version."""
        digest, store = sha256(__version__.encode()), self._output.store
        design = with_chosen_options(self._dice, self._chosen_options)
        for name, data in design_files(design).items():
            digest.update(store.checksums[store.add(name, data)].encode())
        self._output.files["design"] = DESIGN
        return digest.hexdigest()

    def _with_files(self, entry: DieEntry, of_parts: Mapping[str, Mapping[str, str]]) -> DieEntry:
        """Return a die's entry with the names of all its files."""
        files = _with_prefixes(of_parts) | self._output.die_files[entry.name]
        bare = tuple(name for name in files.values() if name in self._output.without_supports)
        note = "the STEP files hold the dice alone; the mesh files have the fins and bumpers"
        notes = [Finding("info", "step-without-supports", note, (entry.name,))] if bare else []
        return replace(
            entry, files=files, without_supports=bare, findings=(*entry.findings, *notes)
        )

    def _idle_option_findings(self) -> list[Finding]:
        """Return a warning for options that only a 3MF file would have used."""
        formats = self._output.formats.names
        is_used = {"inlay": True, "copies": "stickers" in formats, "bed": self._dice.style.box}
        idle = [option for option in options_for_3mf(self._dice) if not is_used.get(option)]
        if "3mf" in formats or not idle:
            return []
        options = ", ".join(f"`{option}`" for option in idle)
        message = f"Without 3mf in `format`, {options} changed nothing."
        is_of_the_set = all(getattr(self._dice.style, option) for option in idle)
        fixes = [Fix.of(**dict.fromkeys(idle))] if is_of_the_set else []
        return [warning("idle-option", message, *fixes)]


def _with_prefixes(of_parts: Mapping[str, Mapping[str, str]]) -> dict[str, str]:
    """Return the files of several parts in one mapping, with keys such as `blank-stl`."""
    return {prefix + key: name for prefix, own in of_parts.items() for key, name in own.items()}
