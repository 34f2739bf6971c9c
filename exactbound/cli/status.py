"""The exit statuses, which are part of the public interface."""

from enum import IntEnum

# A command that a signal stops exits with this plus the signal's number, as a shell would report it.
SIGNALLED = 128


class Status(IntEnum):
    DONE = 0
    REFUTED = 1
    BAD_INPUT = 2
    UNDECIDED = 3
    INTERNAL_ERROR = 70
    INTERRUPTED = 130
    # What a shell reports for a program whose reader went away, as `head` does.
    CLOSED_PIPE = 141
