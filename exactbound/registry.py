"""The declarations by name. Importing this makes every function's known."""

from exactbound.bounds.anytime import ANYTIME
from exactbound.bounds.catoni import CATONI
from exactbound.bounds.compression import COMPRESSION
from exactbound.bounds.difference import DIFFERENCE
from exactbound.bounds.holdout import HOLDOUT
from exactbound.bounds.loss import LOSS
from exactbound.bounds.margin import MARGIN
from exactbound.bounds.occam import OCCAM
from exactbound.bounds.pac_bayes import PAC_BAYES
from exactbound.declarations.definitions import DECLARED as DECLARED
from exactbound.declarations.definitions import Definition
from exactbound.distributions.beta import functions as _beta  # noqa: F401
from exactbound.distributions.binomial import functions as _binomial  # noqa: F401
from exactbound.distributions.gaussian import functions as _gaussian  # noqa: F401
from exactbound.distributions.kl import functions as _kl  # noqa: F401

# Those that have test vectors, and can be audited.
FUNCTIONS = {name: each for name, each in sorted(DECLARED.items()) if isinstance(each, Definition) and each.audited}
# Those that bound one model from one row of a table.
TABLE_THEOREMS = {each.name: each for each in (HOLDOUT, OCCAM, PAC_BAYES, CATONI, COMPRESSION, LOSS, ANYTIME)}
THEOREMS = {**TABLE_THEOREMS, MARGIN.name: MARGIN, DIFFERENCE.name: DIFFERENCE}
# The columns that only some of those take.
TABLE_INPUTS = {name: each for theorem in TABLE_THEOREMS.values() for name, each in theorem.inputs.items()}
