"""Where each function is tested: the regimes, and each family's arguments in them."""
