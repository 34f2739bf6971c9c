"""Arguments and options that several commands share. Numbers stay text, so that they are read exactly."""

from typing import Annotated, Any

import typer

from exactbound.bounds.reported_rates import read_size
from exactbound.declarations.parameters import EXAMPLES, Parameter
from exactbound.inputs import DEFAULT_DELTA, DIGITS, read_level, refusal
from exactbound.results.enclosure import Enclosure, enclosure

BOUNDS_PANEL = "Bounds"
READING_PANEL = "Reading the file"
_METAVARS = {"count": "N", "probability": "P", "real": "X", "choice": "NAME"}


def argument_for(parameter: Parameter[Any]) -> object:
    return typer.Argument(metavar=parameter.name.upper(), help=parameter.help)


def option_for(parameter: Parameter[Any], panel: str | None = None) -> object:
    domain = parameter.domain
    choices = f" One of {', '.join(domain.choices)}." if domain.choices else ""
    flag = f"--{parameter.name.replace('_', '-')}"
    return typer.Option(flag, metavar=_METAVARS[domain.kind], help=parameter.help + choices, rich_help_panel=panel)


Examples = Annotated[str, argument_for(EXAMPLES)]
Delta = Annotated[
    str | None,
    typer.Option(
        "--delta", metavar="D", help="The chance of failure allowed, such as 1/20, 1e-600 or 2^-1100. By default 0.05."
    ),
]
Confidence = Annotated[
    str | None, typer.Option("--confidence", metavar="C", help="In place of --delta: 1 - delta, such as 0.95 or 95%.")
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON, with each real as a decimal string.")]
Places = Annotated[str | None, typer.Option("--places", metavar="N", help="Show N decimal places.")]
Significant = Annotated[
    str | None,
    typer.Option("--significant", metavar="N", help="Show N significant digits. Text has 6 and JSON 30."),
]
Claim = Annotated[
    str | None,
    typer.Option(
        "--claim", metavar="X", help="Check that X is a safe one-sided bound on the error. Exits with 1 if not."
    ),
]
ClaimAccuracy = Annotated[
    str | None,
    typer.Option(
        "--claim-accuracy",
        metavar="X",
        help="Like --claim, for the accuracy: an upper bound on the error checks that the accuracy is at least X.",
    ),
]
BestOf = Annotated[
    str | None,
    typer.Option(
        "--best-of",
        metavar="N",
        help="The model was picked from N candidates by its test score. None may have been tuned on the test scores.",
    ),
]
Anytime = Annotated[
    bool, typer.Option("--anytime", help="Hold at every number of examples at once, so the test may stop at will.")
]
DecimalMark = Annotated[
    str | None,
    typer.Option("--decimal", metavar="MARK", help="The decimal mark: . or ,", rich_help_panel=READING_PANEL),
]
Metric = Annotated[
    str | None,
    typer.Option(
        "--metric",
        metavar="NAME",
        help="lm-eval's metric, such as acc_norm or exact_match,strict-match. By default acc.",
        rich_help_panel=READING_PANEL,
    ),
]
Encoding = Annotated[
    str | None, typer.Option("--encoding", metavar="NAME", help="Such as cp1251.", rich_help_panel=READING_PANEL)
]
Sheet = Annotated[
    str | None, typer.Option("--sheet", metavar="NAME", help="The sheet of a workbook.", rich_help_panel=READING_PANEL)
]


def chosen_candidates(best_of: str | None) -> int | None:
    return None if best_of is None else read_size("--best-of", best_of)


def chosen_delta(delta: str | None, confidence: str | None) -> Enclosure:
    return enclosure(read_level(DEFAULT_DELTA if delta is None else delta, confidence), DIGITS)


def headers_by_role(pairs: list[str]) -> dict[str, list[str]]:
    headers: dict[str, list[str]] = {}
    for pair in pairs:
        role, equals, header = pair.partition("=")
        if not equals:
            raise refusal("--column", pair, "ROLE=HEADER, such as truth=gold")
        headers.setdefault(role.strip(), []).append(header.strip())
    return headers
