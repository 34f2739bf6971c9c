"""The signals that ask a program to stop, and a way to put them off."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from types import FrameType

# Windows has no SIGHUP.
STOP_SIGNALS = tuple(signal.Signals[name] for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name))


@contextmanager
def handling_stops(handler: Callable[[int, FrameType | None], None]) -> Iterator[None]:
    """Send the stop signals to `handler`. One that is ignored, as under nohup, stays ignored."""
    with ExitStack() as stack:
        # Python sets and runs handlers in the main thread only.
        if threading.current_thread() is threading.main_thread():
            for number in STOP_SIGNALS:
                before = signal.getsignal(number)
                if before not in (signal.SIG_IGN, None):
                    stack.callback(signal.signal, number, before)
                    signal.signal(number, handler)
        yield


@contextmanager
def stops_held() -> Iterator[None]:
    """Put off the stop signals until the block ends. A process started in it begins with them blocked."""
    arrived: list[int] = []
    try:
        # The mask alone would not do: another thread can take the signal, and Python then interrupts this one.
        with handling_stops(lambda number, frame: arrived.append(number)), ExitStack() as stack:
            if hasattr(signal, "pthread_sigmask"):
                before = signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)
                stack.callback(signal.pthread_sigmask, signal.SIG_SETMASK, before)
            yield
    finally:
        for number in arrived:
            signal.raise_signal(number)
