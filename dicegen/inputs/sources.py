"""Reading what a request names (notation, named sets, files or faces) as one set or target."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TypeAlias

from dicegen.inputs.design_files.reader import TABLE_ENDINGS, read_design
from dicegen.inputs.design_files.schema import read_document
from dicegen.inputs.design_files.writer import DESIGN
from dicegen.inputs.expressions.parser import read_explode_depth
from dicegen.inputs.joined_sets import OWN_RULES, join_sets
from dicegen.inputs.listed_dice import listed_dice, refuse_counts_as_ranks
from dicegen.inputs.named_sets import NAMED_SETS, named_set
from dicegen.inputs.notation import (
    continues_expression,
    expression_dice,
    is_notation,
    is_notation_with_slash,
)
from dicegen.inputs.pools import pooled
from dicegen.inputs.request import Request, What
from dicegen.inputs.set_symbols import SymbolContext, with_symbols_resolved
from dicegen.inputs.symbol_options import (
    RULE_OPTIONS,
    legend_for,
    read_legend,
    with_artwork,
    with_legend,
    with_symbol_rules,
)
from dicegen.inputs.tables.workbooks import WORKBOOK_ENDINGS
from dicegen.model.errors import BadInput, quoted, suggest
from dicegen.model.faces import Mark
from dicegen.model.findings import Fix
from dicegen.model.limits import MAX_DICE
from dicegen.probability.dice import DiceSet
from dicegen.probability.rules import Rule
from dicegen.probability.rules.reading import is_numeric
from dicegen.solver.target import Target

Source: TypeAlias = DiceSet | Target

_FILE_NAME = re.compile(r".*(?:[/\\].*|\.[A-Za-z]{2,5})", re.DOTALL)
_LISTED_FACES = r"[dwDW]\s*\{[^{}]*\}"


def read_source(request: Request) -> Source:
    """Return the dice or the target that a request names, before any solving.

    When solving, `rule` is that of the answer, and reads the source only if no other rule does.
    """
    rule = request.chosen_rule
    source = _combined_sources(request, None if request.asks_to_solve else rule)
    legend = read_legend(request.symbol)
    rules = {key: getattr(request, key) for key in RULE_OPTIONS if getattr(request, key)}
    if not isinstance(source, DiceSet):
        for key in [*rules, *(["pool"] if request.pool is not None else [])]:
            problem = f"`{key}` is for dice, not for weights"
            raise BadInput(problem, "Leave it out", key, code="idle-option")
        return _target_with_legend(source, legend)
    if rule and request.asks_to_solve and source.rule in (Rule.EACH, Rule.SYMBOLS):
        source = replace(source, rule=rule) if rule is not Rule.MOST_DOTS else source
    if not rule and not request.asks_to_solve and _is_pool_of_symbols(source, request):
        source = replace(source, rule=Rule.SYMBOLS, stands_for=None)
    source = with_symbols_resolved(source, legend, rule_is_given=bool(rule))
    source = with_legend(source, legend)
    if rules:
        _check_symbols_are_counted(source, request, next(iter(rules)))
        source = with_symbol_rules(source, rules)
    return source if request.pool is None else pooled(source, request.pool)


def _is_pool_of_symbols(dice: DiceSet, request: Request) -> bool:
    """Return whether dice with words or pictures are pooled, by `pool` or as in `3d{hit,blank}`."""
    if dice.rule is not Rule.EACH or all(map(is_numeric, dice.faces)):
        return False
    what = _expressions_joined(request.what)
    is_expression = len(what) == 1 and isinstance(what[0], str) and is_notation(what[0])
    has_copies = len(set(map(id, dice.faces))) < len(dice.dice)
    return request.pool is not None or (is_expression and has_copies)


def _target_with_legend(target: Target, legend: Mapping[str, Mark]) -> Target:
    """Return the target with artwork for its results, which keep their names."""
    if not legend:
        return target
    faces = list(map(SymbolContext(target.faces, False, legend).resolved, target.faces))
    named = legend_for(faces, legend)
    drawn = Target.of_pairs(
        zip((with_artwork(f, named) for f in faces), target.weights, strict=True)
    )
    return replace(target, faces=drawn.faces, weights=drawn.weights)


def _check_file_options(what: Sequence[What], request: Request) -> None:
    """Refuse an option for a kind of file that is not named."""
    files = [Path(each) for each in what if isinstance(each, str | PathLike) and names_a_file(each)]
    endings = {file.suffix.lower() for file in files}
    for key, kind, is_named in (
        ("encoding", "a design file of text", endings - set(WORKBOOK_ENDINGS)),
        ("read_as", "a table", endings & set(TABLE_ENDINGS)),
        ("sheet", "a workbook", endings & set(WORKBOOK_ENDINGS)),
        ("allow_files_in", "a design file", endings),
    ):
        if getattr(request, key) and not is_named:
            problem = f"`{key}` is for {kind}, and none is named"
            raise BadInput(problem, "Leave it out", key, code="idle-option")


def _combined_sources(request: Request, rule: Rule | None) -> Source:
    """Return everything that a request names as one set, read by `rule`, or as one target."""
    if len(request.what) > 2 * MAX_DICE:
        raise BadInput(
            f"{len(request.what)} sets are named",
            f"Use at most {MAX_DICE} dice",
            "what",
            code="over-limit",
        )
    what = _expressions_joined(request.what)
    _check_file_options(what, request)
    depth = None
    if request.explode_depth is not None:
        expressions = (each for each in what if isinstance(each, str) and not names_a_file(each))
        depth = read_explode_depth(request.explode_depth, expressions)
    sources = [_read_one(each, request, depth, rule if len(what) == 1 else None) for each in what]
    if own := listed_dice(request.faces, request.family, request.numbers, request.times):
        if len(own) == 1 and not sources and not rule:
            refuse_counts_as_ranks(own[0])
        sources.append(DiceSet.of("custom", own, Rule.EACH if sources else rule))
    if request.weights is not None:
        sources.append(Target.of(request.weights))
    if not sources:
        raise BadInput(
            "no dice were named", "Try d20, or 2d6 `without=7`, or `faces=1,2,3`", code="bad-value"
        )
    sets = [source for source in sources if isinstance(source, DiceSet)]
    if len(sources) > 1 and len(sets) < len(sources):
        raise BadInput(
            "a target distribution cannot be joined with other dice",
            "Give either the weights or the dice",
            "weights",
            code="conflict",
        )
    if len(sets) > 1:
        return join_sets(sets, rule)
    if not sets or rule in (None, sets[0].rule):
        return sources[0]
    if sets[0].rule in OWN_RULES and rule not in (Rule.EACH, Rule.SYMBOLS):
        return sets[0]
    return replace(sets[0], rule=rule or sets[0].rule, target=None, stands_for=None)


def _check_symbols_are_counted(dice: DiceSet, request: Request, key: str) -> None:
    if dice.rule is not Rule.SYMBOLS or request.asks_to_solve:
        raise BadInput(
            f"`{key}` is for dice whose symbols are counted",
            f"Leave out `rule` and the solver's options, or `{key}`",
            key,
            code="conflict",
            fixes=[] if request.asks_to_solve else [Fix.of(rule=None)],
        )


def _expressions_joined(what: Sequence[What]) -> list[What]:
    """Return the words with each expression joined again, as a shell splits `2d6 + 1`."""
    joined: list[What] = []
    for word in what:
        if joined and _continues(joined[-1], word):
            word = f"{joined.pop()} {word}"
        joined.append(word)
    return joined


def _continues(last: What, word: What) -> bool:
    if (
        not (isinstance(last, str) and isinstance(word, str))
        or names_a_file(word)
        or names_a_file(last)
    ):
        return False
    return continues_expression(last, word)


def names_a_file(what: object) -> bool:
    """Return whether an item of `what` is a path, rather than notation or a name."""
    if not isinstance(what, str):
        return isinstance(what, PathLike)
    # The faces of an expression may hold fractions and the names of files.
    outside = re.sub(_LISTED_FACES, "", what)
    return bool(_FILE_NAME.fullmatch(outside)) and not is_notation_with_slash(what)


def _read_one(what: What, request: Request, explode_depth: int | None, rule: Rule | None) -> Source:
    """Return the dice or the target that one item of `what` names."""
    if isinstance(what, PathLike) or (isinstance(what, str) and names_a_file(what)):
        return read_design(
            Path(what),
            request.encoding,
            read_as=request.read_as,
            sheet=request.sheet,
            allow_files_in=request.allow_files_in,
        )
    if isinstance(what, Mapping) and "dice" in what:
        return read_document(dict(what), "", "custom", Path())
    if not isinstance(what, str):
        if not isinstance(what, DiceSet | Target):
            raise BadInput(
                f"cannot use {quoted(what)} as dice",
                "Give notation, a name or a path, or pass a mapping as weights=",
                "what",
                code="bad-value",
            )
        return what
    key = what.strip().lower().replace("_", "-")
    if key in NAMED_SETS:
        return named_set(key)
    if is_notation(what):
        return expression_dice(what, explode_depth, rule)
    # Unlike Path.is_file, this does not raise for a name that is too long.
    if what and os.path.isfile(Path(what, DESIGN)):  # noqa: PTH113
        return _read_one(Path(what), request, explode_depth, rule)
    ways = "Write dice like d20 or 2d6, name a set of 'dicegen list sets' such as rpg, or a file"
    raise BadInput(
        f"{quoted(what)} is not notation, a named set or a design file",
        suggest(key[:100], NAMED_SETS, ways),
        "what",
        code="unknown-name",
    )
