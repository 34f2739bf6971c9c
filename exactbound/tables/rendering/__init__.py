"""From computed rows to text, LaTeX, CSV, JSON and plots."""
