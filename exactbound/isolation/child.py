"""The process in which a user's code runs, so that its hangs, crashes and output cannot reach the caller.

It is run as a script and needs only the standard library. It reads a line of JSON with its orders,
then one for each call, and answers each with a line that starts with MARK.
"""

import base64
import faulthandler
import importlib
import importlib.util
import inspect
import json
import mmap
import numbers
import os
import pickle
import queue
import sys
import threading
import time
import warnings
from collections.abc import Callable, Sequence
from functools import reduce
from typing import IO, Any

MARK = "exactbound-answer "
_MAX_MESSAGE = 160


def answer(call: Callable[..., object], *arguments: object, whole: bool = False) -> Any:
    """What a call returns, as a float or an int, or `packed` if wanted `whole`; or a phrase for what it did instead."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return (packed if whole else _number)(call(*arguments))
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        return f"raised {described(error)}"


def packed(result: object) -> object:
    """In a form that JSON carries with nothing lost. Text is pickled too, since bare text is a phrase."""
    if isinstance(result, tuple | list):
        # A named tuple's class may be one that only this process knows.
        result = tuple(result)
    if isinstance(result, float) or (isinstance(result, tuple) and all(isinstance(each, float) for each in result)):
        return result
    return {"pickled": base64.b64encode(pickle.dumps(result)).decode()}


def unpacked(answer: Any) -> object:
    if isinstance(answer, dict):
        return pickle.loads(base64.b64decode(answer["pickled"]))
    return tuple(answer) if isinstance(answer, list) else answer


def keyword_only(target: Callable[..., object], names: Sequence[str]) -> list[str]:
    """The arguments that the target takes only by name, as exactbound's own `bits`."""
    try:
        parameters = inspect.signature(target).parameters
    except (TypeError, ValueError):
        return []
    return [name for name in names if name in parameters and parameters[name].kind is inspect.Parameter.KEYWORD_ONLY]


def positional(target: Callable[..., object]) -> list[str]:
    """The names of the target's first parameters, where it tells them."""
    try:
        parameters = inspect.signature(target).parameters.values()
    except (TypeError, ValueError):
        return []
    return [each.name for each in parameters if each.kind in (each.POSITIONAL_ONLY, each.POSITIONAL_OR_KEYWORD)]


def by_position(target: Callable[..., object], names: Sequence[str]) -> Callable[..., object]:
    named = keyword_only(target, names)

    def call(*values: object) -> object:
        pairs = list(zip(names, values, strict=True))
        return target(*(v for name, v in pairs if name not in named), **{name: v for name, v in pairs if name in named})

    return call


def _number(result: Any) -> float | str:
    if getattr(result, "size", None) == 1 and hasattr(result, "item"):
        result = result.item()
    if isinstance(result, bool | complex) or not hasattr(result, "__float__") or getattr(result, "ndim", 0) != 0:
        return f"returned {_short(repr(result))}, which is not a real number"
    return int(result) if isinstance(result, numbers.Integral) and abs(int(result)) < 2**1000 else float(result)


def described(error: BaseException) -> str:
    try:
        message = str(error)
    except Exception:
        message = ""
    return _short(f"{type(error).__name__}: {message}" if message else type(error).__name__)


def _short(text: str) -> str:
    text = "".join(character if character.isprintable() else " " for character in text[: 2 * _MAX_MESSAGE])
    text = " ".join(text.split())
    return text if len(text) <= _MAX_MESSAGE else text[: _MAX_MESSAGE - 3] + "..."


def _imported(source: str) -> Any:
    if not source.endswith(".py"):
        return importlib.import_module(source)
    sys.path.insert(0, os.path.dirname(os.path.abspath(source)))
    spec = importlib.util.spec_from_file_location(os.path.basename(source).removesuffix(".py"), source)
    if spec is None or spec.loader is None:
        raise ImportError(source)
    module = importlib.util.module_from_spec(spec)
    sys.modules.setdefault(spec.name, module)
    spec.loader.exec_module(module)
    return module


def _load(orders: dict[str, Any]) -> tuple[Callable[..., object], dict[str, object]]:
    """What to call, and the facts about it that a report needs."""
    if "setup" in orders:
        # A peer: each call is one of our own lines of code, run just as the report prints it.
        names: dict[str, object] = {}
        exec(orders["setup"], names)
        return lambda line: eval(line, names), {"version": sys.modules[orders["source"]].__version__}
    target = reduce(getattr, orders["name"].split("."), _imported(orders["source"]))
    if not callable(target):
        raise TypeError(f"{orders['name']} is not a function")
    if "driver" in orders:
        return _driven(target, orders)
    version = getattr(sys.modules.get(orders["source"].partition(".")[0]), "__version__", None)
    facts = {
        "version": _short(version) if isinstance(version, str) else None,
        "named": keyword_only(target, orders["arguments"]),
        "positional": positional(target),
    }
    return by_position(target, orders["arguments"]), dict(facts)


def _driven(target: object, orders: dict[str, Any]) -> tuple[Callable[..., object], dict[str, object]]:
    """A driver of ours calls the target many times for each request, and counts those steps in shared memory."""
    with open(orders["steps"], "r+b") as file:
        steps = memoryview(mmap.mmap(file.fileno(), 0)).cast("q")
    threading.Thread(target=_watch, args=(orders["longest"],), daemon=True).start()
    module, name = orders["driver"]
    call, facts = getattr(importlib.import_module(module), name)(target, steps)
    return call, facts


def _watch(longest: float) -> None:
    """A hang that holds the GIL stops `_listen` too, and would outlive a killed caller. This timer needs no GIL."""
    while True:
        faulthandler.dump_traceback_later(longest + 5, exit=True, file=2)
        time.sleep(1)


def _listen(requests: IO[str], calls: queue.SimpleQueue[Any]) -> None:
    for line in requests:
        calls.put(json.loads(line))
    # The caller has ended or was killed. A call that hangs must not outlive it.
    os._exit(0)


def _serve() -> None:
    with open(os.dup(0)) as requests, open(os.dup(1), "w") as answers:
        nowhere = os.open(os.devnull, os.O_RDWR)
        for descriptor in (0, 1):
            os.dup2(nowhere, descriptor)
        calls: queue.SimpleQueue[Any] = queue.SimpleQueue()
        threading.Thread(target=_listen, args=(requests, calls), daemon=True).start()

        def send(message: object) -> None:
            answers.write(f"\n{MARK}{json.dumps(message)}\n")
            answers.flush()

        orders = calls.get()
        sys.path[:] = orders["path"]
        try:
            call, facts = _load(orders)
        except BaseException as error:
            send({"error": described(error)})
            os._exit(0)
        send(facts)
        while True:
            try:
                send(answer(call, *calls.get(), whole=orders.get("whole", False)))
            except KeyboardInterrupt as error:
                # Ctrl-C goes to the caller alone, so the user's code raised this itself.
                send(f"raised {described(error)}")


if __name__ == "__main__":
    _serve()
