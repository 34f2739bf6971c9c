"""The PAC-Bayes margin bound (Corollary 5.4) for a fitted SVM."""

from __future__ import annotations

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import ClassVar

import numpy as np

from exactbound.bounds.margin import MarginBound
from exactbound.bounds.margin_search import best_mu
from exactbound.bounds.pac_bayes import pac_bayes_upper
from exactbound.distributions.kl.functions import kl_budget
from exactbound.errors import LimitExceeded
from exactbound.float64.float_functions import stochastic_error_above
from exactbound.inputs import DIGITS, Number, read_digits, read_flag, read_level, read_nonnegative, refusal
from exactbound.models.chains import take_apart
from exactbound.models.extra_fields import extended
from exactbound.models.guards.fixed_steps import fixed_features
from exactbound.models.guards.preprocessing_warnings import warn_if_dummies, warn_if_standardised
from exactbound.models.protocols import Rows, Svm
from exactbound.models.samples import Floats, as_objects, check_known, read_labels
from exactbound.models.svm.decision_function import read_machine
from exactbound.models.svm.lowered_margins import LARGEST, lowered_margins
from exactbound.numerics.expressions import clipped, multiply
from exactbound.numerics.rational import rational
from exactbound.results.enclosure import Bound, bound, enclosure

_SEARCH_GROUPS = 256


@dataclass(frozen=True, eq=False, repr=False)
class SvmMarginBound(MarginBound):
    """The PAC-Bayes margin bound: a `Bound` on the stochastic classifier around an SVM.

    Attributes
    ----------
    classifier : str
        "stochastic", which is what it bounds.
    svm : Bound
        The bound on the SVM itself: twice the error, at most 1.
    mu : Fraction
        The distance of the posterior from the prior, at which the bound is certified.
    margins : tuple of float
        A lower bound on each example's normalised margin.
    allowance : float
        The most that any margin was lowered, to cover rounding.
    stochastic_error : Fraction
        An upper bound on the stochastic classifier's train error.

    Examples
    --------
    >>> from sklearn.svm import SVC
    >>> from exactbound.models import svm_margin_upper
    >>> X, y = [[-2.0], [-1.0], [1.0], [2.0]] * 50, [0, 0, 1, 1] * 50
    >>> svm = SVC(kernel="linear").fit(X, y)
    >>> bound = svm_margin_upper(svm, X, y, "0.05")
    >>> len(bound.margins), bound.allowance < 1e-9, bound < bound.svm
    (200, True, True)
    """

    classifier: ClassVar[str] = "stochastic"
    margins: tuple[float, ...]
    allowance: float
    stochastic_error: Fraction

    @property
    def svm(self) -> Bound:
        """Twice the error, at most 1: where the SVM errs, the stochastic classifier does half the time or more."""
        if self.side == "lower":
            return self.complement().svm.complement()
        return bound(clipped(multiply(rational(2), self._recipe)), "upper", self._digits, self.theorem, self._risk)

    def __repr__(self) -> str:
        return f"<Bound {self.side} {self:.6g} for the stochastic classifier, {self.svm:.6g} for the SVM itself>"


def svm_margin_upper(
    model: Svm,
    X: Rows,
    y: Rows,
    delta: Number | None = None,
    *,
    confidence: Number | None = None,
    constant: Number = 1,
    fitted_elsewhere: bool = False,
    digits: int = DIGITS,
) -> SvmMarginBound:
    """The PAC-Bayes margin bound (Corollary 5.4) for a binary SVM, from its training data.

    Parameters
    ----------
    model : SVC, NuSVC or LinearSVC
        Fitted on two classes, alone or in a pipeline or a search. Its kernel is linear, rbf or poly.
    X : array, sparse matrix, data frame or list
        The training examples, one in each row.
    y : array, series or list
        Their labels.
    delta : number, optional
        The chance that the bound fails. Give it or `confidence`, but not both.
    confidence : number, optional
        1 − delta.
    constant : number, default 1
        The value of the extra feature whose weight is the intercept. It is from 2^-100 to 2^100,
        or 0 for a model with no intercept.
    fitted_elsewhere : bool, default False
        Your word that each frozen step, and each fitted estimator that a step holds, saw none of these examples.
    digits : int, default 30
        The significant digits to which the result is enclosed.

    Returns
    -------
    SvmMarginBound
        An upper bound on the true error of the stochastic classifier around the SVM. Its `svm` is
        the bound on the SVM itself.

    Notes
    -----
    The kernel, `constant` and every step before the SVM must be fixed before seeing the sample, so
    gamma="scale" and fitted scalers are refused. C need not be. The examples must be independent draws.

    Features and coefficients may be at most 2^100 in size, k(x, x) at most 2^300, and `degree` at most 1,000.
    The kernel is computed in blocks of about a million entries, so memory grows with the data and not with its square.

    Examples
    --------
    >>> from sklearn.svm import SVC
    >>> from exactbound.models import svm_margin_upper
    >>> X, y = [[-2.0], [-1.0], [1.0], [2.0]] * 50, [0, 0, 1, 1] * 50
    >>> svm = SVC(kernel="linear").fit(X, y)
    >>> bound = svm_margin_upper(svm, X, y, "0.05")
    >>> print(f"{bound:.3f} {bound.svm:.3f}")
    0.084 0.167
    """
    level = enclosure(read_level(delta, confidence), 17)
    read_digits(digits)
    chain = take_apart(model)
    machine = read_machine(chain)
    feature = _read_constant(constant, machine.intercept)
    labels = read_labels(X, y)
    check_known(labels, chain.final.classes_)
    features = chain.numbers(fixed_features(chain, X, read_flag("fitted_elsewhere", fitted_elsewhere)))
    warn_if_standardised(X if chain.steps else features)
    warn_if_dummies(X)

    signs = np.where(labels == as_objects(chain.final.classes_)[1:], 1.0, -1.0)
    margins, allowance = lowered_margins(machine, features, signs, feature)
    mu = _good_mu(margins, level)
    error = stochastic_error_above(margins, mu)
    # Q is a unit Gaussian at distance μ from the prior, so KL(Q‖P) = μ²/2.
    result = replace(pac_bayes_upper(error, mu * mu / 2, len(margins), level, digits=digits), theorem="Corollary 5.4")
    return extended(
        result, SvmMarginBound, mu=mu, margins=tuple(margins.tolist()), allowance=allowance, stochastic_error=error
    )


def _read_constant(value: Number, intercept: float) -> float:
    exact = enclosure(read_nonnegative("constant", value), 17)
    if not exact and intercept:
        raise refusal("constant", value, "above 0, since the model has an intercept")
    if exact and not 1 / LARGEST <= exact <= LARGEST:
        raise refusal("constant", value, "between 2^-100 and 2^100", LimitExceeded)
    return float(exact)


def _good_mu(margins: Floats, delta: Number) -> Fraction:
    """Any μ is valid and the bound is flat near the best, so the search can merge margins that are close."""
    ordered, m = np.sort(margins), len(margins)
    # Cuts at even ranks follow the bulk of the margins, and cuts at even values follow the stragglers.
    by_value = np.searchsorted(ordered, np.linspace(ordered[0], ordered[-1], _SEARCH_GROUPS // 2))
    starts = np.union1d(by_value, np.arange(0, m, max(2 * m // _SEARCH_GROUPS, 1)))
    sizes = np.diff(starts, append=m)
    means = np.add.reduceat(ordered, starts) / sizes
    return best_mu(means.tolist(), sizes.tolist(), float(kl_budget(1, delta, constant=m + 1, digits=17)))
