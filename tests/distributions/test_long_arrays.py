"""`gaussian_kl` and `discrete_kl` on long arrays and tensors."""

import copy
import math
import pickle
import subprocess
import sys
from fractions import Fraction
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from flint import arb, ctx

import exactbound as eb
from exactbound.distributions.kl import long_recipes, many_coordinates
from exactbound.float64 import long_sums
from exactbound.numerics.rational import ZERO
from stress import cases, coordinates
from stress.judges import check_value

SIZE = 300


@pytest.fixture(params=[True, False], ids=["compiled", "python"])
def route(request, monkeypatch):
    monkeypatch.setattr(long_sums, "is_compiled", request.param)


@pytest.fixture
def passes(monkeypatch):
    """One entry for each time that the data are gone through."""
    made, chunks = [], long_sums._chunks
    monkeypatch.setattr(long_sums, "_chunks", lambda *arguments: made.append(1) or chunks(*arguments))
    return made


def weights(size=SIZE, dtype="f8"):
    return np.random.default_rng(0).uniform(0.5, 2, (4, size)).astype(dtype)


def masses(size=SIZE):
    return [row / row.sum() for row in weights(size)[:2]]


def outcome(function, *arguments):
    try:
        result = function(*arguments)
    except eb.InvalidInput as error:
        return type(error), str(error)
    return str(result), result.to_float("up"), result._is_fixed


def term_by_term(function, *arguments):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(many_coordinates, "_LONG", math.inf)
        return outcome(function, *arguments)


@pytest.mark.parametrize("case", [cases.gaussian_coordinates, cases.discrete_coordinates])
def test_random_arrays_agree_with_arb(case, route):
    for seed in range(20):
        case(cases.Case(seed))


@pytest.mark.parametrize("limbs", [1, 2])
def test_a_pass_at_few_limbs_holds_the_value(limbs):
    mq, vq, mp, vp = weights()
    close = 1 + vp / 2**14
    gaussians = [(mq, vq, mp, vp), (mq, vp, "0.1", vp), ("9", "0.3", "-0.7", 2 - vp / 64), (mq, close, mp, "1.0001")]
    checks = [(eb.gaussian_kl(*each), coordinates.gaussian_divergence, each) for each in gaussians]
    uniform, uneven = np.full(256, 1 / 256), close[:256] / 256 * (1 - 8e-5) + 1e-9
    uneven *= (1 + 5e-7) / uneven.sum()
    for each in (masses(), (uniform, uneven), (uneven, uniform)):
        checks.append((eb.discrete_kl(*each), coordinates.discrete_divergence, each))
    for result, oracle, arguments in checks:
        span = result._recipe.span_at(limbs)
        with ctx.workprec(400):
            assert arb((span.lo, span.exp)) < oracle(*arguments) < arb((span.hi, span.exp))


def read_only(values):
    values = values.copy()
    values.flags.writeable = False
    return values


def unaligned(values):
    return np.frombuffer(b"x" + values.tobytes(), values.dtype, offset=1)


FORMS = {
    "float32": lambda x: x.astype("f4"),
    "float16": lambda x: x.astype("f2"),
    "long double": lambda x: x.astype(np.longdouble) / 3,
    "int8": lambda x: (x * 20).astype("i1"),
    "huge int64": lambda x: (x * 2**61).astype("i8") + 1,
    "huge uint64": lambda x: (x * 2**62 + 2**63).astype("u8") + 1,
    "subnormal": lambda x: x * 1e-320,
    "swapped": lambda x: x.astype(x.dtype.newbyteorder()),
    "strided": lambda x: np.repeat(x, 3)[::-3],
    "read-only": read_only,
    "unaligned": unaligned,
    "transposed": lambda x: x.reshape(3, 10, 10).T,
    "masked": np.ma.array,
    "list": lambda x: [1, *x.tolist()[1:]],
    "list with a huge int": lambda x: [2**53 + 1, *x.tolist()[1:]],
    "nested list": lambda x: x.reshape(3, 100).tolist(),
    "list of arrays": lambda x: list(x.reshape(3, 100)),
    "objects": lambda x: x.astype(object),
    "truth values": lambda x: x > 1,
    "complex": lambda x: x.astype(complex),
    "series": lambda x: pd.Series(x, dtype="f4"),
    "nullable series": lambda x: pd.Series(x, dtype="Float32"),
    "frame": lambda x: pd.DataFrame(x.reshape(100, 3)).astype({0: "f4"}),
    "frame with huge ints": lambda x: pd.DataFrame(x.reshape(100, 3)).assign(n=2**53 + 1),
}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_every_form_gives_what_a_term_for_each_coordinate_gives(form):
    arguments = [form(row) for row in weights()[:2]]
    assert outcome(eb.gaussian_kl, *arguments, 0, "0.3") == term_by_term(eb.gaussian_kl, *arguments, 0, "0.3")


