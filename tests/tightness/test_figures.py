from matplotlib.image import imread

from experiments import tightness
from experiments.__main__ import IMAGES, main


def test_the_script_prints_the_manuals_table_and_draws_its_images(tmp_path, capsys, monkeypatch):
    # The last delta takes a thousand times as many trials as the second.
    monkeypatch.setattr(tightness, "DELTAS", tightness.DELTAS[:3])
    assert main(["--tightness", "--output", str(tmp_path)]) == 0
    table = capsys.readouterr().out
    assert table.count("reached") == 3 and table in (IMAGES.parent / "experiments.md").read_text(encoding="utf-8")
    assert all(imread(tmp_path / name).std() > 0.05 for name in ("tightness.png", "coverage.png"))
