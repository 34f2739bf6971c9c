"""Calls a user's code in a process of its own, which is replaced whenever it hangs or dies."""

import json
import mmap
import os
import queue
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import IO, Any, NamedTuple

from exactbound.errors import InvalidInput
from exactbound.inputs import printable, read_positive, refusal
from exactbound.isolation import child

DEFAULT_TIMEOUT = 2

_MAX_TIMEOUT = 10**6
_LOAD_SECONDS = 60
# The first call may compile something or import the rest of its package.
_FIRST_CALL_FACTOR = 5
_SLOW_SHARE = 0.1
_STEP_BYTES = 8
_LOOKS_PER_TIMEOUT = 10
_DEAD = object()


class NamedFunction(NamedTuple):
    """A function that was given as MODULE:NAME, with the folders in which to look for it."""

    source: str
    name: str
    path: tuple[str, ...]

    def __str__(self) -> str:
        return f"{self.source}:{self.name}"

    def orders(self, arguments: Sequence[str]) -> dict[str, object]:
        return {"source": self.source, "name": self.name, "arguments": arguments, "path": self.path}


def named_function(argument: str, target: object) -> NamedFunction:
    source, _, name = target.rpartition(":") if isinstance(target, str) else ("", "", "")
    if not (source and all(part.isidentifier() for part in name.split("."))):
        raise refusal(argument, target, "MODULE:NAME, such as mylib.stats:upper or bounds.py:upper")
    return NamedFunction(source, name, (os.getcwd(), *map(str, sys.path)))


def read_timeout(name: str, seconds: object) -> float:
    return min(read_positive(name, DEFAULT_TIMEOUT if seconds is None else seconds).enclose(53).guess(), _MAX_TIMEOUT)


def require_no_timeout(seconds: object) -> None:
    """For code that runs in the caller, where nothing can stop it."""
    if seconds is not None:
        raise InvalidInput("a timeout is only for a function given as MODULE:NAME, which runs in a process of its own")


class Reply(NamedTuple):
    answer: Any  # what the child made of the result, or a phrase for what the code did instead
    is_costly: bool = False  # it hung, took its process down, or used over _SLOW_SHARE of its time


class _Lost(Exception):
    """The process hung or died. The message is a phrase for the report."""


