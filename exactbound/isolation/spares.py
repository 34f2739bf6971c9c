"""Keeps loaded processes between calls. A worker is not told when a run ends, so one that lies idle is closed."""

import atexit
import os
import threading
import time

from exactbound.isolation.process import Isolated

_IDLE_SECONDS = 10


class _Shelf:
    def __init__(self) -> None:
        # Each process, with the key of its code and the time since which it has been idle.
        self.idle: dict[Isolated, tuple[str, float]] = {}
        self.lock = threading.Lock()
        self.is_watched = False


_shelf = _Shelf()


def keep(key: str, process: Isolated) -> None:
    with _shelf.lock:
        _shelf.idle[process] = key, time.monotonic()
        if not _shelf.is_watched:
            _shelf.is_watched = True
            threading.Thread(target=_watch, daemon=True).start()


def take(key: str) -> Isolated | None:
    with _shelf.lock:
        for process, (its_key, _) in _shelf.idle.items():
            if its_key == key:
                del _shelf.idle[process]
                return process
    return None


@atexit.register
def close_idle(seconds: float = 0) -> bool:
    """Close those that have been idle so long. Gives whether any is left to watch."""
    with _shelf.lock:
        for process, (_, since) in list(_shelf.idle.items()):
            if time.monotonic() - since >= seconds:
                del _shelf.idle[process]
                process.close()
        _shelf.is_watched = bool(_shelf.idle)
        return _shelf.is_watched


def _watch() -> None:
    time.sleep(_IDLE_SECONDS)
    while close_idle(_IDLE_SECONDS):
        time.sleep(_IDLE_SECONDS)


def _start_afresh() -> None:
    """A forked worker must not share its parent's processes, or a lock that one of its threads held."""
    global _shelf
    _shelf = _Shelf()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_start_afresh)
