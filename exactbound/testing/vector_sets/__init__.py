"""Test vectors: how they are drawn, written and read back."""
