"""The beta distribution, which is the binomial with real counts."""
