"""The array functions give the same floats and the same errors with the kernel as without it."""

import ctypes
import math
import os
import platform
import signal
import subprocess
import sys
import threading
import tracemalloc
import warnings
from array import array
from collections import UserList, deque
from contextlib import contextmanager
from fractions import Fraction
from functools import partial

import numpy as np
import pandas as pd
import pytest

import exactbound
from exactbound import InvalidInput, arrays
from exactbound.arrays import compiled, engine
from exactbound.float64 import kernel
from exactbound.float64.elementwise import balls_of
from stress.kernel_comparison import using
from tests.balls import each_build, needs_kernel

pytestmark = needs_kernel
on_x86 = pytest.mark.skipif(platform.machine() != "x86_64" or platform.libc_ver()[0] != "glibc", reason="sets MXCSR")

K = np.arange(0, 60, 5)
ODD_FLOATS = [0.0, -0.0, 1.0, -1.0, 0.5, 1.5, 3.0, 5e-324, -5e-324, 1e-310, 1 - 2.0**-53, 1 + 2.0**-52, 1e15, 1e16]
ODD_FLOATS += [2.0**53, 2.0**63, 1.7e308, -1.7e308, math.inf, -math.inf, math.nan]
# For each function, some arguments; those at its edges let the kernel answer without looking at the others.
CALLS = [
    *((f"binomial_{name}", {"k": k, "m": 3, "p": 0.3}) for name in ("pmf", "cdf", "logsf") for k in (-1, 1, 3)),
    ("binomial_sf", {"k": 0, "m": 0, "p": 1.0}),
    ("binomial_logcdf", {"k": 1, "m": 3, "p": 0.0}),
    *((f"binomial_{side}", {"k": k, "m": 3, "delta": 0.1}) for side in ("upper", "lower") for k in (0, 1, 3)),
    ("binomial_interval", {"k": 1, "m": 3, "confidence": 0.9}),
    ("binomial_upper", {"k": 3, "m": 3, "confidence": 0.9}),
    *(("occam_upper", {"k": k, "m": 3, "delta": 0.1, form: 0.5}) for form in ("prior", "bits", "nats") for k in (1, 3)),
    *(("binary_kl", {"q": q, "p": p}) for q, p in ((0.5, 0.5), (0.0, 1.0), (0.2, 0.3))),
    *((f"kl_{side}", {"q": q, "budget": b}) for side in ("upper", "lower") for q, b in ((0, 1), (1, 1), (0.2, 0))),
    ("gaussian_tail", {"x": 1}),
    ("gaussian_isf", {"q": 0.1}),
]


def outcome(name, **given):
    with warnings.catch_warnings(record=True) as warned:
        warnings.simplefilter("always")
        try:
            found = np.array(getattr(arrays, name)(**given)).tobytes()
        except (InvalidInput, exactbound.Undecided) as fault:
            found = repr(fault)
    return found, [str(each.message) for each in warned]


def is_same_without_the_kernel(name, **given):
    with using(None):
        expected = outcome(name, **given)
    return outcome(name, **given) == expected


@pytest.fixture
def engine_rows(monkeypatch):
    rows, of_chunk = [], engine.Evaluation.of_chunk
    monkeypatch.setattr(engine.Evaluation, "of_chunk", lambda self, chunk: rows.extend(chunk) or of_chunk(self, chunk))
    return rows


@pytest.mark.parametrize(("name", "given"), CALLS)
def test_an_odd_float_in_any_argument(name, given):
    for argument, usual in given.items():
        for odd in ODD_FLOATS:
            assert is_same_without_the_kernel(name, **{**given, argument: np.array([usual, odd])}), (argument, odd)


