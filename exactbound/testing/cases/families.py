"""Every function's audit cases, by its name."""

from exactbound.testing.cases import beta, binomial, gaussian, kl, p_values

CASES = binomial.CASES | kl.CASES | gaussian.CASES | p_values.CASES | beta.CASES
