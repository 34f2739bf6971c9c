import pytest

from stress.edits import Mutant
from stress.mutants import MUTANTS
from stress.mutate import mutated


@pytest.mark.parametrize("file", MUTANTS)
def test_every_mutant_still_applies_and_differs_from_the_others(file):
    mutants = MUTANTS[file][1]
    assert all(mutant.old != mutant.new for mutant in mutants)
    assert len({mutated(file, mutant) for mutant in mutants}) == len(mutants)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("@dataclass(frozen=True, slots=True)", "@dataclass(frozen=True, slots=True"),
        ("if total > 1:", "if total > 1"),
        ("MAX_BYTES = 2**27\n", "MAX_BYTES = 2**27 "),
        ('if __name__ == "__main__":', "else:"),
    ],
)
def test_a_mutant_that_does_not_compile_is_refused(old, new):
    with pytest.raises(SyntaxError):
        mutated("verify.py", Mutant(old, new))
