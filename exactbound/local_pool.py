"""An executor of local processes that can be stopped at once.

Python's own pool and loky's send all results down one pipe, and wait for ever if a worker is killed halfway
through writing to it. Here each worker has a pipe to itself, which ends when it does.
"""

import multiprocessing
import os
import pickle
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection
from typing import ParamSpec, TypeVar, cast

from exactbound.interrupts import STOP_SIGNALS, stops_held

# Forking would copy locks held by other threads, such as the progress bar's.
_CONTEXT = multiprocessing.get_context("spawn")

_Result = TypeVar("_Result")
_Arguments = ParamSpec("_Arguments")


class WorkerTraceback(Exception):
    """Where in a worker an error was raised. Pickling the error would lose that."""


class _Worker:
    """The parent's end of one process."""

    def __init__(self) -> None:
        self.pipe, theirs = _CONTEXT.Pipe()
        with theirs:
            self.process = _CONTEXT.Process(target=_serve, args=(theirs,))
            self.process.start()
        self.calls = 0
        self._sending, self._receiving = threading.Lock(), threading.Lock()

    def answer(self, call: bytes) -> bytes:
        with self._sending:
            self.pipe.send_bytes(call)
            # Taken before the next call is sent, so that each thread reads its own reply.
            self._receiving.acquire()
        try:
            return self.pipe.recv_bytes()
        finally:
            self._receiving.release()


class LocalPool(Executor):
    """Up to `size` processes, started as they are needed. Once one has died, every call fails with BrokenExecutor."""

    def __init__(self, size: int) -> None:
        self.size = size
        # A thread waits for each call. A worker has its next call in its pipe, so that a busy parent does not idle it.
        self._threads = ThreadPoolExecutor(2 * size)
        self._workers: list[_Worker] = []
        self._lock = threading.Lock()
        self._is_killed = False
        _allow_descriptors(size)
        # A lock starts Python's resource tracker, which outlives a SIGHUP to the whole group only if it has that
        # blocked. Left to the first worker, starting it would also unblock the other stop signals for that worker.
        with stops_held():
            _CONTEXT.Lock()

    def submit(
        self, fn: Callable[_Arguments, _Result], /, *args: _Arguments.args, **kwargs: _Arguments.kwargs
    ) -> Future[_Result]:
        # Pickled now, so that no worker waits for it.
        call = pickle.dumps(partial(fn, *args, **kwargs))
        # Threads start here and pass the mask on to their workers, so no signal stops one that is still importing.
        with stops_held():
            return cast(Future[_Result], self._threads.submit(self._run, call))

    def kill(self) -> None:
        """End the workers without waiting for their calls."""
        # Before the lock, so that the threads which wait for it start no more workers.
        self._is_killed = True
        with self._lock:
            for worker in self._workers:
                worker.process.kill()

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Let the running calls finish, and the workers after them. It waits for that, whatever `wait` says."""
        self._threads.shutdown(cancel_futures=cancel_futures)
        for worker in self._workers:
            worker.pipe.close()
        for worker in self._workers:
            worker.process.join()
        # This frees the descriptors that the processes hold.
        with self._lock:
            self._workers.clear()

    def _run(self, call: bytes) -> object:
        worker = self._take_least_busy()
        try:
            reply = worker.answer(call)
        except (EOFError, OSError) as error:
            self.kill()
            raise BrokenExecutor("a worker ended in the middle of a call") from error
        with self._lock:
            worker.calls -= 1
        outcome, failed_at = pickle.loads(reply)
        if failed_at is not None:
            raise outcome from WorkerTraceback(failed_at)
        return outcome

    def _take_least_busy(self) -> _Worker:
        with self._lock:
            if self._is_killed:
                raise BrokenExecutor("the workers have been stopped")
            if len(self._workers) < self.size and all(worker.calls for worker in self._workers):
                self._workers.append(_Worker())
            worker = min(self._workers, key=lambda worker: worker.calls)
            worker.calls += 1
            return worker


def _allow_descriptors(workers: int) -> None:
    """Each worker takes three of the parent's, and the usual soft limit is 1024."""
    if sys.platform != "win32":
        import resource

        needed, (soft, hard) = 3 * workers + 128, resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < needed:
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (min(needed, hard) if hard >= 0 else needed, hard))


def _serve(pipe: Connection) -> None:
    """A worker's life: answer calls until the pipe ends."""
    for number in STOP_SIGNALS:
        # A terminal signals the whole group, and it is for the parent to stop. SIGTERM may be meant for one worker.
        if number != signal.SIGTERM:
            signal.signal(number, signal.SIG_IGN)
    if hasattr(signal, "pthread_sigmask"):
        signal.pthread_sigmask(signal.SIG_UNBLOCK, STOP_SIGNALS)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with pipe, suppress(EOFError, OSError):
        while True:
            pipe.send_bytes(_reply(pipe.recv_bytes()))


def _reply(call: bytes) -> bytes:
    """The pickled pair (result, None), or (error, its traceback)."""
    try:
        return pickle.dumps((pickle.loads(call)(), None))
    except BaseException as error:
        failed_at = traceback.format_exc()
        try:
            return pickle.dumps((error, failed_at))
        except Exception as unpicklable:
            return pickle.dumps((unpicklable, failed_at))


def _end_with_parent() -> None:
    """A parent that is killed cannot stop its workers, which would go on with their calls."""
    if (parent := multiprocessing.parent_process()) is not None:
        parent.join()
        os._exit(1)
