"""The groups of options that say how dice look and are printed, as one class."""

from dataclasses import dataclass

from dicegen.model.options.box import BoxOptions
from dicegen.model.options.declaration import Unset, declared_options
from dicegen.model.options.logos import FaceOptions
from dicegen.model.options.marks import MarkOptions
from dicegen.model.options.patterns import PatternOptions
from dicegen.model.options.physics import PhysicsOptions
from dicegen.model.options.printing import PrintOptions
from dicegen.model.options.shape import SolidOptions


@dataclass(frozen=True, kw_only=True, init=False, repr=False, eq=False)
class StyleOptions(
    PhysicsOptions[Unset],
    BoxOptions[Unset],
    PrintOptions[Unset],
    PatternOptions[Unset],
    FaceOptions,
    MarkOptions[Unset],
    SolidOptions[Unset],
):
    """The fields that `Style` and `Settings` share."""


STYLE_OPTIONS = declared_options(reversed(StyleOptions.__bases__))
