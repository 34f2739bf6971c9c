"""The sample compression bound (Theorem 6.1)."""

from __future__ import annotations

from dataclasses import replace

from exactbound.declarations.definitions import Definition
from exactbound.declarations.domains import COUNT
from exactbound.declarations.parameters import ERRORS, EXAMPLES, LEVEL, Parameter, Values, at_most_the_examples
from exactbound.declarations.theorems import Command, Theorem, counted
from exactbound.distributions.binomial.recipes import one_in_choose, upper_limit
from exactbound.inputs import DIGITS, Count, Number, refusal
from exactbound.numerics.expressions import probability_product
from exactbound.numerics.rational import rational
from exactbound.numerics.real import Real
from exactbound.results.enclosure import Bound

_ERRORS = replace(ERRORS, help="The errors among the examples left out.", typical=2)
_SIZE = Parameter("size", COUNT, "The examples that the classifier is rebuilt from.", 5, headers=("compression size",))


def subset_level(m: int, size: int, delta: Real) -> Real:
    """One test set bound for each subset: m sizes leave an example out, and C(m, size) subsets have this one."""
    return probability_product(delta, rational(1, m), one_in_choose(m, size))


def _errors_fit_the_rest(values: Values) -> None:
    left_out = values["m"] - values["size"]
    if values["k"] > left_out:
        raise refusal("k", values["k"], f"at most m - size = {left_out}, as only the examples left out count")


def _evidence(given: Values) -> str:
    left_out = counted(given["m"] - given["size"], "example")
    return f"{counted(given['k'], 'error')} in the {left_out} left out, with {given['size']} kept"


_UPPER = Definition(
    "compression_upper",
    (_ERRORS, EXAMPLES, _SIZE, LEVEL),
    lambda k, m, size, delta: upper_limit(k, m - size, subset_level(m, size, delta)),
    "upper",
    constraints=(at_most_the_examples(_SIZE), _errors_fit_the_rest),
    source=lambda _: "Theorem 6.1",
)
COMPRESSION = Theorem(
    name="compression",
    title="sample compression bound",
    classifier="the classifier rebuilt from the examples kept",
    assumption="the learner and all its settings were fixed before seeing them",
    upper=_UPPER,
    set_aside=_SIZE,
    command=Command(
        "Bound the true error of a classifier that depends on only a few examples.", "20 60000 90", _evidence
    ),
)


@_UPPER.public
def compression_upper(
    k: Count,
    m: Count,
    size: Count,
    delta: Number | None = None,
    *,
    confidence: Number | None = None,
    digits: int = DIGITS,
) -> Bound:
    """The sample compression bound on the true error of a classifier that is rebuilt from `size` of its m examples.

    It is `binomial_upper` for k errors in m − size examples, at the level delta/(m·C(m, size))
    (Langford's Theorem 6.1).

    Parameters
    ----------
    k : int
        The number of errors among the examples left out, from 0 to m − size.
    m : int
        The number of training examples, at least 1.
    size : int
        The number of examples kept, from 0 to m.
    delta : number
        The chance of failure allowed, in (0, 1]. Text such as "0.05" is read exactly.
    confidence : number, optional
        In place of delta: 1 − delta, such as "0.95" or "95%".
    digits : int, default 30
        The significant digits to which the result is enclosed.

    Returns
    -------
    Bound
        At least the true error, with probability at least 1 − delta. It prints rounded up.

    Notes
    -----
    Fix the learner, all its settings and delta before seeing the examples, which must be independent draws from one
    distribution. Run on the `size` examples alone, the learner must give the same classifier.

    Examples
    --------
    >>> from exactbound import compression_upper
    >>> print(f"{compression_upper(2, 1000, 30, '0.05'):.6f}")
    0.144650
    """
    return _UPPER.bound(digits, k=k, m=m, size=size, delta=delta, confidence=confidence)
