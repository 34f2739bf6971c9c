import json
import shlex
from dataclasses import dataclass

import flint
import pytest
from hypothesis import HealthCheck, settings

from exactbound.cli.main import main
from exactbound.float64 import kernel

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def refusal(self):
        """The message of a command that refused its input, as the contract says it must."""
        assert (self.status, self.out, self.err.count("\n")) == (2, "", 1), self
        return self.err


@pytest.fixture
def cli(capsys):
    """Runs a command line in this process. Arguments after the first are not split."""

    def run(line, *more):
        capsys.readouterr()
        status = main([*shlex.split(line), *map(str, more)])
        return Outcome(status, *capsys.readouterr())

    return run


@pytest.fixture
def no_compiled_kernel(monkeypatch):
    monkeypatch.setattr(kernel, "active", None)


@pytest.fixture
def fine_arb():
    with flint.ctx.workprec(1200):
        yield