@pytest.mark.parametrize("bad", [math.nan, math.inf, -math.inf, -0.1, -5e-324, 0.0, -0.0])
@pytest.mark.parametrize("form", ["float32", "swapped", "transposed", "nested list", "list", "series", "frame"])
def test_the_first_bad_element_is_named(bad, form):
    values = weights()[0]
    values[[123, 200]] = bad
    given = FORMS[form](values)
    found = outcome(eb.gaussian_kl, 0, 1, 0, given)
    assert found == term_by_term(eb.gaussian_kl, 0, 1, 0, given) and found[1].startswith("variance_p[")
    found = outcome(eb.discrete_kl, given, given)
    assert found == term_by_term(eb.discrete_kl, given, given) and found[0] is eb.InvalidInput


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (np.ma.masked_equal(np.arange(400.0).reshape(20, 20), 47), r"mean_q\[2, 7\] must be a finite .* is --"),
        (np.array([0.0] * SIZE + [math.nan], "f2"), r"mean_q\[300\] must be a finite .* is nan"),
        (pd.Series([1.0] * SIZE + [None], dtype="Float64"), r"mean_q\[300\] must be a finite .* is <NA>"),
        ([1.0] * SIZE + [True], r"mean_q\[300\] must be a finite .* is True"),
        ([[1.0] * SIZE, [1.0]], "rectangular"),
        (np.ones((SIZE, 0)), "at least one number"),
        (np.ones((SIZE, 1)), "mean_q has 300 x 1, variance_q has 300$"),
    ],
)
def test_gaps_and_wrong_shapes_are_refused(given, message):
    with pytest.raises(eb.InvalidInput, match=message):
        eb.gaussian_kl(given, np.ones(SIZE), 0, 1)


def test_scalars_of_every_kind_stay_on_the_long_route(route, monkeypatch):
    mq, vq, mp, vp = weights()
    third, bound = eb.gaussian_tail(1), eb.binomial_upper(1, 9, "0.05")
    calls = [
        (mq, vq, "0.1", "0.01"),
        ("1/3", vq, mp, Fraction(1, 7)),
        (third, "1e-400", mp, vp),
        (mq, third, bound, vp),
        (mq, third, third, 2),
        (1, 2, np.array(3), vp),
        (mq, vq, "1e-1000000", "1e1000000"),
    ]
    expected = [term_by_term(eb.gaussian_kl, *each) for each in calls]
    monkeypatch.setattr(long_recipes.Column, "numbers", None)
    assert [outcome(eb.gaussian_kl, *each) for each in calls] == expected


def test_an_array_pairs_with_a_list_of_any_numbers():
    q = masses()[0]
    assert eb.discrete_kl(q, [f"1/{SIZE}"] * SIZE) == eb.discrete_kl(q, np.full(SIZE, 1 / SIZE))
    assert eb.gaussian_kl(np.ones(SIZE), ["1/3"] * SIZE, 0, "1/3") == 450


