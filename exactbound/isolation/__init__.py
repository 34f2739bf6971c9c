"""Runs a user's function in a process of its own, so that its hangs, crashes and output can be reported."""
