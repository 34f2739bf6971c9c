"""Every failure of an audit, for `failures[]`. Every case may fail, so a long list goes to a temporary file."""

import pickle
import weakref
import zlib
from collections.abc import Iterable, Iterator
from itertools import pairwise
from tempfile import SpooledTemporaryFile

from exactbound.testing.auditor.judging import Failure

# JSON is written and read whole, so the list has an end.
MAX_LOGGED = 100_000

_BATCH = 200
_BYTES_IN_MEMORY = 1 << 15


class FailureLog:
    """The first MAX_LOGGED failures, in the order of the cases."""

    def __init__(self, failures: Iterable[Failure] = ()) -> None:
        self._file = SpooledTemporaryFile(_BYTES_IN_MEMORY)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._offsets = [0]  # of the compressed batches, and of their end
        self._latest: list[Failure] = []
        self._count = 0
        for failure in failures:
            self.add(failure)

    def add(self, failure: Failure) -> None:
        if self._count == MAX_LOGGED:
            return
        self._count += 1
        self._latest.append(failure)
        if len(self._latest) == _BATCH:
            self._file.seek(self._offsets[-1])
            self._offsets.append(self._offsets[-1] + self._file.write(zlib.compress(pickle.dumps(self._latest))))
            self._latest = []

    def __iter__(self) -> Iterator[Failure]:
        for start, end in pairwise(self._offsets):
            self._file.seek(start)
            yield from pickle.loads(zlib.decompress(self._file.read(end - start)))
        yield from self._latest

    def __reduce__(self) -> tuple[type["FailureLog"], tuple[list[Failure]]]:
        return FailureLog, (list(self),)
