"""Refuses models that may have learned from the sample in a way that a bound does not allow."""