@pytest.mark.parametrize(
    "k",
    [
        K[::-2],
        K.astype(">i4"),
        K.astype(">f8"),
        K.astype(np.dtype("f8").newbyteorder("<")),
        K.astype(np.uint8),
        K.astype(np.float16),
        K.astype(np.longdouble),
        K.astype(str),
        K.astype(object),
        np.asfortranarray(K.reshape(3, 4)),
        np.broadcast_to(K, (2, 12)),
        np.frombuffer(b"\0" + K.astype(float).tobytes(), float, offset=1),
        K[:0],
        np.array(7),
        list(K),
        [1, 2.0, "3", Fraction(4)],
        pd.Series(K),
        pd.DataFrame({"a": K, "b": K + 1}),
        pd.DataFrame({"a": K, "b": K + 1.0}),
    ],
    ids=lambda k: f"{type(k).__name__}-{getattr(k, 'dtype', '')}",
)
def test_any_layout_and_type_of_array_stays_with_the_kernel(k, engine_rows):
    found = arrays.binomial_upper(k, 100, "0.05")
    assert not engine_rows
    with using(None):
        assert np.array_equal(found, arrays.binomial_upper(k, 100, "0.05"))


@pytest.mark.parametrize("dtype", [np.int64, np.uint64, object])
def test_integers_that_no_float_holds_are_not_rounded(dtype):
    odd = np.array([2**53 + 1, 2**60 + 1], dtype)
    assert is_same_without_the_kernel("binomial_logcdf", k=0, m=odd, p=0.3)
    assert is_same_without_the_kernel("binomial_cdf", k=odd, m=odd - 1, p=0.3)
    assert is_same_without_the_kernel("binomial_upper", k=3, m=[10**30, 10**400, 10], delta=0.05)
    assert is_same_without_the_kernel("gaussian_tail", x=[np.float32(0.1), 10**400, np.int64(-(2**63)), np.int8(3)])
    assert np.isnan(compiled.exact_floats(odd)).all()


def test_a_count_that_is_only_near_a_whole_number_has_no_result():
    assert np.isnan(
        balls_of(kernel.active, "binomial_cdf", np.array([[1, 1e-20, 0, 0]]), *np.array([[3], [0.3]]))[0, 0]
    )


def test_a_long_double_is_not_rounded():
    q = np.array([0.1], np.longdouble) + np.longdouble(2) ** -60
    assert is_same_without_the_kernel("binary_kl", q=q, p=0.1 + 2.0**-50)


@pytest.mark.parametrize(
    "given",
    [
        {"delta": "0.05", "bits": "20.5"},
        {"delta": "1e-600", "prior": "2^-1100"},
        {"confidence": "95%", "nats": Fraction(7, 3)},
        {"confidence": 0.95, "prior": exactbound.size_prior(3, 7)},
        {"delta": 5e-324, "prior": 1},
    ],
)
def test_exact_scalars_stay_with_the_kernel(given, engine_rows):
    found = arrays.occam_interval(K * 1000, 10**6, **given)
    assert not engine_rows
    with using(None):
        assert np.array_equal(found, arrays.occam_interval(K * 1000, 10**6, **given))


@pytest.mark.parametrize("rounding", ["nearest", "down", "up"])
def test_a_level_that_puts_the_limit_next_to_a_float_is_left_or_right(rounding):
    root = 0.4667
    for digits in (18, 21, 24, 30, 45):
        level = str(exactbound.binomial_cdf(38, 100, root, digits=digits))
        assert is_same_without_the_kernel("binomial_upper", k=38, m=100, delta=level, rounding=rounding)


def test_whole_ranges_of_ordinary_values_need_no_engine(engine_rows):
    k, p = np.arange(3001), np.linspace(0, 1, 500)
    for name in ("pmf", "cdf", "sf", "logcdf", "logsf"):
        getattr(arrays, f"binomial_{name}")(k, 3000, "0.3", rounding="up")
    arrays.occam_interval(k, 3000, 0.05, bits=[[0], [1100], [10**7]])
    arrays.binomial_upper(38, 100, p[1:-1])
    arrays.kl_upper(p, [[0], [1e-20], [0.1], [1000], [math.inf]])
    arrays.gaussian_tail(np.linspace(-70, 70, 1001))
    arrays.gaussian_isf(p)
    assert len(engine_rows) < 5


