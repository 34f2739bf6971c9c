"""Finds repeats among many values by their hashes, which take far less memory than a set of the values."""

from array import array
from collections.abc import Sequence


def row_hashes(cells: Sequence[str], scope: Sequence[Sequence[str]]) -> "array[int]":
    """A hash of each cell with those beside it in `scope`. A tuple for each row would take twice as long."""
    import numpy

    hashes = numpy.fromiter(map(hash, cells), numpy.int64, len(cells))
    for column in scope:
        hashes *= 1_000_003
        if column.count(column[0]) == len(column):
            hashes += hash(column[0])
        else:
            hashes += numpy.fromiter(map(hash, column), numpy.int64, len(column))
    return array("q", hashes.tobytes())


def repeated_hashes(hashes: "array[int]") -> list[int]:
    """Each hash, once for every time that it recurs."""
    import numpy

    ordered = numpy.sort(numpy.frombuffer(hashes, numpy.int64))
    return list(ordered[1:][ordered[1:] == ordered[:-1]].tolist())
