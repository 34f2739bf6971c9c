"""The declarations by name. Importing exactbound has made every function's known."""

from exactbound.bounds.catoni import CATONI
from exactbound.bounds.compression import COMPRESSION
from exactbound.bounds.holdout import HOLDOUT
from exactbound.bounds.margin import MARGIN
from exactbound.bounds.occam import OCCAM
from exactbound.bounds.pac_bayes import PAC_BAYES
from exactbound.declarations.definitions import DECLARED, Definition

# Those that have test vectors, and can be audited.
FUNCTIONS = {name: each for name, each in sorted(DECLARED.items()) if isinstance(each, Definition) and each.audited}
THEOREMS = {theorem.name: theorem for theorem in (HOLDOUT, OCCAM, PAC_BAYES, CATONI, MARGIN, COMPRESSION)}
TABLE_THEOREMS = {name: theorem for name, theorem in THEOREMS.items() if theorem.upper is not None}
# The columns that only some of those take.
TABLE_INPUTS = {name: each for theorem in TABLE_THEOREMS.values() for name, each in theorem.inputs.items()}