@pytest.mark.parametrize("make", [lambda: eb.gaussian_kl(*weights(5000)), lambda: eb.discrete_kl(*masses(5000))])
def test_using_the_result_again_repeats_no_work(make, passes, monkeypatch):
    monkeypatch.setattr(long_recipes, "_MOST_EXACT_TERMS", 10)
    result = make()
    assert passes
    passes.clear()
    for each in (result, pickle.loads(pickle.dumps(result)), 2 * result + 1, result.sqrt().log().exp()):
        for constant in ("m+1", "xi"):
            str(eb.pac_bayes_upper("0.1", each, 10**5, "0.05", constant=constant, draws=99, draws_delta="0.01"))
        str(eb.catoni_upper("0.1", each, 10**5, "0.05", 2).complement())
        str(eb.kl_upper("0.1", eb.kl_budget(10**5, "0.05", divergence=each)))
        repr(each), float(each), each.to_decimal(20), each.to_mpf(), each.complement()
        assert each == each and each != str(each) and each > 0
    for each in (result, 2 * result + 1):
        assert each.lo < each < each.hi
    result.refine(40)
    assert not passes and len(repr(result._recipe)) < 500
    finer = result.refine(200)
    assert passes and result.lo < finer.lo
    passes.clear()
    assert result.refine(150) == finer and not passes


def test_the_result_outlives_changes_to_the_arrays():
    given = weights()
    result, kept = eb.gaussian_kl(*given), given.copy()
    given[:] = 1
    for each in (result, copy.deepcopy(result), pickle.loads(pickle.dumps(result, 0))):
        check_value(each.refine(120), 120, lambda _: coordinates.gaussian_divergence(*kept))


def test_equal_distributions_are_exactly_zero_and_others_are_not(route):
    mq, vq, _, _ = weights(dtype="f4")
    zeros = np.zeros(SIZE)
    zeros[1] = -0.0
    assert eb.gaussian_kl(mq, vq, mq.astype("f8"), vq.astype("f8"))._recipe == ZERO
    assert eb.gaussian_kl(zeros, vq, 0, vq)._recipe == eb.gaussian_kl(np.ones(SIZE), vq, "1", vq)._recipe == ZERO
    zeros[2] = 5e-324
    assert eb.gaussian_kl(zeros, vq, 0, vq) == Fraction(5e-324) ** 2 / Fraction(vq[2].item()) / 2
    q = np.arange(512) / 2**17
    q[0] = 1 - q.sum()
    assert eb.discrete_kl(q, q * (1 + 2**-22))._recipe == ZERO
    q[0], q[1] = q[0] + q[1], 0
    p = q.copy()
    p[1] = 5e-324
    check_value(eb.discrete_kl(q, p), 30, lambda _: coordinates.discrete_divergence(q, p))
    assert eb.discrete_kl(p, q).lo == math.inf


def test_a_sum_that_cancels_is_passed_over_until_it_has_bits_to_spare(passes):
    variances = weights()[0]
    result = eb.gaussian_kl(0, np.nextafter(variances, 3), 0, variances)
    passes.clear()
    span = result._recipe.enclose(180)
    assert not passes and (span.hi - span.lo) << 180 < span.lo


def test_a_column_is_constant_only_if_all_of_it_is():
    values = np.ones(SIZE)
    values[1] = 3
    assert eb.gaussian_kl(values, 1, 1, 1) == 2


def test_exact_ties_are_settled_at_any_length(monkeypatch):
    monkeypatch.setattr(long_recipes, "_MOST_EXACT_TERMS", 10)
    variances = np.tile([1.0, 3.0, 6.0], 1000)
    result = eb.gaussian_kl(1, variances, 0, variances)
    assert result == 750 and result.to_float("down") == 750 == result.to_float("up")
    assert eb.gaussian_kl(0, variances, 0, np.roll(variances, 1)) == Fraction(3250, 3)
    assert eb.gaussian_kl(np.arange(3000), "0.1", 0, "0.1") == 5 * sum(j * j for j in range(3000))
    assert eb.discrete_kl(np.tile([0, 1 / 256], 256), np.full(512, 1 / 512)) == eb.binary_kl(1, 0.5)
    means, variances = np.arange(300.0), np.tile([1.0, 2.0], 150)
    result, exact = eb.gaussian_kl(means, variances, 0, variances), sum(j * j / (1 + j % 2) for j in range(300)) / 2
    assert result == exact == result.to_float("up") == result.to_decimal(2, "up")
    given = weights(dtype="f4")
    result = eb.gaussian_kl(*given)
    assert result == eb.gaussian_kl(*given.astype("f8")) and result == eb.gaussian_kl(*given[:, ::-1])
    assert hash(result._recipe) == hash(eb.gaussian_kl(*given.astype("f8"))._recipe)


