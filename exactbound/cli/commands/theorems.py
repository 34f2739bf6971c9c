"""A command for each theorem that takes just its parameters, such as `pac-bayes` and `compression`."""

import inspect
from collections.abc import Callable
from typing import Annotated, Any

import typer

from exactbound.bounds.reported_rates import read_tally
from exactbound.cli.claims import Published
from exactbound.cli.options import (
    BOUNDS_PANEL,
    BestOf,
    Claim,
    ClaimAccuracy,
    Confidence,
    Delta,
    Json,
    Places,
    Significant,
    argument_for,
    chosen_candidates,
    chosen_delta,
    option_for,
)
from exactbound.cli.output import Output
from exactbound.cli.statements import bound_and_state
from exactbound.declarations.parameters import Parameter
from exactbound.declarations.theorems import Command, Theorem
from exactbound.errors import InvalidInput
from exactbound.inputs import read_choice, read_counts, read_delta
from exactbound.registry import THEOREMS

_SIDES = ("both", "upper", "lower")
Sides = Annotated[str, typer.Option("--sides", metavar="S", help="both, upper or lower.")]


def register(app: typer.Typer) -> None:
    for theorem in THEOREMS.values():
        if (command := theorem.command) is not None:
            summary = f"{command.summary}\n\nExample: exactbound {theorem.name} {command.example}"
            app.command(theorem.name, help=summary, rich_help_panel=BOUNDS_PANEL)(_callback(theorem, command))


def _callback(theorem: Theorem, command: Command) -> Callable[..., None]:
    definition = theorem.definition("upper")
    parameters = [each for each in definition.all_parameters if each.role != "level"]

    def run(
        *,
        delta: Delta = None,
        confidence: Confidence = None,
        sides: Sides = "both",
        best_of: BestOf = None,
        claim: Claim = None,
        claim_accuracy: ClaimAccuracy = None,
        places: Places = None,
        significant: Significant = None,
        as_json: Json = False,
        **typed: str | None,
    ) -> None:
        output, published = Output.chosen(as_json, places, significant), Published.chosen(claim, claim_accuracy)
        given = _with_counts(theorem, parameters, typed)
        wanted = [side for side in theorem.sides if read_choice("--sides", sides, _SIDES) in ("both", side)]
        if published is not None and len(wanted) == 2:
            raise InvalidInput("a claim is about one side; give --sides upper or --sides lower")
        shown = (each for each in parameters if each.domain.kind in ("count", "choice") and each.name in given)
        fields = {each.json_key or each.name: given[each.name] for each in shown}
        level, candidates = read_delta(chosen_delta(delta, confidence)), chosen_candidates(best_of)
        by_side, evidence = dict.fromkeys(wanted, given), command.evidence(given)
        bound_and_state(output, theorem, by_side, level, evidence, fields, candidates=candidates, claim=published)

    # Typer reads the flags from the signature, so the theorem's own take the place of **typed.
    *shared, _ = inspect.signature(run).parameters.values()
    if theorem.lower is None:
        # These theorems are about a training set, and have one side.
        shared = [each for each in shared if each.name not in ("sides", "best_of")]
    run.__signature__ = inspect.Signature([*map(_flag, parameters), *shared])  # type: ignore[attr-defined]
    return run


def _flag(parameter: Parameter[Any]) -> inspect.Parameter:
    name, kind = parameter.name, inspect.Parameter.KEYWORD_ONLY
    if not parameter.optional:
        return inspect.Parameter(name, kind, annotation=Annotated[str, argument_for(parameter)])
    annotation = Annotated[str | None, option_for(parameter)]
    return inspect.Parameter(name, kind, default=parameter.default, annotation=annotation)


def _with_counts(theorem: Theorem, parameters: list[Parameter[Any]], typed: dict[str, str | None]) -> dict[str, Any]:
    """The arguments that were given, with each count read as people write one."""
    given: dict[str, Any] = {name: text for name, text in typed.items() if text is not None}
    examples, result = theorem.examples.name, theorem.result.name
    for parameter in parameters:
        if parameter.domain.kind == "count" and parameter.name in given and parameter.name != result:
            text = given[parameter.name]
            given[parameter.name] = read_tally(parameter.name, text) if "/" in text else parameter.read(text)
    if (aside := theorem.set_aside) is not None:
        read_counts(given[aside.name], given[examples], names=(aside.name, examples))
    if theorem.takes_count:
        given[result] = read_tally(result, given[result], out_of=theorem.trials(given[examples], given))
    return given
