"""The binomial distribution: its public functions, their recipes, and the kernels that enclose those."""
