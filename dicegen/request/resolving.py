"""The first stage of the pipeline: from a request to one set of dice."""

from dataclasses import replace

from dicegen.core.dice import DiceSet
from dicegen.core.errors import BadInput
from dicegen.request.face_checks import check_icons, look_alike_notes
from dicegen.request.request import Request
from dicegen.request.sources import Source, gather


def requested_dice(request: Request) -> DiceSet:
    source = gather(request)
    check_icons(source)
    if isinstance(source, DiceSet) and not _needs_solving(request, source):
        _refuse_solver_flags(request)
        dice = source
    else:
        from dicegen.request.solving import solve_request

        dice = solve_request(source, request)
    if notes := [note for note in look_alike_notes(dice) if note not in dice.notes]:
        dice = replace(dice, notes=(*dice.notes, *notes))
    return dice.with_pips() if request.pips else dice


def _needs_solving(request: Request, source: Source) -> bool:
    """An expression such as `4d6dl1` keeps its own rule, so another rule needs other dice."""
    has_own_rule = isinstance(source, DiceSet) and request.chosen_rule not in (None, source.rule)
    return request.asks_to_solve or has_own_rule


def _refuse_solver_flags(request: Request) -> None:
    for key, needs in (("allow_reroll", "--without or --sides"), ("drop_rare", "--nearest")):
        if getattr(request, key):
            raise BadInput(
                f"--{key.replace('_', '-')} is for the solver, but these dice need no solving",
                f"Add {needs}, or leave it out",
                key,
                code="idle-option",
            )
