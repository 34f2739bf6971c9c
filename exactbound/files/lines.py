"""Hands out a text's lines one by one, or a block at a time."""

import io
from collections import deque
from collections.abc import Iterable, Sequence
from typing import Self


class FilledLines(str):
    """Complete lines, none of which is blank."""

    size: int  # how many


class Lines:
    def __init__(self, blocks: Iterable[str]) -> None:
        """Each block is FilledLines, or else a single line."""
        self._blocks = iter(blocks)
        self._waiting: deque[str] = deque()
        self.taken = 0  # the number of the last line handed out

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> str:
        line = self._waiting.popleft() if self._waiting else next(self._blocks)
        if isinstance(line, FilledLines):
            line, *others = io.StringIO(line)
            self._waiting.extendleft(reversed(others))
        self.taken += 1
        return line

    def put_back(self, lines: Sequence[str]) -> None:
        """Undo the taking of the last few lines."""
        self._waiting.extendleft(reversed(lines))
        self.taken -= len(lines)

    def next_filled(self) -> FilledLines | None:
        """The block that comes next, if it is filled and untouched. It is not taken."""
        if not self._waiting and (block := next(self._blocks, None)) is not None:
            self._waiting.append(block)
        return self._waiting[0] if self._waiting and isinstance(self._waiting[0], FilledLines) else None

    def skip_filled(self) -> None:
        """Take the block that `next_filled` showed."""
        block = self._waiting.popleft()
        assert isinstance(block, FilledLines)
        self.taken += block.size
