"""Redraws the tutorial's figures from the library, and prints the numbers behind them."""

import argparse
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

from matplotlib.figure import Figure

from exactbound.tightness.simulation import MAX_SEED
from experiments import svms, tails, tightness, trees
from experiments.datasets import MLBENCH, Shelf

IMAGES = Path(__file__).parent.parent / "docs" / "images"


def main(arguments: Sequence[str]) -> int:
    epilog = "Exits with 2 for a bad flag or a folder that cannot be written. Example: --seed 1 --output plots"
    parser = argparse.ArgumentParser("scripts/figures", description=__doc__, epilog=epilog)
    parser.add_argument("--output", type=Path, default=IMAGES, help="the folder for the images (default: docs/images)")
    parser.add_argument("--seed", type=int, help="shuffles the data sets (default: 0), or seeds --tightness (1)")
    parser.add_argument("--mlbench", type=Path, default=MLBENCH, help="mlbench's data folder (default: %(default)s)")
    parser.add_argument("--tightness", action="store_true", help="redraw the simulators' images instead")
    options = parser.parse_args(arguments)
    if options.seed is not None and not 0 <= options.seed <= MAX_SEED:
        parser.error(f"--seed must be at least 0 and below 2^128, but is {options.seed}")
    try:
        options.output.mkdir(parents=True, exist_ok=True)
        if options.tightness:
            _tightness(options.output, 1 if options.seed is None else options.seed)
        else:
            _tutorial(options.output, options.seed or 0, Shelf(options.mlbench))
    except OSError as error:
        print(f"{parser.prog}: {error}", file=sys.stderr)
        return 2
    return 0


def _tightness(output: Path, seed: int) -> None:
    runs = tightness.measure(seed)
    _save(output, tightness.figures(runs), prefix="")
    print(tightness.summary(runs))


def _tutorial(output: Path, seed: int, shelf: Shelf) -> None:
    nominal, binary = shelf.nominal(), shelf.binary()
    if shelf.missing:
        print(
            f"Going on without {', '.join(sorted(shelf.missing))}. To get them, run `sudo apt-get install "
            "r-cran-mlbench`, or give --mlbench the data folder of R's mlbench package.",
            file=sys.stderr,
        )
    _save(output, tails.figures())
    for_trees = [trees.measure(data.shuffled(seed)) for data in nominal]
    _save(output, trees.figures(for_trees))
    for_svms = [svms.measure(data.shuffled(seed)) for data in binary]
    _save(output, svms.figures(for_svms))
    print(trees.summary(for_trees), svms.summary(for_svms), sep="\n\n")


def _save(output: Path, figures: Iterable[tuple[str, Figure]], prefix: str = "figure-") -> None:
    for name, figure in figures:
        path = output / f"{prefix}{name}.png"
        # Without a version stamp, the same seed gives the same file.
        figure.savefig(path, metadata={"Software": None})
        print(f"Wrote {path}", file=sys.stderr)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
