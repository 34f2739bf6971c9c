"""Runs chunks of work on an executor, or in this process, and reports progress.

with local_workers(jobs) as executor:
    for result in run_chunks(work, chunks, executor=executor, progress=show):
        ...
"""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, InvalidStateError, ProcessPoolExecutor
from contextlib import contextmanager, suppress
from itertools import islice
from typing import ParamSpec, TypeVar

from exactbound.errors import WorkerDied
from exactbound.inputs import read_count, refusal
from exactbound.interrupts import STOP_SIGNALS, stops_held

MAX_JOBS = 1024
# The guess for an executor that does not tell how many workers it has.
_USUAL_WORKERS = 32

_Chunk = TypeVar("_Chunk")
_Result = TypeVar("_Result")
_Arguments = ParamSpec("_Arguments")


def run_chunks(
    work: Callable[[_Chunk], _Result],
    chunks: Iterable[_Chunk],
    *,
    executor: Executor | None = None,
    progress: Callable[[int], object] | None = None,
    in_flight: int | None = None,
) -> Generator[_Result, None, None]:
    """Yield `work(chunk)` for each chunk, in order. Without an executor, the work is done here.

    `chunks` is read lazily, at most `in_flight` ahead: by default a few for each worker. `progress`
    is called with the number of chunks finished so far. An exception from `work` is raised as it
    is, and a lost worker as WorkerDied. However the loop ends, the chunks not yet begun are cancelled.
    For other processes, `work`, the chunks and the results must be picklable.
    """
    executor = read_executor(executor)
    if executor is None:
        results = (work(chunk) for chunk in chunks)
    else:
        ahead = 3 * worker_count(executor) if in_flight is None else read_count("in_flight", in_flight, 1)
        results = _submitted(work, iter(chunks), executor, ahead)
    try:
        for finished, result in enumerate(results, 1):
            if progress is not None:
                progress(finished)
            yield result
    finally:
        results.close()


@contextmanager
def local_workers(jobs: object, name: str = "jobs") -> Iterator[Executor | None]:
    """An executor of `jobs` new processes, or None for one job. `name` is for the message that refuses `jobs`.

    The workers ignore Ctrl-C and SIGHUP, and are stopped at once if the block ends by an exception. They
    import the main module afresh, so a script needs the usual `if __name__ == "__main__":`.
    """
    count = read_count(name, jobs, 1, MAX_JOBS)
    if count == 1:
        yield None
        return
    # This starts Python's resource tracker, which outlives a SIGHUP to the whole group only if it has that blocked.
    with stops_held():
        # Forking would copy locks held by other threads, such as the progress bar's.
        pool = _Pool(count, multiprocessing.get_context("spawn"), _start_worker)
    try:
        yield pool
        pool.shutdown(cancel_futures=True)
    except BaseException:
        pool.abandon()
        raise


def read_executor(executor: object) -> Executor | None:
    if executor is None or isinstance(executor, Executor):
        return executor
    raise refusal("executor", executor, "a concurrent.futures executor (from Dask, client.get_executor()) or None")


def worker_count(executor: Executor | None) -> int:
    """How many chunks can run at once. The executor interface does not say, so this may be a guess."""
    if executor is None:
        return 1
    if (dask_threads := getattr(getattr(executor, "_client", None), "nthreads", None)) is not None:
        return max(1, int(sum(dask_threads().values())))
    return int(getattr(executor, "_max_workers", _USUAL_WORKERS))


def _submitted(
    work: Callable[[_Chunk], _Result], chunks: Iterator[_Chunk], executor: Executor, ahead: int
) -> Generator[_Result, None, None]:
    waiting: deque[Future[_Result]] = deque()
    try:
        while True:
            waiting.extend(executor.submit(work, chunk) for chunk in islice(chunks, ahead - len(waiting)))
            if not waiting:
                return
            result = waiting[0].result()
            waiting.popleft()
            yield result
    except Exception as error:
        if not _is_loss(error):
            raise
        raise WorkerDied(
            "a worker died or was cut off before it finished its chunk; it may have been killed or run out of memory"
        ) from error
    finally:
        for future in waiting:
            future.cancel()


def _is_loss(error: Exception) -> bool:
    # Dask's errors are known by name, since it is optional and slow to import.
    of_dask = type(error).__name__ in ("KilledWorker", "CommClosedError", "ClosedClientError", "FutureCancelledError")
    return of_dask or isinstance(error, BrokenExecutor | CancelledError)


class _CancellableFuture(Future[_Result]):
    def set_exception(self, exception: BaseException | None) -> None:
        # Python 3.11's pool, on losing a worker, fails its cancelled futures too, and its thread dies of the refusal.
        with suppress(InvalidStateError):
            super().set_exception(exception)


class _Pool(ProcessPoolExecutor):
    def submit(
        self, fn: Callable[_Arguments, _Result], /, *args: _Arguments.args, **kwargs: _Arguments.kwargs
    ) -> Future[_Result]:
        # Workers are started here and inherit the mask, so no signal stops one that is still importing.
        with stops_held():
            future = super().submit(fn, *args, **kwargs)
            future.__class__ = _CancellableFuture
        return future

    def abandon(self) -> None:
        """Stop without waiting for the running chunks. Python has no public way to before 3.14."""
        for process in list((self._processes or {}).values()):
            process.kill()
        # A worker killed halfway through a result would leave the pool reading for ever, unless the pipe ends.
        if (writer := getattr(self._result_queue, "_writer", None)) is not None:
            writer.close()
        self.shutdown(cancel_futures=True)


def _start_worker() -> None:
    for number in STOP_SIGNALS:
        # SIGTERM must still work, since the pool ends the other workers with it when one has died.
        if number != signal.SIGTERM:
            signal.signal(number, signal.SIG_IGN)
    if hasattr(signal, "pthread_sigmask"):
        signal.pthread_sigmask(signal.SIG_UNBLOCK, STOP_SIGNALS)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A parent that is killed cannot stop its workers, which would wait for work for ever."""
    if (parent := multiprocessing.parent_process()) is not None:
        parent.join()
        os._exit(1)
