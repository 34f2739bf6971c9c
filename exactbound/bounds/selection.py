"""The best of several candidates on one test set: Occam's razor with a uniform prior, worded for a test set."""

from dataclasses import replace

from exactbound.bounds.holdout import HOLDOUT
from exactbound.bounds.occam import OCCAM
from exactbound.declarations.theorems import Theorem, counted


def selected(theorem: Theorem, candidates: int) -> Theorem:
    """How to state a test set theorem whose δ is shared among candidates. That of `HOLDOUT` is Occam's razor."""
    among = counted(candidates, "candidate")
    return replace(
        OCCAM if theorem is HOLDOUT else theorem,
        title=f"{theorem.title} for the best of {among}",
        classifier=f"{theorem.classifier} selected",
        assumption=f"the choice was among at most {among}, none of them trained on these or tuned on the test scores",
    )
