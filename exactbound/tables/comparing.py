"""From two classifiers' results on one test set to a certified comparison."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any

from exactbound.bounds.difference import DIFFERENCE, mcnemar_pvalue
from exactbound.errors import InvalidInput, warn
from exactbound.files.identity import identity_of_input
from exactbound.files.number_text import read_mark
from exactbound.files.source import FilePath
from exactbound.files.table import Caution
from exactbound.inputs import DEFAULT_DELTA, DIGITS, Count, Number, doubt_about_level, read_delta, read_digits
from exactbound.numerics.expressions import both
from exactbound.numerics.rational import HALF
from exactbound.tables.comparison import Comparison
from exactbound.tables.computing import Display, delta_text
from exactbound.tables.differences import paired_claim
from exactbound.tables.reading.examples import pairs
from exactbound.tables.reading.examples.roles import read_choices


def compare(
    y_true: FilePath | Iterable[Any] | None = None,
    pred_a: FilePath | Iterable[Any] | None = None,
    pred_b: Iterable[Any] | None = None,
    *,
    counts: Iterable[Count] | None = None,
    delta: Number | None = DEFAULT_DELTA,
    confidence: Number | None = None,
    places: Count | None = None,
    significant: Count | None = None,
    columns: Mapping[str, str | Sequence[str] | None] | None = None,
    metric: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    digits: int = DIGITS,
) -> Comparison:
    """Tell which of two classifiers is better on the same test examples, and by how much.

    There are four ways to call it. A source is a path, a DataFrame or records, with one row for each example.

    - ``compare(y_true, pred_a, pred_b)``, with the labels.
    - ``compare(source)``, with a truth and two predictions, or with whether each model was right; or with ids,
      and a column that names each row's model.
    - ``compare(source_a, source_b)``, with one model in each, joined on an id. Each may be a file of lm-eval's
      samples, or the folder of one of its runs.
    - ``compare(counts=(only_a_wrong, only_b_wrong, examples))``.

    Parameters
    ----------
    y_true, pred_a, pred_b : list, array or pandas.Series
        The true labels, and those that A and B predicted. They pair by position, so Series must share an index.
        None and NaN are refused. With fewer than three arguments, each is a source.
    counts : three ints, optional
        In place of those: the examples that only A got wrong, those that only B got wrong, and all the examples.
    delta : number, optional
        The chance of failure allowed, 0.05 by default, half for each side. A float stands for its shortest decimal.
    confidence : number, optional
        In place of delta: 1 - delta, read in the same way.
    places, significant : int, optional
        The decimal places or the significant digits that are printed and certified; by default 6 significant,
        and at most 100.
    columns : mapping, optional
        A source's headers for some roles, such as {"truth": "gold", "prediction": ["svm", "tree"]}, or None for a
        role that no column has. The other roles are "is_correct", "id", "slice", "dataset" and "name".
    metric : str, optional
        For lm-eval's samples, a metric that is 0 or 1, such as "exact_match,strict-match"; by default "acc".
    decimal : {".", ","}, optional
        The decimal mark, if a file leaves it in doubt.
    encoding : str, optional
        That of a text file, such as "cp1251".
    sheet : str, optional
        The sheet of a workbook.
    digits : int, default 30
        The significant digits to which the bounds and the p-value are enclosed.

    Returns
    -------
    Comparison
        It prints the verdict. Its `lower` and `upper` bound A's true error minus B's, and `better` names the winner.

    Notes
    -----
    Fix both classifiers and delta before seeing the examples, which must be independent draws from one distribution.
    Labels such as 3 and 3.0, or "Cat" and "cat", are equal. Notes that bear on the numbers are warnings too.

    Examples
    --------
    >>> from exactbound.tables import compare
    >>> y_true, pred_a, pred_b = [0, 1] * 50, [0, 1] * 50, [0, 1] * 30 + [1, 1] * 20
    >>> result = compare(y_true, pred_a, pred_b, places=2)
    >>> result.only_a_wrong, result.only_b_wrong, result.better
    (0, 20, 'A')
    >>> print(result)
    A is better than B: its true error is lower by between 0.06 and 0.34.
    ...
    """
    display = Display.chosen("both", False, False, places, significant)
    level, wanted = delta_text(delta, confidence), read_digits(digits)
    reading = pairs.Reading(read_choices(columns), read_mark(decimal), encoding, sheet, metric)
    pair = _pair(y_true, pred_a, pred_b, counts, reading)

    only_a_wrong, only_b_wrong, examples = pair.counts
    given = {"only_a_wrong": only_a_wrong, "only_b_wrong": only_b_wrong, "m": examples}
    half = both(read_delta(level), HALF)
    lower, upper = (DIFFERENCE.definition(side).bound(wanted, delta=half, **given) for side in DIFFERENCE.sides)
    least, most = (paired_claim(side, pair.counts, level, Fraction(1, 2), display) for side in DIFFERENCE.sides)
    notes = list(pair.notes)
    if doubt := doubt_about_level(read_delta(level)):
        notes.append(Caution(doubt))
    for note in dict.fromkeys(notes):
        if isinstance(note, Caution):
            warn(str(note))
    errors_a, errors_b = pair.errors or (None, None)
    return Comparison(
        lower=lower,
        upper=upper,
        p_value=mcnemar_pvalue(only_a_wrong, only_b_wrong, digits=wanted),
        only_a_wrong=only_a_wrong,
        only_b_wrong=only_b_wrong,
        examples=examples,
        errors_a=errors_a,
        errors_b=errors_b,
        name_a=pair.names[0],
        name_b=pair.names[1],
        notes=tuple(map(str, dict.fromkeys(notes))),
        _delta=level,
        _printed=(least, most),
        _sources=frozenset().union(*map(identity_of_input, [y_true, pred_a, *pair.files])),
    )


def _pair(first: object, second: object, third: object, counts: object, reading: pairs.Reading) -> pairs.Pair:
    is_given = [argument is not None for argument in (first, second, third, counts)]
    if is_given == [True, False, False, False]:
        return pairs.from_one_source(first, reading)
    if is_given == [True, True, False, False] and not _holds_labels(first):
        return pairs.from_two_sources(first, second, reading)
    if all(isinstance(argument, int) for argument in (first, second, third)):
        raise InvalidInput("give three numbers as counts=(only_a_wrong, only_b_wrong, examples)")
    if is_given not in ([True, True, True, False], [False, False, False, True]):
        raise InvalidInput("give y_true, pred_a and pred_b; or one or two files; or counts alone")
    if reading != pairs.Reading({}, None, None, None, None):
        raise InvalidInput("the choices of column, metric, decimal, encoding and sheet apply only to a file")
    return pairs.from_labels(first, second, third) if counts is None else pairs.from_counts(counts)


def _holds_labels(argument: object) -> bool:
    """Whether it is plainly no source, so that a third argument was forgotten."""
    if isinstance(argument, list | tuple):
        return any(isinstance(item, str | int | float) for item in argument[:1])
    return getattr(argument, "ndim", None) == 1