class Isolated:
    """`orders` tell the child what to load. Use `close` when done."""

    def __init__(self, title: str, orders: Mapping[str, object], timeout: float) -> None:
        self._title, self._timeout = title, timeout
        self._orders: dict[str, object] = {"path": list(map(str, sys.path)), **orders}
        self._process: subprocess.Popen[str] | None = None
        self._answers: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._warm_up = 0.0  # what the first call took, which each new process may need again
        self._is_first = self._is_fresh = True
        self._steps: memoryview | None = None

    def start(self) -> dict[str, Any]:
        """Load the code, and give the facts about it."""
        # A session of its own keeps Ctrl-C away from it, and lets `close` end whatever it has started.
        self._process = subprocess.Popen(
            [sys.executable, "-P", child.__file__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            encoding="ascii",
            errors="replace",
            start_new_session=True,
        )
        self._answers, self._is_fresh = queue.SimpleQueue(), True
        threading.Thread(target=_collect, args=(self._process.stdout, self._answers), daemon=True).start()
        try:
            reply = self._exchange(self._orders, _LOAD_SECONDS)
        except _Lost as loss:
            reply = {"error": f"it {loss}"}
        if "error" in reply:
            self.close()
            raise InvalidInput(f"cannot load {printable(self._title)}: {reply['error']}")
        return dict(reply)

    def start_in_steps(self, driver: Callable[..., object]) -> dict[str, Any]:
        """Like `start`, for `call_in_steps`. In the child, `driver(function, steps)` gives what to call, and the facts.

        That call keeps the number of its present step in `steps[0]`, which can be read even after a crash.
        """
        descriptor, path = tempfile.mkstemp(prefix="exactbound-")
        try:
            os.write(descriptor, bytes(_STEP_BYTES))
            self._steps = memoryview(mmap.mmap(descriptor, _STEP_BYTES)).cast("q")
            longest = 2 * _FIRST_CALL_FACTOR * self._timeout
            self._orders |= {"driver": (driver.__module__, driver.__name__), "steps": path, "longest": longest}
            return self.start()
        finally:
            os.close(descriptor)
            with suppress(OSError):
                os.unlink(path)

    def call_in_steps(self, arguments: Sequence[object]) -> tuple[Any, int]:
        """The answer or a phrase, and the last step begun. The timeout is for each step. A lost process stays lost."""
        assert self._steps is not None
        steps, patience = self._steps, self._timeout * (_FIRST_CALL_FACTOR if self._is_first else 1)
        steps[0], self._is_first = 0, False
        self._send(list(arguments))
        step, waited, pause = 0, 0.0, self._timeout / _LOOKS_PER_TIMEOUT
        try:
            while waited < patience:
                with suppress(queue.Empty):
                    return self._unless_dead(self._answers.get(timeout=pause)), steps[0]
                waited += pause
                if steps[0] != step:
                    step, waited, patience = steps[0], 0.0, self._timeout
            raise self._hung(patience)
        except _Lost as loss:
            return str(loss), steps[0]

    def call(self, arguments: Sequence[object]) -> Reply:
        if self._process is None:
            try:
                self.start()
            except InvalidInput as refusal:
                return Reply(f"was not reached ({refusal})", True)
        is_first, self._is_first = self._is_first, False
        patience = self._timeout
        if is_first:
            patience *= _FIRST_CALL_FACTOR
        elif self._is_fresh:
            patience += 2 * self._warm_up
        began = time.monotonic()
        try:
            answer = self._exchange(list(arguments), patience)
        except _Lost as loss:
            return Reply(str(loss), True)
        seconds, self._is_fresh = time.monotonic() - began, False
        if is_first:
            self._warm_up = seconds
        return Reply(answer, seconds > _SLOW_SHARE * patience)

    def call_each(self, requests: Sequence[Sequence[object]]) -> Iterator[Any]:
        """The answers in turn, up to the first hang or crash. The calls are sent together, which is much quicker."""
        yield self.call(requests[0]).answer
        if self._process is None:
            return
        self._send(*map(list, requests[1:]))
        try:
            for _ in requests[1:]:
                yield self._receive(self._timeout)
        except _Lost as loss:
            yield str(loss)

    def close(self) -> int | None:
        """End the process, and give its exit status."""
        process, self._process = self._process, None
        if process is None:
            return None
        # The process has not been waited for, so its number cannot have passed to another.
        with suppress(OSError):
            if hasattr(os, "killpg"):
                os.killpg(process.pid, signal.SIGKILL)
            else:
                process.kill()
        with suppress(OSError):
            if process.stdin is not None:
                process.stdin.close()
        return process.wait()

    def _exchange(self, request: object, patience: float) -> Any:
        self._send(request)
        return self._receive(patience)

    def _send(self, *requests: object) -> None:
        assert self._process is not None and self._process.stdin is not None
        # If the process is gone, the end of its output says so.
        with suppress(OSError):
            self._process.stdin.writelines(json.dumps(request) + "\n" for request in requests)
            self._process.stdin.flush()

    def _receive(self, patience: float) -> Any:
        try:
            return self._unless_dead(self._answers.get(timeout=patience))
        except queue.Empty:
            raise self._hung(patience) from None

    def _hung(self, patience: float) -> _Lost:
        self.close()
        return _Lost(f"gave no answer within {patience:.3g} s")

    def _unless_dead(self, reply: Any) -> Any:
        if reply is _DEAD:
            raise _Lost(f"ended its process ({_ending(self.close())})")
        return reply


def _collect(lines: IO[str], answers: queue.SimpleQueue[Any]) -> None:
    with lines, suppress(ValueError):
        for line in lines:
            if line.startswith(child.MARK):
                answers.put(json.loads(line.removeprefix(child.MARK)))
    answers.put(_DEAD)


def _ending(status: int | None) -> str:
    if status is None or status >= 0:
        return f"exit status {status}"
    names = {number.value: number.name for number in signal.Signals}
    return f"signal {names.get(-status, -status)}"
