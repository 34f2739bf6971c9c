"""Runs chunks of work on an executor, or in this process.

with local_workers(jobs) as executor:
    for result in run_chunks(work, chunks, executor=executor):
        ...
"""

import os
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from itertools import islice
from numbers import Integral
from typing import TypeVar

from exactbound.errors import WorkerDied
from exactbound.inputs import read_count, refusal
from exactbound.local_pool import LocalPool

MAX_JOBS = 1024
# How long a Dask cluster may be without workers. A nanny takes a few seconds to replace one.
DESERTED_SECONDS = 30
_LOOK_SECONDS = 1
# The guess for an executor that does not tell how many workers it has.
_USUAL_WORKERS = 32
_CHUNKS_FOR_EACH_WORKER = 3

_Chunk = TypeVar("_Chunk")
_Result = TypeVar("_Result")


def run_chunks(
    work: Callable[[_Chunk], _Result], chunks: Iterable[_Chunk], *, executor: Executor | None = None
) -> Generator[_Result, None, None]:
    """Yield `work(chunk)` for each chunk, in order. Without an executor, the work is done here.

    `chunks` is read lazily, a few ahead for each worker. An exception from `work` is raised as it
    is, and a lost worker as WorkerDied. However the loop ends, the chunks not yet begun are cancelled.
    For other processes, `work`, the chunks and the results must be picklable.
    """
    executor = read_executor(executor)
    if executor is None:
        for chunk in chunks:
            yield work(chunk)
    else:
        yield from _submitted(work, iter(chunks), executor)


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
    pool = LocalPool(count)
    try:
        yield pool
        pool.shutdown(cancel_futures=True)
    except BaseException:
        pool.kill()
        pool.shutdown(cancel_futures=True)
        raise


@contextmanager
def local_threads(count: int) -> Iterator[Executor | None]:
    """An executor for work that releases the GIL, or None for one thread."""
    if count == 1:
        yield None
        return
    with ThreadPoolExecutor(count) as threads:
        yield threads


def read_workers(workers: object) -> int:
    """A number of threads, where −1 stands for the cores that this process may use."""
    count = int(workers) if isinstance(workers, Integral) and not isinstance(workers, bool) else 0
    if 1 <= count <= MAX_JOBS:
        return count
    if count != -1:
        raise refusal("workers", workers, f"a whole number from 1 to {MAX_JOBS:,}, or -1 for all cores")
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def read_executor(executor: object) -> Executor | None:
    if executor is None or isinstance(executor, Executor):
        return executor
    raise refusal("executor", executor, "a concurrent.futures executor (from Dask, client.get_executor()) or None")


def worker_count(executor: Executor | None) -> int:
    """How many chunks can run at once. The executor interface does not say, so this may be a guess."""
    if executor is None:
        return 1
    cores = os.cpu_count() or 1
    if isinstance(executor, LocalPool):
        return min(executor.size, cores)
    if isinstance(executor, ProcessPoolExecutor | ThreadPoolExecutor):
        return cores
    threads = _dask_threads(executor)
    return _USUAL_WORKERS if threads is None else max(1, threads)


def _dask_threads(executor: Executor) -> int | None:
    """None if the executor is not Dask's, and 0 if its scheduler cannot be reached."""
    ask = getattr(getattr(executor, "_client", None), "nthreads", None)
    if ask is None:
        return None
    try:
        return int(sum(ask().values()))
    except (OSError, RuntimeError):
        return 0


def _result(future: Future[_Result], executor: Executor) -> _Result:
    """Dask would wait for ever for a new worker."""
    last_seen = time.monotonic()
    while not future.done():
        # Unlike `result`, this does not raise a TimeoutError of the work's own.
        with suppress(TimeoutError):
            future.exception(_LOOK_SECONDS)
        if future.done() or _dask_threads(executor) != 0:
            last_seen = time.monotonic()
        elif time.monotonic() - last_seen >= DESERTED_SECONDS:
            raise WorkerDied(f"the Dask cluster lost all its workers, and none came within {DESERTED_SECONDS} seconds")
    return future.result()


def _submitted(
    work: Callable[[_Chunk], _Result], chunks: Iterator[_Chunk], executor: Executor
) -> Generator[_Result, None, None]:
    ahead = _CHUNKS_FOR_EACH_WORKER * worker_count(executor)
    waiting: deque[Future[_Result]] = deque()
    try:
        while True:
            waiting.extend(executor.submit(work, chunk) for chunk in islice(chunks, ahead - len(waiting)))
            if not waiting:
                return
            result = _result(waiting[0], executor)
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
