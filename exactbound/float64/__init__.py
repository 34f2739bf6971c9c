"""Proved results in machine arithmetic: the compiled kernel, and what works on its arrays. See docs/kernel.md."""
