"""--claim and --claim-accuracy: reads a published number, and words the verdict on it."""

from dataclasses import dataclass

from exactbound.errors import InvalidInput
from exactbound.inputs import read_share
from exactbound.results.claims import Judgement, Printed


@dataclass(frozen=True)
class Published(Printed):
    may_be_accuracy: bool = False

    @staticmethod
    def chosen(claim: str | None, claim_accuracy: str | None, *, beside_accuracy: bool = False) -> "Published | None":
        if claim is not None and claim_accuracy is not None:
            raise InvalidInput("give --claim or --claim-accuracy, not both")
        if claim is not None:
            return Published(claim.strip(), read_share("--claim", claim), "error", beside_accuracy)
        if claim_accuracy is not None:
            return Published(claim_accuracy.strip(), read_share("--claim-accuracy", claim_accuracy), "accuracy")
        return None

    def verdict(self, judgement: Judgement) -> str:
        kind = f"{'an upper' if judgement.side == 'upper' else 'a lower'} bound on the {self.quantity}"
        if judgement.verified:
            sentences = [f"verified: {self.text} is safe as {kind}."]
        else:
            sentences = [f"refuted: {self.text} is not safe as {kind}."]
            if judgement.rounding_only:
                sentences.append("It is the bound rounded to nearest, which falls on the unsafe side.")
            sentences.append(f"The nearest safe value is {judgement.nearest_shown}.")
        if self.is_above_one:
            sentences.append(
                "But it is above 1, so it says nothing;" if judgement.verified else "The claim is above 1;"
            )
            sentences.append("a percentage needs its % sign.")
        if self.may_be_accuracy:
            sentences.append("For a claim about the accuracy, give --claim-accuracy.")
        return " ".join(sentences)
