"""`vectors`: reference values for other implementations' tests."""

import sys
from contextlib import ExitStack
from typing import Annotated

import typer

from exactbound.inputs import read_choice
from exactbound.registry import FUNCTIONS

TESTING_PANEL = "Testing other code"

FunctionName = Annotated[str, typer.Argument(metavar="FUNCTION", help=f"One of {', '.join(FUNCTIONS)}.")]
Regimes = Annotated[
    list[str] | None,
    typer.Option("--regime", metavar="NAME", help="Draw only from this regime, such as tiny-delta. Can be repeated."),
]
Dtype = Annotated[
    str | None,
    typer.Option("--dtype", metavar="float32|float64", help="The float type of the other code; by default float64."),
]
MaxExamples = Annotated[
    str | None,
    typer.Option("--max-examples", metavar="N", help="The greatest m, or a + b - 1, that the other code can take."),
]
Jobs = Annotated[str, typer.Option("--jobs", metavar="N", help="Use N processes. The output is the same.")]


def register(app: typer.Typer) -> None:
    app.command(rich_help_panel=TESTING_PANEL)(vectors)


def vectors(
    function: FunctionName,
    count: Annotated[str, typer.Option("--count", metavar="N", help="How many vectors, up to 1e12.")] = "2000",
    seed: Annotated[str, typer.Option("--seed", metavar="S", help="The seed, from 0 to 2^53.")] = "0",
    file_format: Annotated[
        str | None,
        typer.Option("--format", metavar="csv|json", help="By default csv, unless the output ends in .json."),
    ] = None,
    regimes: Regimes = None,
    dtype: Dtype = None,
    max_examples: MaxExamples = None,
    output: Annotated[
        str, typer.Option("--output", metavar="OUT", help="Write this file, whole or not at all. - is standard output.")
    ] = "-",
    jobs: Jobs = "1",
    as_json: Annotated[bool, typer.Option("--json", help="The same as --format json.")] = False,
) -> None:
    """Write test vectors: float arguments, the true value to 40 digits, and its correct roundings.

    A longer run begins with the vectors of a shorter one. A terminal shows a progress bar.
    Exits with 0, or 2 for bad input.

    Example: exactbound vectors binomial_upper --count 500 --output vectors.csv
    """
    from exactbound.cli.progress import progress_bar
    from exactbound.files import open_whole
    from exactbound.testing.calls import read_function
    from exactbound.testing.cases.scope import Scope
    from exactbound.testing.vector_sets.files import FILE_FORMATS, Writer
    from exactbound.testing.vector_sets.generation import Sweep
    from exactbound.workers import local_workers

    if file_format is None:
        file_format = "json" if as_json or output.lower().endswith(".json") else "csv"
    chosen = read_choice("--format", file_format, FILE_FORMATS[1:] if as_json else FILE_FORMATS)
    scope = Scope.read(read_function(function), "float64" if dtype is None else dtype, max_examples, "--")
    writer = Writer(Sweep.read(function, count, seed, regimes, "--", scope), chosen)
    with ExitStack() as stack:
        # First, so that /dev/fd/N cannot come to mean one of the workers' pipes.
        file = None if output == "-" else stack.enter_context(open_whole(output))
        executor = stack.enter_context(local_workers(jobs, "--jobs"))
        # Rows that scroll past show the progress themselves, and a bar would be drawn over them.
        scrolling = file is None and sys.stdout.isatty()
        show = None if scrolling else stack.enter_context(progress_bar("Computing", writer.sweep.count))
        for piece in writer.pieces(executor, show or (lambda done: None)):
            if file is None:
                print(piece, end="", flush=True)
            else:
                file.write(piece.encode())
