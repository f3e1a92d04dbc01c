"""The way back through a tab's drafts."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from dicegen.studio.draft import Draft
from dicegen.studio.place import Place

_MOST_STEPS = 200


@dataclass(frozen=True)
class History:
    """Each step is a draft and the place of the edit that led to it."""

    steps: tuple[tuple[Draft, Place], ...] = field(default_factory=lambda: ((Draft(), Place("")),))
    at: int = 0

    @property
    def draft(self) -> Draft:
        return self.steps[self.at][0]

    def then(self, draft: Draft, edited: Place, *, merge: bool = False) -> History:
        """`merge` replaces the last step, so that typing a word is undone at once."""
        steps = (*self.steps[: self.at + (not merge)], (draft, edited))[-_MOST_STEPS:]
        return History(steps, len(steps) - 1)

    def can_move(self, by: int) -> bool:
        return 0 <= self.at + by < len(self.steps)

    def moved(self, by: int) -> History:
        return replace(self, at=self.at + by) if self.can_move(by) else self

    def edited_since(self, good: Draft | None) -> list[Place]:
        """The places that have changed since a draft, the latest first."""
        places = []
        for draft, edited in self.steps[self.at :: -1]:
            if draft == good:
                break
            places.append(edited)
        return places
