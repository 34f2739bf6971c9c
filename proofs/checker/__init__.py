"""What decides a claim. Nothing here knows about learning theory."""

from sympy.core import exprtools

# sympy signs a sum by this shortcut. With several symbols it takes 1/(k·m) to be least where k and m are, and so
# finds that 1/(k·m) > 0.001 for all whole k, m ≥ 1. Its simplifications use those signs too, so no later check would
# do. None is the shortcut's own answer for "not known".
_shortcut = exprtools._monotonic_sign
exprtools._monotonic_sign = lambda part: _shortcut(part) if len(part.free_symbols) <= 1 else None
