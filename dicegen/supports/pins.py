"""Pins under the tips that would start in mid-air. Points are in the file's coordinates."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from dicegen.cad.blueprint import Hull
from dicegen.shapes.arrays import Floats, frames, unit
from dicegen.shapes.forms import Form
from dicegen.supports import props

# In mm.
_RADIUS, _LEAST_RADIUS = 0.2, 0.04
# In mm: how far a pin enters a corner, where it harms no mark.
_CORNER_DEPTH = 0.1
_UP = np.array([0.0, 0.0, 1.0])


@dataclass
class _Pin:
    """It stands on a `flat`, or else on a corner of a bumper or of a curved side."""

    tip: Floats
    outward: Floats
    flat: int | None
    radius: float = _RADIUS

    @property
    def contact(self) -> Floats:
        """Uphill of the tip, so that most of the pin is on the face and little over the mark."""
        if self.flat is None:
            return self.tip
        uphill = unit(_UP - self.outward[2] * self.outward + 1e-9 * frames(self.outward)[1])
        return self.tip + self.radius / 2 * uphill


class Pins:
    """The pins of one placed die."""

    def __init__(self, form: Form, placement: Floats) -> None:
        self._normals = form.normals @ placement[:3, :3].T
        self._offsets = form.offsets + self._normals @ placement[:3, 3]
        self._pins: list[_Pin] = []

    def __len__(self) -> int:
        return len(self._pins)

    @property
    def covered_area(self) -> float:
        """The most, in mm2, that the pins can cover of the marks' walls, if they wind about."""
        return sum(12 * pin.radius * props.PIN_DEPTH for pin in self._pins)

    def hold(self, tips: Floats) -> None:
        """Lowest first, as the pin of one tip may cover the next."""
        contacts: list[Floats] = []
        for tip in tips[np.argsort(tips[:, 2], kind="stable")]:
            if contacts and np.linalg.norm(tip - contacts, axis=1).min() < 0.65 * _RADIUS:
                continue
            heights = self._normals @ tip - self._offsets
            flat = int(heights.argmax())
            outward = self._normals[flat]
            if abs(heights[flat]) < 1e-4:
                self._pins.append(_Pin(tip - heights[flat] * outward, outward, flat))
            else:
                self._pins.append(_Pin(tip, outward, None))
            contacts.append(self._pins[-1].contact)

    def open_mark(self, bubble: Floats) -> bool:
        """If pins have sealed a small mark, make them thinner and say that they had."""
        if (self._offsets - bubble @ self._normals.T).min(axis=1).max() < 0.25:
            return False
        near = [
            pin
            for pin in self._pins
            if np.linalg.norm(bubble - pin.contact, axis=1).min() < 1.5 * pin.radius
        ]
        for pin in near:
            pin.radius = max(0.55 * pin.radius, _LEAST_RADIUS)
        return bool(near)

    def nudge(self) -> None:
        """Change every pin a little, to part surfaces that touch along a line by chance."""
        for pin in self._pins:
            pin.radius *= 1.013

    def pieces(self) -> Iterator[Hull]:
        for pin in self._pins:
            depth = _CORNER_DEPTH if pin.flat is None else props.PIN_DEPTH
            head, post = props.pin(pin.contact, pin.outward, pin.radius, depth)
            yield from (Hull(head, pin.flat), Hull(post))
