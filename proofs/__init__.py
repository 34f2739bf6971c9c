"""The tutorial's derivations, checked by sympy and spot-checked against the library. Run `python -m proofs`."""
