"""From a user's results to a certified table."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal, TypedDict, Unpack, overload

from exactbound.bounds.anytime import ANYTIME
from exactbound.bounds.holdout import HOLDOUT
from exactbound.bounds.reported_rates import read_size
from exactbound.bounds.selection import selected
from exactbound.declarations.theorems import Theorem
from exactbound.errors import InvalidInput
from exactbound.files.source import FilePath
from exactbound.inputs import DEFAULT_DELTA, Count, Number, read_flag
from exactbound.tables.certified import CertifiedTable, finished
from exactbound.tables.checking.reading import read_paper
from exactbound.tables.checking.report import CheckedTable, checked
from exactbound.tables.computing import Display, delta_text
from exactbound.tables.contrasts import with_contrasts
from exactbound.tables.labels import told_apart
from exactbound.tables.model import Entry
from exactbound.tables.reading.entries import read_theorem
from exactbound.tables.reading.gathering import gather
from exactbound.tables.reading.request import Request
from exactbound.tables.style import read_style


class _Options(TypedDict, total=False):
    """For type checkers, to which `check` decides what `table` returns."""

    delta: Number | None
    confidence: Number | None
    examples: Count | Mapping[str, Count] | None
    theorem: str | None
    best_of: Count | None
    anytime: bool
    sides: str
    simultaneous: bool
    accuracy: bool
    percent: bool
    places: Count | None
    significant: Count | None
    pivot: bool
    compact: bool
    bold: bool
    baseline: str | None
    caption: str | None
    label: str | None
    columns: Mapping[str, str | Sequence[str] | None] | None
    metric: str | None
    rate_unit: str | None
    rate_places: Count | None
    decimal: str | None
    encoding: str | None
    sheet: str | None


@overload
def table(
    source: FilePath | Iterable[Any], *, check: Literal[False] = False, **options: Unpack[_Options]
) -> CertifiedTable: ...
@overload
def table(source: FilePath | Iterable[Any], *, check: Literal[True], **options: Unpack[_Options]) -> CheckedTable: ...
@overload
def table(
    source: FilePath | Iterable[Any], *, check: bool, **options: Unpack[_Options]
) -> CertifiedTable | CheckedTable: ...
def table(
    source: FilePath | Iterable[Any],
    *,
    delta: Number | None = DEFAULT_DELTA,
    confidence: Number | None = None,
    examples: Count | Mapping[str, Count] | None = None,
    theorem: str | None = None,
    best_of: Count | None = None,
    anytime: bool = False,
    sides: str = "both",
    simultaneous: bool = False,
    accuracy: bool = False,
    percent: bool = False,
    places: Count | None = None,
    significant: Count | None = None,
    pivot: bool = False,
    compact: bool = False,
    bold: bool = False,
    baseline: str | None = None,
    caption: str | None = None,
    label: str | None = None,
    columns: Mapping[str, str | Sequence[str] | None] | None = None,
    metric: str | None = None,
    rate_unit: str | None = None,
    rate_places: Count | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    check: bool = False,
) -> CertifiedTable | CheckedTable:
    """Bound the true error of each classifier in a file of results, by default by the Clopper–Pearson interval.

    A row has a `name`, its `examples`, and one of `errors`, `correct`, `error rate` and `accuracy`, under those
    headers or the usual others. A rounded rate stands for every count that can have given it. Files with a row for each
    example, confusion counts, scikit-learn's classification report and lm-eval's output are read too.

    Parameters
    ----------
    source : path, list of paths, iterable of records, or pandas.DataFrame
        A path is that of a CSV, TSV, JSON or xlsx file, or of lm-eval's folder.
        Records are dictionaries, named tuples or dataclasses.
    delta : number, optional
        The chance of failure allowed, 0.05 by default. A table states its inputs as text, so it must be rational, and
        a float stands for its shortest decimal.
    confidence : number, optional
        In place of delta: 1 - delta, read in the same way.
    examples : int or mapping, optional
        The size of the test set, or of each data set by name, where the source lacks it.
    theorem : {"holdout", "occam", "pac-bayes", "catoni", "compression", "loss", "anytime"}, optional
        For the rows that name none; "holdout" by default. The others take their inputs from further columns.
    best_of : int, optional
        Each row's classifier was picked from so many by its test score. None may have been tuned on the test scores.
    anytime : bool, optional
        The same as theorem="anytime", which holds however the test was stopped.
    sides : {"both", "upper", "lower"}, optional
        A row with two sides gives half of its delta to each.
    simultaneous : bool, optional
        Share delta among the rows, so that all hold at once.
    accuracy : bool, optional
        Bound the accuracy, not the error rate. `sides` then refers to it.
    percent : bool, optional
        Show percentages, not fractions.
    places, significant : int, optional
        The decimal places or the significant digits shown; by default 6 significant, and at most 100.
    pivot : bool, optional
        Put the models down and the data sets across, with compact cells.
    compact : bool, optional
        Show each result as one cell, such as 76.1 [75.6, 76.6].
    bold : bool, optional
        Mark each model that is not shown to be worse than another on its data set.
    baseline : str, optional
        The name of a model. Each other gains its certified difference from that one.
    caption, label : str, optional
        Your own start for the caption, and LaTeX's key for the table.
    columns : mapping, optional
        The header for a role, such as {"accuracy": "Top-5"}; several for "prediction"; or None if no column has it.
    metric : str, optional
        lm-eval's metric, such as "acc_norm" or "exact_match,strict-match"; "acc" by default.
    rate_unit : {"fraction", "percent"}, optional
        The unit of rates that state none.
    rate_places : int, optional
        The places to which the rates were rounded.
    decimal : {".", ","}, optional
        The decimal mark, if the file leaves it in doubt.
    encoding : str, optional
        That of a text file, such as "cp1251".
    sheet : str, optional
        The sheet of a workbook.
    check : bool, optional
        Judge the bounds that the source already prints, in columns such as `lower`, `upper` or `95% CI`. Those three
        forms have the roles "lower", "upper" and "interval". A confidence in a header takes the default's place.

    Returns
    -------
    CertifiedTable or CheckedTable
        Its `notes` say what was skipped or assumed. Those that bear on the numbers are warnings too.
        With `check`, it is a `CheckedTable`: a report that is true only if every bound is safe.

    Notes
    -----
    Fix delta and each row's theorem before seeing the examples, and with them the classifier, the prior or the
    compression scheme, as that theorem requires. The default theorem does not hold for training results.

    Examples
    --------
    >>> from exactbound.tables import table
    >>> results = [{"model": "ResNet", "accuracy": "76.1%"}]
    >>> row = table(results, examples=50000, accuracy=True, percent=True, places=2).rows[0]
    >>> row["errors"], row["lower"], row["upper"]
    ([11925, 11975], '75.67', '76.53')
    """
    style = read_style(pivot, compact, bold, baseline, caption, label)
    display = Display.chosen(sides, accuracy, percent, places, significant)
    level, at_once = delta_text(delta, confidence), read_flag("simultaneous", simultaneous)
    candidates = None if best_of is None else read_size("best_of", best_of)
    request = Request.chosen(
        theorem=_chosen_theorem(theorem, read_flag("anytime", anytime)),
        examples=examples,
        columns=columns,
        metric=metric,
        rate_unit=rate_unit,
        rate_places=rate_places,
        decimal=decimal,
        encoding=encoding,
        sheet=sheet,
        wants_pairs=style.bold or style.baseline is not None,
    )
    if read_flag("check", check):
        layout = {"pivot": pivot, "compact": compact, "bold": bold, "baseline": baseline, "caption": caption}
        refuse_beside_check({**layout, "label": label, "metric": metric, "sides": sides != "both"})
        is_default = confidence is None and (delta is None or delta is DEFAULT_DELTA)
        paper = read_paper(source, request, None if is_default else level, display.accuracy)
        paper.simultaneous |= at_once
        if candidates is not None:
            paper.entries = _as_selected(paper.entries, candidates)
        return checked(paper, display)
    entries, notes, identities = gather(source, request)
    if candidates is not None:
        entries = _as_selected(entries, candidates)
    if not display.accuracy and any(entry.is_success_rate for entry in entries):
        display = replace(display, accuracy=True)
        notes.append("rates such as sensitivity and recall count successes, so the table is as with --accuracy")
    contents = with_contrasts(told_apart(entries), level, at_once, display, style, notes)
    return finished(contents, notes, identities)


def refuse_beside_check(options: Mapping[str, object]) -> None:
    for name, value in options.items():
        if value not in (None, False):
            raise InvalidInput(f"--check judges the bounds that the file prints, and makes no table; drop --{name}")


def _chosen_theorem(name: str | None, anytime: bool) -> Theorem | None:
    named = None if name is None else read_theorem(name)
    if anytime and named not in (None, ANYTIME):
        raise InvalidInput(f"give --anytime or --theorem {name}, not both")
    return ANYTIME if anytime else named


def _as_selected(entries: list[Entry], candidates: int) -> list[Entry]:
    for entry in entries:
        if entry.theorem is not HOLDOUT:
            raise InvalidInput(
                f"{entry.place}: in a table, --best-of is for the test set bound, not the {entry.theorem.title}; "
                f"divide delta by {candidates} instead"
            )
    theorem = selected(HOLDOUT, candidates)
    return [replace(entry, theorem=theorem, inputs={"prior": f"1/{candidates}"}) for entry in entries]
