"""Runs the trials of MODULE:NAME in processes of their own, a chunk at a time, so that hangs and crashes are caught."""

from __future__ import annotations

import os
import secrets
import sys
from collections.abc import Callable, MutableSequence
from typing import Any

import numpy as np

from exactbound.errors import InvalidInput
from exactbound.isolation import child, spares
from exactbound.isolation.process import Isolated, NamedFunction
from exactbound.tightness.chunks import chunk_stream
from exactbound.tightness.fingerprints import digest, source_digest
from exactbound.tightness.trials import Trial, TrialFault, TrialSampler, failing_places, trial_digest


class IsolatedTrial(TrialSampler):
    """It is loaded once at the start, so that a wrong name is refused before any run."""

    def __init__(self, function: NamedFunction, timeout: float) -> None:
        self.title, self._timeout, self._key = str(function), timeout, secrets.token_hex(16)
        # A worker may have another working folder.
        is_file = function.source.endswith(".py")
        self._function = function._replace(source=os.path.abspath(function.source)) if is_file else function
        process, self._facts = self._started()
        spares.keep(self._key, process)

    def fingerprint(self) -> str:
        try:
            return digest([self._facts["source"], self._answer([])])
        except TrialFault as fault:
            raise InvalidInput(f"in a trial made for the checkpoint, {self.title} {fault.phrase}") from None

    def failing(self, stream: np.random.BitGenerator, trials: int) -> list[int]:
        seeds = stream.seed_seq
        assert isinstance(seeds, np.random.SeedSequence)
        return self._answer([seeds.entropy, *seeds.spawn_key, trials])

    def _answer(self, request: list[Any]) -> list[Any]:
        process = spares.take(self._key) or self._started_again()
        try:
            answer, place = process.call_in_steps(request)
            outcome: Any = answer if isinstance(answer, str) else child.unpacked(answer)
            if isinstance(outcome, str):
                raise TrialFault(place, outcome)
        except BaseException:
            process.close()
            raise
        spares.keep(self._key, process)
        return list(outcome)

    def _started(self) -> tuple[Isolated, dict[str, Any]]:
        folder, *theirs = self._function.path
        # A worker on another machine has its own packages.
        function = self._function._replace(path=(folder, *map(str, sys.path), *theirs))
        process = Isolated(self.title, {**function.orders(()), "whole": True}, self._timeout)
        return process, process.start_in_steps(driver)

    def _started_again(self) -> Isolated:
        process, facts = self._started()
        if facts["source"] != self._facts["source"]:
            process.close()
            raise InvalidInput(f"the file of {self.title} has changed since the run began, or differs on a worker")
        return process


def driver(trial: Trial, current: MutableSequence[int]) -> tuple[Callable[..., object], dict[str, object]]:
    """In the trial's process: what to call for a chunk, or with none for a digest; and the facts about the trial."""

    def run(*chunk: int) -> list[int] | list[str] | str:
        if not chunk:
            return [trial_digest(trial, current)]
        seed, index, trials = chunk
        try:
            return failing_places(trial, chunk_stream(seed, index), trials, current)
        except TrialFault as fault:
            return fault.phrase

    return run, {"source": source_digest(trial)}
