"""Frozen dataclasses that are quick to define."""

from dataclasses import MISSING, FrozenInstanceError, dataclass, field, fields
from typing import Any, NoReturn, TypeVar, dataclass_transform

Class = TypeVar("Class", bound=type)


@dataclass_transform(frozen_default=True, eq_default=False, field_specifiers=(field,))
def record(cls: Class) -> Class:
    """Like `dataclass(frozen=True, eq=False)`, but with methods that are not compiled anew.

    Compiling them for each of our classes took a third as long as importing numpy.
    """
    # Without a docstring, `dataclass` would work one out.
    cls.__doc__ = cls.__doc__ or cls.__name__
    declared = fields(dataclass(init=False, repr=False, eq=False)(cls))
    defaults = {each.name: each.default for each in declared}
    unset = [each for each in declared if each.default is MISSING]

    def initialise(self: Any, *ordered: Any, **named: Any) -> None:
        values = vars(self)
        if len(ordered) == len(defaults) and not named:
            values.update(zip(defaults, ordered, strict=False))
            return
        values.update(defaults)
        values.update(zip(defaults, ordered, strict=False), **named)
        if len(ordered) + len(named) > len(defaults) or len(values) > len(defaults):
            raise TypeError(f"{cls.__name__} takes only {', '.join(defaults)}")
        for each in unset:
            if values[each.name] is MISSING:
                factory: Any = each.default_factory
                if factory is MISSING:
                    raise TypeError(f"{cls.__name__} needs {each.name}")
                values[each.name] = factory()

    def describe(self: Any) -> str:
        return f"{cls.__name__}({', '.join(f'{k}={getattr(self, k)!r}' for k in defaults)})"

    methods = {"init": initialise, "repr": describe, "setattr": _refuse, "delattr": _refuse}
    for name, method in methods.items():
        setattr(cls, f"__{name}__", method)
    return cls


def _refuse(self: object, name: str, value: object = None) -> NoReturn:
    raise FrozenInstanceError(f"cannot change {name!r}")
