"""The file that keeps a run's counts, so that the run can go on after it is killed."""

from __future__ import annotations

import json
import os
import time
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from exactbound import __version__
from exactbound.errors import InvalidInput, warn
from exactbound.files.source import FilePath
from exactbound.files.targets import locate
from exactbound.files.writer import write_whole
from exactbound.inputs import printable, refusal, shown
from exactbound.results.enclosure import Enclosure, enclosure
from exactbound.tightness.chunks import Chunks, Tally
from exactbound.tightness.fingerprints import digest
from exactbound.tightness.problems import Problem

Settings: TypeAlias = dict[str, str]

SAVE_SECONDS = 1.0
_FORMAT = "exactbound simulation checkpoint 1"
_MOST_BYTES = 10**6
# The settings that are digests, which would tell a reader nothing.
_CHANGES = {"function": "the function has changed", "true errors": "the priors or the true errors differ"}


class Counts(NamedTuple):
    """The chunks finished so far, and the points of the history among them."""

    tally: Tally = Tally()
    history: tuple[Tally, ...] = ()

    def plus(self, whole: Tally, passed: list[Tally]) -> Counts:
        return Counts(self.tally.plus(whole), (*self.history, *map(self.tally.plus, passed)))


@dataclass(eq=False)
class Checkpoint:
    """A file, with what it holds. `settings` is None while there is no file."""

    path: str
    settings: Settings | None = None
    counts: Counts = field(default_factory=Counts)
    _due: float = 0.0

    @staticmethod
    def read(path: FilePath) -> Checkpoint:
        name = os.fsdecode(path) if isinstance(path, str | os.PathLike) else ""
        if name in ("", "-") or "\0" in name:
            raise refusal("checkpoint", path, "the path of a file")
        checkpoint = Checkpoint(name)
        if os.path.isfile(name):
            checkpoint._load()
        elif locate(name).is_stream:
            raise refusal("checkpoint", name, "an ordinary file")
        return checkpoint

    @property
    def seed(self) -> str | None:
        return None if self.settings is None else self.settings.get("seed")

    def claim(self, settings: Settings) -> None:
        """Refuse the file of another run. Write that of this one, so that a bad path costs no work."""
        if self.settings is not None and self.settings != settings:
            raise self._refusal(f"belongs to another run: {_differences(self.settings, settings)}")
        self.settings = settings
        if str(self.counts.tally.trials) != settings["trials"]:
            self._write(self.counts)

    def save_if_due(self, counts: Counts) -> None:
        if time.monotonic() >= self._due:
            self.save(counts)

    def save(self, counts: Counts) -> None:
        try:
            if counts != self.counts:
                self._write(counts)
        except InvalidInput as error:
            # A full disk is no reason to lose the run as well.
            warn(f"the checkpoint is not up to date: {error}")
        self._due = time.monotonic() + SAVE_SECONDS

    def _write(self, counts: Counts) -> None:
        content = {"format": _FORMAT, "settings": self.settings, "tally": counts.tally, "history": counts.history}
        write_whole(self.path, json.dumps({**content, "sha256": digest(content)}) + "\n")
        self.counts = counts

    def _load(self) -> None:
        content = self._parsed()
        if not (isinstance(content, dict) and content.get("format") == _FORMAT):
            raise self._refusal("is damaged, or was not written by this version of simulate")
        if content.pop("sha256", None) != digest(content):
            raise self._refusal("is damaged or was edited: its content does not match its checksum")
        self.settings = content["settings"]
        self.counts = Counts(Tally(*content["tally"]), tuple(Tally(*point) for point in content["history"]))

    def _parsed(self) -> Any:
        try:
            with open(self.path, "rb") as file:
                return json.loads(file.read(_MOST_BYTES))
        except OSError as error:
            raise InvalidInput(f"cannot read the checkpoint {printable(self.path)}: {error.strerror}") from None
        except (ValueError, RecursionError):
            return None

    def _refusal(self, reason: str) -> InvalidInput:
        return InvalidInput(
            f"the checkpoint {printable(self.path)} {reason}. It is left as it is; to start afresh, name a new file"
        )


def settings_of(problem: Problem, mode: str, risk: Enclosure, chunks: Chunks) -> Settings:
    """All that the counts and the verdicts depend on. The workers are no part of that."""
    settings: dict[str, object] = {
        "exactbound": __version__,
        "problem": problem.name,
        "delta": problem.delta,
        "trials": chunks.trials,
        "seed": chunks.seed,
        "risk": risk,
        "chunk": chunks.size,
    }
    if problem._trial is not None:
        # NumPy keeps its raw words the same from one version to the next, but not its distributions.
        settings |= {"function": problem._trial.fingerprint(), "numpy": np.__version__}
    else:
        families = [(each.size, each.last_failing, str(enclosure(each.true_error, 20))) for each in problem._families]
        settings |= {name: getattr(problem, name) for name in ("errors", "examples", "classifiers", "as_printed")}
        settings |= {"method": problem.method, "mode": mode, "true errors": digest(families)}
        settings["function"] = None if problem._own is None else problem._own.fingerprint
    return {name: str(value) for name, value in settings.items()}


def _differences(saved: Settings, given: Settings) -> str:
    """The settings that a user chooses come first, since the digests and the chunk's size follow from them."""
    names = [name for name in given if saved.get(name) != given[name]]
    chosen = ["problem"] if "problem" in names else [name for name in names if name not in (*_CHANGES, "chunk")]
    if chosen:
        return ", and ".join(f"its {name} is {shown(saved.get(name))}, not {given[name]!r}" for name in chosen)
    return next((phrase for name, phrase in _CHANGES.items() if name in names), "its trials are drawn in another way")
