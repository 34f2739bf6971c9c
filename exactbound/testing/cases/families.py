"""Every function's audit cases, by its name."""

from exactbound.testing.cases import binomial, gaussian, kl

CASES = binomial.CASES | kl.CASES | gaussian.CASES
