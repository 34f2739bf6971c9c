"""The PAC-Bayes bound of a Gibbs posterior over a finite class, as a trial for `exactbound simulate custom`."""

from fractions import Fraction

import numpy as np

from exactbound import discrete_kl, pac_bayes_upper

EXAMPLES = 100
DELTA = "0.05"
# The classifiers err independently, and the prior is uniform.
TRUE_ERRORS = np.linspace(0.2, 0.5, 16)
PRIOR = [1 / 16] * 16
# The posterior is proportional to exp(-SHARPNESS * errors).
SHARPNESS = 0.5
# Weights that are whole multiples of 1/GRID sum to exactly 1, and give an exact training error.
GRID = 2**30


def learn(rng):
    """Draw a sample. Give the posterior, its training error and its true error."""
    errors = rng.binomial(EXAMPLES, TRUE_ERRORS)
    weights = np.exp(-SHARPNESS * (errors - errors.min()))
    shares = (weights / weights.sum() * GRID).astype(np.int64)
    shares[errors.argmin()] += GRID - shares.sum()
    posterior = shares / GRID
    return posterior, Fraction(int(shares @ errors), GRID * EXAMPLES), posterior @ TRUE_ERRORS


def trial(rng):
    posterior, training_error, true_error = learn(rng)
    divergence = discrete_kl(posterior, PRIOR, digits=6)
    return pac_bayes_upper(training_error, divergence, EXAMPLES, DELTA, digits=6), true_error


def careless_trial(rng):
    """The test set bound of Wald, used as if the posterior had not seen the sample."""
    _, training_error, true_error = learn(rng)
    rate = float(training_error)
    return rate + 1.645 * (rate * (1 - rate) / EXAMPLES) ** 0.5, true_error
