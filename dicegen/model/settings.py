"""Options resolved once: what the user said, with every default filled in."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Never

from dicegen.model.colours import contrasting_mark, die_colours, mix_colours
from dicegen.model.options.style_groups import STYLE_OPTIONS, StyleOptions
from dicegen.model.profiles import Profile, profile_for, usual_depth
from dicegen.model.style import Style

# Print services turn down a file that is finer than their limits.
_STRICT_PROCESSES = ("sls", "metal")
_DEFAULTS = {key: option.default for key, option in STYLE_OPTIONS.items()}


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Settings(StyleOptions[Never]):
    """The options of one die, or of a whole set. The defaults here depend on other options.

    An option is still None where that means "none", as for `loaded`, or where only the plan can
    choose, as for `size`. `style` is what the user said. `process` is the name of our own profile
    that `profile` is, or is based on. `palette` has the colours that marks of the set have of their
    own, so that each is the same material on every die.
    """

    style: Style
    process: str
    profile: Profile  # type: ignore[assignment]
    depth: float
    fit: str
    thicken: bool
    colour: str
    mark_colour: str
    palette: tuple[str, ...] = ()

    @property
    def colours(self) -> tuple[str, ...]:
        """The colour of each material. A pattern's is a tint between the body's and the marks'."""
        colours = self.colour, self.mark_colour, *self.palette
        if not (self.pattern or self.face_art) or self.inlay:
            return colours
        return *colours, mix_colours(self.colour, self.mark_colour, 1 / 3)

    @property
    def pattern_material(self) -> int:
        """The index in `colours` for a pattern. An inlay fills it as it does the marks."""
        return 1 if self.inlay else 2 + len(self.palette)

    def material_of(self, colour: str | None) -> int:
        """Return the index in `colours` for a mark's own colour, or for a mark with none."""
        return 2 + self.palette.index(colour) if colour else 1


def resolve_settings(
    style: Style, palette: tuple[str, ...] = (), body: str | None = None
) -> Settings:
    """Return the style with every default filled in.

    `body` is the colour that was chosen for the die within its set.
    """
    if style.pattern == "none":
        # It switches off the pattern of a design file or of the set, and its options too.
        depth = style.pattern_depth if style.face_art else None
        style = replace(style, pattern=None, pattern_scale=None, pattern_depth=depth)
    chosen, profile = style.profile, profile_for(style.profile)
    colour = body or die_colours(style)[0]
    process = chosen.get("base", "general") if isinstance(chosen, Mapping) else profile.name
    derived: dict[str, Any] = {
        "process": process,
        "fit": "strict" if style.order or process in _STRICT_PROCESSES else "keep",
        "depth": usual_depth(profile),
        "thicken": style.font_weight is None,
        "colour": colour,
        "mark_colour": contrasting_mark(colour),
    }
    values: dict[str, Any] = _DEFAULTS | derived | style.given() | {"profile": profile}
    return Settings(style=style, palette=palette, **values)
