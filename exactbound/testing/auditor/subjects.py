"""The code that an audit calls: a peer, a function given by name, or a function of this process."""

import io
import os
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec

from exactbound.declarations.definitions import Definition
from exactbound.errors import InvalidInput
from exactbound.inputs import read_choice
from exactbound.isolation import child
from exactbound.isolation.process import Isolated, NamedFunction, Reply, named_function
from exactbound.testing.calls import Arguments
from exactbound.testing.cases.declaration import PEERS, Peer
from exactbound.testing.cases.families import CASES


@dataclass(frozen=True)
class Subject:
    title: str
    version: str | None
    setup: str | None  # the line that makes the calls in a report run
    description: str
    line: Callable[[Arguments], str]
    reply: Callable[[Arguments], Reply]


def read_peer(name: object, function: Definition, argument: str) -> Peer:
    package = read_choice(argument, name, PEERS)
    calls = {known: peer for known, cases in CASES.items() for peer in cases.peers if peer.package == package}
    if function.name not in calls:
        raise InvalidInput(f"{package} has no counterpart of {function.name}; it has one for {', '.join(calls)}")
    return calls[function.name]


def open_subject(
    function: Definition, target: object, timeout: float, argument: str
) -> AbstractContextManager[Subject]:
    if isinstance(target, Peer):
        return _peer(function, target, timeout)
    if callable(target):
        name = getattr(target, "__name__", type(target).__name__)
        call = child.by_position(target, function.arguments)
        line = partial(_line, name, function, child.keyword_only(target, function.arguments))
        return nullcontext(Subject(name, None, None, line(function.arguments), line, partial(_quietly, call)))
    return _named(function, named_function(argument, target), timeout)


@contextmanager
def _peer(function: Definition, peer: Peer, timeout: float) -> Iterator[Subject]:
    if find_spec(peer.package) is None:
        raise InvalidInput(f"{peer.package} is not installed; run pip install {peer.package}")
    line = partial(peer.line, function)
    with closing(Isolated(peer.package, {"source": peer.package, "setup": peer.setup}, timeout)) as process:
        version, description = process.start()["version"], peer.description(function)
        yield Subject(peer.package, version, peer.setup, description, line, lambda each: process.call([line(each)]))


@contextmanager
def _named(function: Definition, target: NamedFunction, timeout: float) -> Iterator[Subject]:
    setup = f"from {os.path.basename(target.source).removesuffix('.py')} import {target.name.partition('.')[0]}"
    with closing(Isolated(str(target), target.orders(function.arguments), timeout)) as process:
        facts = process.start()
        line = partial(_line, target.name, function, facts["named"])
        yield Subject(str(target), facts["version"], setup, line(function.arguments), line, process.call)


def _line(name: str, function: Definition, named: list[str], arguments: Arguments) -> str:
    pairs = sorted(zip(function.arguments, arguments, strict=True), key=lambda pair: pair[0] in named)
    return f"{name}({', '.join(f'{key}={value}' if key in named else str(value) for key, value in pairs)})"


def _quietly(call: Callable[..., object], arguments: Arguments) -> Reply:
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
        return Reply(child.answer(call, *arguments))
