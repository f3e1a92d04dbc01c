"""Where a solid can come to rest, and whether its results are equally likely by symmetry."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from dicegen.core.errors import CannotBeMet
from dicegen.shapes.forms import Form, Polyhedron
from dicegen.shapes.solid import Solid
from dicegen.shapes.symmetry import alike_flats


def stable_flats(form: Form) -> set[int]:
    """The flats that have the centre of mass straight above some point of them."""
    if not isinstance(form, Polyhedron):
        return set(range(len(form.normals)))
    beyond = (form.normals * form.offsets[:, None]) @ form.normals.T - form.offsets
    return set(np.flatnonzero(beyond.max(axis=1) < 1e-9 * form.reach).tolist())


def check_landings(solid: Solid) -> None:
    """Every flat that it can rest on gives a result, and it can rest on each that does."""
    stable, landings = stable_flats(solid.form), {way.rest for way in solid.landings}
    faults = {
        "can rest on {} of its faces that give no result": stable - landings,
        "cannot rest on {} of its faces, whose results would never show": landings - stable,
    }
    for fault, flats in faults.items():
        if flats:
            problem = f"this {solid.shape} {fault.format(len(flats))}"
            raise CannotBeMet(
                problem, "Use other proportions or another shape", "shape", code="unsuitable-shape"
            )


def fair_by_symmetry(solid: Solid, labels: Sequence[int]) -> bool:
    """Whether every label has as many landings of each kind. Landing i shows `labels[i]`.

    Landings are of one kind when a symmetry of the solid carries one to the other.
    """
    kinds = alike_flats(solid.form, [way.rest for way in solid.landings]).tolist()
    shares = Counter(zip(kinds, labels, strict=True))
    different = set(labels)
    return all(len({shares[kind, label] for label in different}) == 1 for kind in set(kinds))
