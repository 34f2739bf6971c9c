"""KL divergences and the inverse of the binary one: the public functions, their recipes, and a kernel."""