def test_results_that_differ_in_one_minute_number_are_told_apart(monkeypatch):
    monkeypatch.setattr(long_recipes, "_MOST_EXACT_TERMS", 10)
    mq, vq, _, vp = weights()
    mq[1], mq[2] = 0, -1
    other = mq.copy()
    other[1] = 1e-100
    assert eb.gaussian_kl(mq, vq, 0, vp) < eb.gaussian_kl(other, vq, 0, vp)


@pytest.mark.parametrize("code", ["f4", "f8", "i8", "u8"])
@pytest.mark.parametrize("order", ["<", ">"])
def test_a_byte_order_that_is_spelled_out(code, order):
    means = np.arange(300).astype(np.dtype(code).newbyteorder(order))
    assert eb.gaussian_kl(means, 1, 0, 1) == Fraction(sum(j * j for j in range(300)), 2)


class Tensor:
    """What is used of a PyTorch tensor. Like one, it gives up its numbers only when asked in the right way."""

    def __init__(self, values, *, device="cpu", layout="strided", is_bfloat=False):
        self._values, self.layout, self._is_bfloat = np.asarray(values), layout, is_bfloat
        self.device = type("Device", (), {"type": device, "__str__": lambda _: device})()

    def numel(self):
        return self._values.size

    def is_floating_point(self):
        return self._values.dtype.kind == "f"

    def element_size(self):
        return 2 if self._is_bfloat else self._values.itemsize

    def detach(self):
        return self

    def float(self):
        return Tensor(self._values.astype("f4"))

    def numpy(self, *, force=False):
        if self._is_bfloat or not force or self._values.dtype == object:
            raise TypeError("Got unsupported ScalarType")
        return self._values


@pytest.fixture
def torch(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", SimpleNamespace(Tensor=Tensor, strided="strided"))


@pytest.mark.parametrize("size", [6, SIZE])
def test_tensors_are_read_as_their_numbers(size, torch, route):
    mq, vq, mp, _ = (row.reshape(2, -1).T for row in weights(size))
    short = np.round(mp * 16).astype("f4")
    found = eb.gaussian_kl(Tensor(mq), [Tensor(row) for row in vq], Tensor(short, is_bfloat=True), Tensor(0.1))
    assert found == eb.gaussian_kl(mq, vq, short, 0.1)
    assert eb.discrete_kl(*map(Tensor, masses(size))) == eb.discrete_kl(*masses(size))


@pytest.mark.parametrize(
    ("tensor", "message"),
    [
        (Tensor([1.0], device="cuda"), r"mean_q must be on the CPU, but is on cuda; pass mean_q.cpu\(\)"),
        ([Tensor(1.0), Tensor(1.0, device="meta")], r"mean_q\[1\] must be on the CPU"),
        (Tensor([1.0], layout="sparse_coo"), "mean_q must be a dense tensor"),
        (Tensor([None]), "mean_q must be a plain tensor of numbers"),
        (Tensor([[1, math.nan]]), r"mean_q\[0, 1\] must be a finite number"),
        (Tensor(np.broadcast_to(1.0, 10**12), is_bfloat=True), "^mean_q must hold at most"),
    ],
)
def test_tensors_that_cannot_be_read_are_refused(tensor, message, torch):
    with pytest.raises(eb.InvalidInput, match=message):
        eb.gaussian_kl(tensor, 1, 0, 1)


def test_short_lists_load_no_numpy_and_long_ones_need_no_extension():
    program = """
import sys
import exactbound as eb
eb.gaussian_kl([1, 2], 1, 0, 1), eb.discrete_kl([1, 0], [0.5, 0.5])
assert "numpy" not in sys.modules
sys.modules["exactbound.float64._long_sums"] = None
print(eb.gaussian_kl(1, 1, 0, [1.0 + j for j in range(300)]))
assert not sys.modules["exactbound.float64.long_sums"].is_compiled and "torch" not in sys.modules
"""
    printed = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout
    assert printed.strip() == str(eb.gaussian_kl(1, 1, 0, np.arange(1.0, 301)))
