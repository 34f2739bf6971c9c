"""How other libraries compute each function. The audit runs these very lines, and prints them in its report."""

from collections.abc import Mapping
from dataclasses import dataclass

from exactbound.declarations.definitions import Definition
from exactbound.errors import InvalidInput
from exactbound.inputs import read_choice
from exactbound.testing.calls import Arguments


@dataclass(frozen=True)
class Peer:
    package: str
    setup: str
    template: str
    # Beta(a, b) needs a, b > 0, so callers treat one count themselves: (k or m, the answer there).
    edge: tuple[str, str] | None = None

    def line(self, function: Definition, arguments: Arguments) -> str:
        values = dict(zip(function.arguments, arguments, strict=True))
        if self.edge is not None and values["k"] == (values["m"] if self.edge[0] == "m" else 0):
            return self.edge[1]
        return self.template.format_map(values)

    def description(self, function: Definition) -> str:
        call = self.template.format_map({name: name for name in function.arguments})
        return call if self.edge is None else f"{call}, or {self.edge[1]} if k = {self.edge[0]}"


_ALL_WRONG, _NONE_WRONG = ("m", "1.0"), ("0", "0.0")


def _scipy() -> Mapping[str, Peer]:
    binom, beta = "from scipy.stats import binom", "from scipy.stats import beta"
    return {
        **{
            f"binomial_{name}": Peer("scipy", binom, f"binom.{name}({{{first}}}, {{m}}, {{p}})")
            for first, names in (("k", ("pmf", "cdf", "sf", "logcdf", "logsf")), ("q", ("ppf", "isf")))
            for name in names
        },
        "binomial_upper": Peer("scipy", beta, "beta.isf({delta}, {k} + 1, {m} - {k})", _ALL_WRONG),
        "binomial_lower": Peer("scipy", beta, "beta.ppf({delta}, {k}, {m} - {k} + 1)", _NONE_WRONG),
        "occam_upper": Peer("scipy", beta, "beta.isf({delta} * 2**-{bits}, {k} + 1, {m} - {k})", _ALL_WRONG),
        "binary_kl": Peer(
            "scipy", "from scipy.special import rel_entr", "rel_entr({q}, {p}) + rel_entr(1 - {q}, 1 - {p})"
        ),
        "gaussian_tail": Peer("scipy", "from scipy.stats import norm", "norm.sf({x})"),
    }


def _statsmodels() -> Mapping[str, Peer]:
    setup = "from statsmodels.stats.proportion import proportion_confint"
    interval = "proportion_confint({k}, {m}, alpha=2 * {delta}, method='beta')"
    return {
        "binomial_lower": Peer("statsmodels", setup, interval + "[0]"),
        "binomial_upper": Peer("statsmodels", setup, interval + "[1]"),
    }


def _mpmath() -> Mapping[str, Peer]:
    def peer(template: str, edge: tuple[str, str] | None = None) -> Peer:
        return Peer("mpmath", "from mpmath import *; mp.dps = 30", template, edge)

    def below(p: str) -> str:
        return f"betainc({{m}} - {{k}}, {{k}} + 1, 0, fsub(1, {p}, exact=True), regularized=True)"

    def root(tail: str, level: str) -> str:
        # mpmath has no beta quantile. Bisection is the one solver of its own that converges on every tail.
        return f"findroot(lambda p: {tail} / {level} - 1, (0, 1), solver='bisect', verify=False)"

    above = "betainc({k} + 1, {m} - {k}, 0, {p}, regularized=True)"
    return {
        "binomial_pmf": peer("binomial({m}, {k}) * mpf({p})**{k} * fsub(1, {p}, exact=True)**({m} - {k})"),
        "binomial_cdf": peer(below("{p}"), _ALL_WRONG),
        "binomial_sf": peer(above, ("m", "0.0")),
        "binomial_logcdf": peer(f"log({below('{p}')})", ("m", "0.0")),
        "binomial_logsf": peer(f"log({above})", ("m", "-inf")),
        "binomial_upper": peer(root(below("p"), "{delta}"), _ALL_WRONG),
        "binomial_lower": peer(root("betainc({k}, {m} - {k} + 1, 0, p, regularized=True)", "{delta}"), _NONE_WRONG),
        "occam_upper": peer(root(below("p"), "({delta} * mpf(2)**-{bits})"), _ALL_WRONG),
        "gaussian_tail": peer("ncdf(-mpf({x}))"),
    }


PEERS = {"scipy": _scipy(), "statsmodels": _statsmodels(), "mpmath": _mpmath()}


def read_peer(name: object, function: Definition, argument: str = "peer") -> Peer:
    calls = PEERS[read_choice(argument, name, PEERS)]
    if function.name not in calls:
        raise InvalidInput(f"{name} has no counterpart of {function.name}; it has one for {', '.join(calls)}")
    return calls[function.name]