def test_the_first_bad_element_is_reported_across_runs_and_blocks(monkeypatch):
    monkeypatch.setattr(compiled, "_RUN", 16)
    monkeypatch.setattr(engine, "_BLOCK", 32)
    k, delta = np.ones((50, 1)), np.full(4, 0.05)
    k[20] = 11
    with pytest.raises(InvalidInput, match=r"at most m = 10.*at result\[20, 0\]"):
        arrays.binomial_upper(k, 10, delta, workers=2)
    delta[2:] = math.nan
    with pytest.raises(InvalidInput, match=r"at delta\[2\]"):
        arrays.binomial_upper(k, 10, delta)
    k[45:] = 0.5
    with pytest.raises(InvalidInput, match=r"at k\[45, 0\]"):
        arrays.binomial_upper(k, 10, delta)


def test_ties_are_computed_once_however_often_they_recur(monkeypatch, engine_rows):
    monkeypatch.setattr(engine, "_BLOCK", 32)
    found = arrays.binomial_cdf(np.arange(300) % 3, 3, 0.5, rounding="up")
    assert found.tolist() == [0.125, 0.5, 0.875] * 100
    assert len(engine_rows) == 3


@pytest.mark.parametrize("delta", [[0.05, 0.95], ["0.05", "0.5000000000000000000000000000000000001"]])
def test_a_doubtful_level_warns_once(delta):
    with pytest.warns(UserWarning, match="above 1/2") as warned:
        arrays.binomial_interval(3, 10, delta)
    assert len(warned) == 1


def test_workers_share_the_runs_and_change_nothing(monkeypatch):
    k = np.arange(20_000)
    expected, threads, both_came = arrays.binomial_interval(k, 10**5, "0.05"), set(), threading.Barrier(2, timeout=60)

    def meeting(*arguments):
        if threading.current_thread() is not threading.main_thread() and threading.get_ident() not in threads:
            threads.add(threading.get_ident())
            both_came.wait()
        return balls_of(*arguments)

    assert np.array_equal(arrays.binomial_interval(k, 10**5, "0.05", workers=-1), expected)
    monkeypatch.setattr(compiled, "balls_of", meeting)
    assert np.array_equal(arrays.binomial_interval(k, 10**5, "0.05", workers=np.int64(2)), expected)
    assert len(threads) == 2


@pytest.mark.parametrize("workers", [0, -2, 1.0, "2", True, None, 1025])
def test_a_bad_number_of_workers_is_refused(workers):
    with pytest.raises(InvalidInput, match="workers must be a whole number from 1 to 1,024, or -1"):
        arrays.gaussian_tail(1, workers=workers)


def test_another_thread_runs_while_the_kernel_does():
    result = np.zeros((10**6, 4))
    operands = np.full(len(result), 1.5)
    working = threading.Thread(target=kernel.active.enclose, args=("gaussian_tail", result, operands))
    saw_it_half_done = False
    working.start()
    while working.is_alive() and not saw_it_half_done:
        saw_it_half_done = result[0, 0] != 0 and result[-1, 0] == 0
    working.join()
    assert saw_it_half_done


@pytest.mark.parametrize("workers", [1, 2])
def test_an_interrupt_ends_the_call_within_a_few_runs(monkeypatch, workers):
    runs = []

    def interrupting(*arguments):
        runs.append(arguments[1])
        if len(runs) == 1:
            signal.raise_signal(signal.SIGINT)
        return balls_of(*arguments)

    monkeypatch.setattr(compiled, "balls_of", interrupting)
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            arrays.gaussian_tail(np.ones(10**7), workers=workers)
    finally:
        signal.signal(signal.SIGINT, handler)
    assert len(runs) < 20 + 6 * (os.cpu_count() or 1)


def test_memory_does_not_grow_with_the_arrays():
    k, m = np.arange(500, dtype=np.int32)[:, None], np.arange(1000, 2000)
    tracemalloc.start()
    result = arrays.binomial_upper(k, m, "0.05")
    beyond = tracemalloc.get_traced_memory()[1] - result.nbytes
    tracemalloc.stop()
    assert beyond < result.nbytes / 2


@contextmanager
def control_bits(added):
    """Sets bits of the x86 register MXCSR, which stands last in the C library's environment."""
    libm, saved, changed = ctypes.CDLL("libm.so.6"), (ctypes.c_uint32 * 8)(), (ctypes.c_uint32 * 8)()
    libm.fegetenv(saved), libm.fegetenv(changed)
    changed[7] |= added
    libm.fesetenv(changed)
    try:
        yield
        libm.fegetenv(changed)
    finally:
        libm.fesetenv(saved)
    assert changed[7] & added == added


