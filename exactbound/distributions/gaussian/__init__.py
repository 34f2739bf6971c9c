"""The Gaussian tail: its public function, its recipes, and the kernel that encloses those."""
