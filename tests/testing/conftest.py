import pytest


@pytest.fixture
def judged(cli, tmp_path):
    """Audits text as the results file r.csv."""

    def run(text, line="binomial_upper", output="--json"):
        (tmp_path / "r.csv").write_text(text, encoding="utf-8")
        return cli(f"audit {line} {output} --results", tmp_path / "r.csv")

    return run
