"""The beta distribution on spans. Throughout, y = 1 − x, and I is the lower tail at x for the shapes a and b."""
