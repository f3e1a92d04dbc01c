"""Built dice on the picture sheet."""

from dicegen.core.dice import DiceSet
from dicegen.parts.built import BuiltDie
from dicegen.parts.model import Model
from dicegen.pictures.faces import FaceView, face_view
from dicegen.pictures.sheet import Sheet
from dicegen.plan.die import Plan
from dicegen.report.explain import rule_in_words
from dicegen.shapes.solid import Spot


def new_sheet(dice: DiceSet) -> Sheet:
    return Sheet(dice.name, rule_in_words(dice))


def draw_die(sheet: Sheet, built: BuiltDie, roller: Model | None = None) -> None:
    plan = built.plan
    title = f"{built.name}  ·  {plan.solid.shape}, {plan.engraving.size:g} mm"
    title += f"  ·  read {plan.solid.reading}"
    sheet.add_die(title, (roller or built.model).mesh, face_views(built), plan.settings.colours)


def face_views(built: BuiltDie) -> list[FaceView]:
    """A view for each landing, in the order in which the die lists its faces."""
    plan = built.plan
    listed = {face: index for index, face in enumerate(plan.die.faces)}
    order = sorted(range(len(plan.faces)), key=lambda landing: listed[plan.faces[landing]])
    part, spots = plan.blueprint.parts[0], shown_spots(plan)
    return [face_view(part, spots[i], plan.engraving.degrees[i]) for i in order]


def shown_spots(plan: Plan) -> list[Spot]:
    """A spot for each landing. Where results share flats, each takes another, so all are seen."""
    choices = []
    for way, pockets in zip(plan.solid.landings, plan.engraving.pockets, strict=True):
        marked = {pocket.flat for pocket in pockets}
        choices.append([spot for spot in way.spots if spot.flat in marked] or list(way.spots))
    taken = {spots[0].flat for spots in choices if len(spots) == 1}
    waiting = [spots for spots in choices if len(spots) > 1]
    while waiting:
        # The landing with the fewest flats left chooses first.
        waiting.sort(key=lambda spots: sum(spot.flat not in taken for spot in spots))
        chooser = waiting.pop(0)
        chooser.sort(key=lambda spot: spot.flat in taken)
        taken.add(chooser[0].flat)
    return [spots[0] for spots in choices]