@each_build
@on_x86
@pytest.mark.parametrize("mode", [0x2000, 0x4000, 0x6000, 0x8040], ids=["down", "up", "toward zero", "flush to zero"])
def test_the_caller_s_floating_point_mode_changes_nothing_and_is_kept(build, mode, engine_rows):
    x = np.linspace(0.1, 38.4, 400)
    expected = arrays.gaussian_tail(x)
    with using(build), control_bits(mode):
        found = arrays.gaussian_tail(x)
    assert found.tobytes() == expected.tobytes() and 0 < found[-1] < 1e-320
    assert not engine_rows


@on_x86
def test_a_subnormal_is_refused_and_never_misread_while_the_processor_flushes():
    double, single = np.array([1e-310, 0.5]), np.array([1e-40, 0.5], "f4")
    frame = pd.DataFrame({"a": np.repeat(single, 150), "b": np.zeros(300)})
    holders = (pd.Index(single), pd.array(single, dtype="Float32"), array("f", single.tobytes()))
    boxed = np.empty((), object)
    boxed[()] = single[0]
    rarer = (deque(single), deque([single]), UserList(list(single)), (ctypes.c_float * 2).from_buffer(single), boxed)
    calls = [
        *(partial(arrays.binomial_sf, 0, 10, p) for p in (*holders, *rarer)),
        *(partial(exactbound.gaussian_kl, means, 1, 0, 1) for means in holders),
        *(partial(arrays.binomial_sf, 0, 10, p) for p in (double, single, list(single), double.tolist())),
        *(partial(exactbound.binomial_sf, 0, 10, p) for p in (double[0], single[0], 1e-310)),
        *(partial(exactbound.gaussian_kl, means, 1, 0, 1) for means in (double, single, frame)),
        partial(float, exactbound.binomial_upper(0, 1, "1e-310").complement()),
        partial(exactbound.gaussian_tail(40).to_float, "up"),
    ]
    with control_bits(0x8040):
        for call in calls:
            with pytest.raises(ArithmeticError, match="flushes such floats to 0"):
                call()
        assert arrays.binomial_sf(0, 10, np.array([0, -0.0], "f4")).tolist() == [0, 0]
        assert float(exactbound.gaussian_tail(40)) == 0


@pytest.mark.parametrize(
    ("name", "result", "operands"),
    [
        ("no such function", np.empty((2, 4)), [np.ones(2)]),
        ("add", np.empty((2, 4)), [np.ones(2)]),
        ("add", np.empty((2, 4)), [np.ones(2), np.ones(3)]),
        ("add", np.empty((2, 4)), [np.ones(2), np.ones(0)]),
        ("add", np.empty((2, 4)), [np.ones(2), np.ones(2, np.float32)]),
        ("add", np.empty((2, 4)), [np.ones(2), np.ones(2, ">f8")]),
        ("add", np.empty((2, 4)), [np.ones(2), np.ones((2, 3))]),
        ("add", np.empty((2, 4)), [np.ones(2), np.ones((2, 8))[:, ::2]]),
        ("add", np.empty(2), [np.ones(2), np.ones(2)]),
        ("add", np.broadcast_to(0.0, (2, 4)), [np.ones(2), np.ones(2)]),
    ],
)
def test_the_extension_refuses_buffers_that_do_not_fit(name, result, operands):
    with pytest.raises(ValueError):
        kernel.active.enclose(name, result, *operands)


def test_without_the_extension_the_package_says_so_and_gives_the_same():
    code = (
        "import sys; sys.modules['exactbound.float64._kernel'] = None; from exactbound import arrays;"
        "print(arrays.has_kernel, arrays.binomial_upper([0, 38], 100, '0.05', workers=2).tolist())"
    )
    printed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert printed == f"False {arrays.binomial_upper([0, 38], 100, '0.05').tolist()}\n"
    assert arrays.has_kernel is True
