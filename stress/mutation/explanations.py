"""Reads why each generated mutant that no test catches cannot give a wrong result."""

import tomllib
from pathlib import Path

FOLDER = Path(__file__).parent / "survivors"


def explanations(folder: Path = FOLDER) -> dict[str, dict[str, str]]:
    """For each file of the library, the reason for each key."""
    found: dict[str, dict[str, str]] = {}
    for path in sorted(folder.glob("*.toml")):
        for file, entries in tomllib.loads(path.read_text(encoding="utf-8")).items():
            reasons = found.setdefault(file, {})
            for entry in entries:
                for key in entry["mutants"]:
                    if key in reasons or not entry["why"]:
                        raise ValueError(f"{path.name} must give one reason for {file}: {key}")
                    reasons[key] = entry["why"]
    return found
