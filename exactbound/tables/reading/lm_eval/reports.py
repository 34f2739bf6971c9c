"""One results file: its model, and what it says of each task."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from exactbound.errors import InvalidInput
from exactbound.files.json_records import json_cell
from exactbound.files.table import quoted
from exactbound.tables.reading.lm_eval.documents import MAX_REPORT_CHARACTERS, number, values
from exactbound.tables.reading.lm_eval.metrics import Key

_NOT_SCORES = {"alias", "name", "sample_len", "sample_count", "samples", " "}
# In the order in which lm-eval looks for a model's name.
_NAMING_ARGUMENTS = ("peft", "delta", "pretrained", "model", "path", "engine")
# These must never reach a table.
_PRIVATE_ARGUMENT = re.compile(r"key|token$|secret|auth|passw|header|url", re.IGNORECASE)
_DOCUMENT_SETTINGS = (
    "dataset_path",
    "dataset_name",
    "dataset_kwargs",
    "test_split",
    "validation_split",
    "process_docs",
)
_MAX_SIZE = 10**15


@dataclass(frozen=True)
class Report:
    path: str
    content: Mapping[str, Any]

    @staticmethod
    def load(path: str, encoding: str | None, notes: list[str]) -> "Report":
        found = values(path, encoding, MAX_REPORT_CHARACTERS, notes)
        _, content = next(found)
        for line, _ in found:
            raise InvalidInput(f"{path}, line {line}: more follows the report; keep one report in each file")
        return Report(path, content)

    def _part(self, *keys: str) -> Mapping[str, Any]:
        """Any part may be absent, since each version of lm-eval writes others."""
        part: Any = self.content
        for key in keys:
            part = part.get(key) if isinstance(part, dict) else None
        return part if isinstance(part, dict) else {}

    @property
    def tasks(self) -> list[str]:
        """With the groups, unless they are only headings."""
        names = {**self._part("results"), **self._part("groups")}
        return [name for name in names if self.scores(name) or not self.is_group(name)]

    def place(self, task: str) -> str:
        return f"{self.path}, {'group' if self.is_group(task) else 'task'} {quoted(task)}"

    def _figures(self, task: str) -> dict[Key, Any]:
        written = self._part("results", task) or self._part("groups", task)
        return {Key.of(name): value for name, value in written.items() if name not in _NOT_SCORES}

    def scores(self, task: str) -> dict[Key, Any]:
        return {key: value for key, value in self._figures(task).items() if not key.metric.endswith("_stderr")}

    def standard_error(self, task: str, key: Key) -> float | None:
        return number(self._figures(task).get(Key(f"{key.metric}_stderr", key.filter)))

    def size(self, task: str) -> int | None:
        """How many documents were evaluated."""
        stated = {
            "n-samples": self._part("n-samples", task).get("effective"),
            "sample_len": self._part("results", task).get("sample_len"),
            "samples": self._part("results", task).get("samples"),
        }
        sizes = {name: self._whole(task, name, value) for name, value in stated.items() if value is not None}
        if len(set(sizes.values())) > 1:
            both = " but ".join(f"{name} is {size}" for name, size in sizes.items())
            raise InvalidInput(f"{self.place(task)}: {both}; correct one, or give the samples alone")
        return next(iter(sizes.values()), None)

    def _whole(self, task: str, name: str, value: object) -> int:
        size = number(value)
        if size is None or isinstance(value, bool) or not size.is_integer() or not 1 <= size <= _MAX_SIZE:
            raise InvalidInput(
                f"{self.place(task)}: {name} is {quoted(str(value))}, which is no number of examples; correct it"
            )
        return int(size)

    def full_size(self, task: str) -> float | None:
        return number(self._part("n-samples", task).get("original"))

    @property
    def limit(self) -> float | None:
        """lm-eval's --limit: a number of documents, or below 1 a share of them."""
        return number(self._part("config").get("limit"))

    def repeats(self, task: str) -> float | None:
        return number(self._part("configs", task).get("repeats"))

    def _declaration(self, task: str, metric: str) -> Mapping[str, Any]:
        for each in _dicts(self._part("configs", task).get("metric_list")):
            # A metric that is a function is written as its source.
            name = str(each.get("metric"))
            if name == metric or name.startswith(f"def {metric}("):
                return each
        return {}

    def aggregation(self, task: str, metric: str) -> str | None:
        declared = self._declaration(task, metric).get("aggregation")
        return None if declared is None else str(declared)

    def higher_is_better(self, task: str, metric: str) -> bool | None:
        for stated in (
            self._part("higher_is_better", task).get(metric),
            self._declaration(task, metric).get("higher_is_better"),
        ):
            if (flag := number(stated)) is not None:
                return flag != 0
        return None

    def filters(self, task: str) -> list[str]:
        """In the order in which they were applied."""
        declared = [str(each.get("name")) for each in _dicts(self._part("configs", task).get("filter_list"))]
        return declared or list(dict.fromkeys(key.filter for key in self.scores(task)))

    def documents(self, task: str) -> str | None:
        """Equal for two tasks that ask about the same documents."""
        config = self._part("configs", task)
        return repr([config.get(name) for name in _DOCUMENT_SETTINGS]) if config.get("dataset_path") else None

    def is_group(self, task: str) -> bool:
        return bool(self._members(task)) or task in self._part("groups")

    def _members(self, group: str) -> list[str]:
        members = self._part("group_subtasks").get(group)
        return list(map(str, members)) if isinstance(members, list) else []

    def leaves(self, group: str) -> list[str]:
        """The tasks below a group, at any depth, each once."""
        reached, seen = [group], {group}
        for name in reached:
            fresh = [member for member in dict.fromkeys(self._members(name)) if member not in seen]
            reached += fresh
            seen.update(fresh)
        return [name for name in reached if not self.is_group(name)]

    def samples(self, task: str) -> list[Any]:
        """Those that stay in a report that was saved from Python."""
        samples = self._part("samples").get(task)
        return samples if isinstance(samples, list) else []

    @cached_property
    def _arguments(self) -> dict[str, str]:
        given = self._part("config").get("model_args")
        if isinstance(given, str):
            given = dict(each.strip().split("=", 1) for each in given.split(",") if "=" in each)
        pairs = given.items() if isinstance(given, dict) else ()
        return {
            json_cell(name): json_cell(value)
            for name, value in pairs
            if not _PRIVATE_ARGUMENT.search(name) and not isinstance(value, dict | list)
        }

    @property
    def model(self) -> str | None:
        names = [self.content.get("model_name"), *map(self._arguments.get, _NAMING_ARGUMENTS)]
        names.append(self._part("config").get("model_name"))
        return next((json_cell(name) for name in names if isinstance(name, str) and name.strip()), None)

    def details(self, task: str) -> dict[str, str]:
        config = self._part("config")
        settings = {
            "revision": self._arguments.get("revision"),
            "shots": self._part("n-shot").get(task, config.get("num_fewshot")),
            **self._arguments,
            "limit": config.get("limit"),
            "seed": config.get("random_seed"),
        }
        return {name: json_cell(value) for name, value in settings.items()}


def _dicts(value: object) -> list[dict[str, Any]]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []
