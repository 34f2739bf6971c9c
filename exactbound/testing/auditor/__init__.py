"""Judges another implementation against the true values."""
