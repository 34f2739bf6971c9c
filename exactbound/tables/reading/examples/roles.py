"""Which column of a per-example table means what."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from exactbound.errors import InvalidInput, LimitExceeded
from exactbound.files.table import Caution, OpenNames, Table, column_key, column_keys, listed, quoted
from exactbound.inputs import refusal

ROLES = ("truth", "prediction", "is_correct", "id", "slice", "dataset")
RESULT_ROLES = ("prediction", "is_correct")
# Every pair of models is counted.
MAX_MODELS = 200

# The caller's headers for some roles. An empty list says that no column has the role.
Choices: TypeAlias = Mapping[str, Sequence[str]]

_TRUTH_WORDS = ("true", "gold", "actual", "target", "correct", "gt", "ground truth", "real", "original")
# Each role's names, in ranks. A lower rank counts only if no column has a name of a higher one.
_NAMES: dict[str, list[list[str]]] = {
    "truth": [
        [
            *("y_true", "label", "target", "gold", "truth", "labels", "targets", "true", "actual", "gt"),
            *("ground truth", "y_test", "true y", "y gold", "correct answer", "gold answer", "true answer"),
            *(f"{word} {noun}" for word in _TRUTH_WORDS for noun in ("label", "labels", "class")),
            *(f"{noun} {word}" for word in ("true", "gold") for noun in ("label", "class")),
        ],
        ["y", "class", "answer", "reference", "expected", "observed", "obs"],
    ],
    "id": [
        *([name] for name in ("id", "doc_id", "example id", "sample id", "instance id", "question id", "image id")),
        *([name] for name in ("item id", "row id", "qid", "uid", "uuid", "guid", "idx", "index")),
        *([name] for name in ("filename", "file", "image", "path")),
        *([f"{noun} id"] for noun in ("problem", "task", "prompt", "query", "document", "img", "record", "passenger")),
        *([f"{noun} {word}"] for noun in ("image", "img", "file", "audio") for word in ("path", "name", "file")),
    ],
    "slice": [["slice"], ["subset"]],
    "dataset": [["dataset"], ["benchmark"]],
}
_KEYS = {role: column_keys(name for rank in ranks for name in rank) for role, ranks in _NAMES.items()}
_GENERIC = column_keys(["acc", "accuracy", "output", "response", "answer", "guess", "ok", "right", "model prediction"])
_MARKERS = {
    "prediction": re.compile(r"\b(?:y ?)?(?:preds?|predict|predictions?|predicted)\b|\by ?hat\b"),
    "is_correct": re.compile(r"\b(?:is ?)?correct\b"),
}
# What a prediction is of, which is no part of its model's name.
_FILLER = re.compile(r"\b(?:labels?|class(?:es)?|answer|y|id|idx|index|name)\b")
# With one of these, a column is about the prediction or the truth, and is not the result itself.
_ASIDE = re.compile(
    r"\b(?:p|probs?|proba|probability|probabilities|logprobs?|scores?|logits?|conf|confidence|time|latency|"
    r"not|n|num|count|total|rate|choice|option)\b"
)
_WORD_BREAK = re.compile(r"[\W_]+|(?<=[a-z])(?=[A-Z])|(?i:(?<=pred)|(?<=prediction)|(?<=correct))(?=\d)")
# pandas calls a column of counts "0", "size" or "count".
COUNT_KEYS = column_keys(["count", "counts", "n", "freq", "frequency", "0", "size", "total", "cnt", "proportion"])
_WEIGHTS = column_keys(["count", "counts", "n", "freq", "frequency", "weight", "sample weight"])
_ANSWERS = column_keys(["output", "response", "guess", "estimate", "model answer", "model output"])


class Model(NamedTuple):
    name: str  # "resnet" for pred_resnet, or the whole header if that says no more
    prediction: int | None
    is_correct: int | None


@dataclass(frozen=True)
class Roles:
    """Each role's column, by index."""

    truth: int | None
    models: list[Model]
    id: int | None = None
    slice: int | None = None
    dataset: int | None = None
    name: int | None = None  # of the model, where each has rows of its own
    # A column such as `correct` that was taken for flags for want of a truth, and the predictions beside it.
    may_be_truth: tuple[int, list[int]] | None = None


def read_choices(columns: object) -> dict[str, list[str]]:
    """A mapping from a role to a header, to a list of headers, or to None."""
    if not isinstance(columns, Mapping | None):
        raise refusal("columns", columns, "a mapping such as {'truth': 'gold', 'prediction': ['svm', 'tree']}")
    choices: dict[str, list[str]] = {}
    for name, headers in (columns or {}).items():
        role = next((role for role in (*ROLES, "name") if column_key(role) == column_key(str(name))), None)
        if role is None:
            raise refusal("a column's role", name, "one of " + ", ".join([*ROLES, "name"]))
        several = headers if isinstance(headers, list | tuple) else [headers]
        choices.setdefault(role, []).extend(str(header) for header in several if header not in (None, ""))
    return choices


def known_names(choices: Choices) -> OpenNames:
    """Every header that is understood, the usual ones first since messages quote them."""
    chosen = [header for headers in choices.values() for header in headers]
    usual = [name for ranks in _NAMES.values() for rank in ranks for name in rank]
    names = OpenNames(dict.fromkeys([*chosen, "y_true", "y_pred", "pred_a", "pred_b", "is_correct", "id", *usual]))
    names.fits = lambda header: not re.search(r"[,;|\t]", header) and _result_in(header) is not None
    return names


def find_roles(table: Table, choices: Choices, *, index_is_id: bool = False) -> Roles:
    """Give each role its column, and say so in the table's notes.

    With `index_is_id`, an unnamed first column, as pandas and R save, stands in for a missing id.
    """
    chosen = {role: [table.index_of(header) for header in headers] for role, headers in choices.items()}
    taken = [index for role, indices in chosen.items() if role != "slice" for index in indices]
    for index in taken:
        if taken.count(index) > 1:
            raise InvalidInput(f"{table.source}: column {_label(table, index)} is given two roles; keep one")
    free = [index for index in range(len(table.columns)) if index not in taken]
    single = {role: _single(table, role, chosen.get(role), free) for role in _NAMES}
    single["name"] = _single(table, "name", chosen.get("name", []), free)
    if index_is_id and single["id"] is None and "id" not in chosen and is_index(table, 0):
        single["id"] = 0
        doubt = "if it only counts the rows, the examples are paired by position"
        table.notes.append(Caution(f"{table.source}: took the unnamed first column for the ids; {doubt}"))
    results = _results(table, chosen, [index for index in free if index not in single.values()])
    may_be_truth = None
    if single["truth"] is None and "truth" not in chosen and not chosen.get("is_correct"):
        may_be_truth = _may_be_truth(table, results, free)
    if single["truth"] is None and results["prediction"]:
        if not results["is_correct"] or chosen.get("prediction"):
            raise _missing(table, "the truth", "'y_true' or 'label'", "truth")
        results["prediction"] = []
    models = _models(table, results)
    roles = Roles(
        single["truth"], models, single["id"], single["slice"], single["dataset"], single["name"], may_be_truth
    )
    _note(table, {**{role: [] if index is None else [index] for role, index in single.items()}, **results})
    return roles


def usual_role(header: str) -> str | None:
    """The role that a header suggests by itself."""
    key = column_key(header)
    for role, keys in _KEYS.items():
        if key in keys:
            return role
    found = _result_in(header)
    return None if found is None else found[0]


def names_no_model(header: str) -> bool:
    """Whether the header of a result is a generic one, such as y_pred."""
    return _model_key(header) == "" or column_key(header) in _GENERIC


def is_index(table: Table, column: int) -> bool:
    """Whether it is the unnamed first column that pandas and R save, perhaps after being read back."""
    return column == 0 and table.columns[0] in ("", "Unnamed: 0", "...1")


def words_of(header: str) -> str:
    return " ".join(_WORD_BREAK.sub(" ", header).casefold().split())


def _may_be_truth(table: Table, results: Mapping[str, list[int]], free: list[int]) -> tuple[int, list[int]] | None:
    flags = results["is_correct"]
    answers = results["prediction"] or [index for index in free if column_key(table.columns[index]) in _ANSWERS]
    if answers and len(flags) == 1 and words_of(table.columns[flags[0]]).startswith("correct"):
        return flags[0], answers
    return None


def _single(table: Table, role: str, chosen: list[int] | None, free: list[int]) -> int | None:
    if chosen is not None:
        if len(chosen) > 1:
            raise InvalidInput(f"{table.source}: only one column can be the {role}; keep one")
        return chosen[0] if chosen else None
    for keys in map(column_keys, _NAMES[role]):
        found = [index for index in free if column_key(table.columns[index]) in keys]
        if len(found) > 1:
            raise _rivalry(table, found, f"the {role}", role)
        if found:
            return found[0]
    return None


def _result_in(header: str) -> tuple[str, str] | None:
    """The role that a header such as pred_resnet or resnet_correct has, and its model's name."""
    words = words_of(header)
    if _ASIDE.search(words) or words.count(" ") > 7:
        return None
    for role in reversed(RESULT_ROLES):
        marker = _MARKERS[role].search(words)
        if marker is None:
            continue
        rest = _MARKERS["prediction"].sub("", words.replace(marker[0], "", 1))
        if role == "is_correct" and _FILLER.search(rest):
            return None
        return role, column_key(_FILLER.sub("", rest))
    return None


def _model_key(header: str) -> str:
    found = _result_in(header)
    return column_key(header) if found is None else found[1]


def _results(table: Table, chosen: Mapping[str, list[int]], free: list[int]) -> dict[str, list[int]]:
    """Naming any result column switches off the guessing of the others."""
    if any(chosen.get(role) for role in RESULT_ROLES):
        return {role: chosen.get(role, []) for role in RESULT_ROLES}
    results: dict[str, list[int]] = {role: [] for role in RESULT_ROLES}
    for index in free:
        if (found := _result_in(table.columns[index])) and found[0] not in chosen:
            results[found[0]].append(index)
    for role, indices in results.items():
        keys = [_model_key(table.columns[index]) for index in indices]
        for key in keys:
            if keys.count(key) > 1:
                rivals = [index for index, other in zip(indices, keys, strict=True) if other == key]
                raise _rivalry(table, rivals, f"one model's {role}", role)
        # Nobody means pred_b to be model A.
        if keys == ["b", "a"]:
            indices.reverse()
    return results


def _models(table: Table, results: Mapping[str, list[int]]) -> list[Model]:
    predictions, flags = results["prediction"], list(results["is_correct"])
    if not (predictions or flags):
        raise _missing(table, "a model's results", "'y_pred', 'pred_NAME' or 'is_correct'", "prediction")
    keys = {index: _model_key(table.columns[index]) for index in (*predictions, *flags)}
    pairs: list[tuple[int | None, int | None]] = []
    for prediction in predictions:
        flag = next((index for index in flags if keys[index] == keys[prediction]), None)
        if len(predictions) == len(flags) == 1 and "" in keys.values():
            flag = flags[0]
        if flag is not None:
            flags.remove(flag)
        pairs.append((prediction, flag))
    if predictions and (stray := [index for index in flags if not keys[index]]):
        raise InvalidInput(
            f"{table.source}: column {_label(table, stray[0])} does not say which model it is about; "
            "rename it, or name the results with --column 'prediction=HEADER'"
        )
    pairs += [(None, flag) for flag in flags]
    if len(pairs) > MAX_MODELS:
        raise LimitExceeded(f"{table.source}: more than the limit of {MAX_MODELS} models; choose some with --column")
    headers = [table.columns[next(index for index in pair if index is not None)] for pair in pairs]
    names = [_model_name(header) for header in headers]
    if len(set(names)) < len(names):
        names = headers
    return [Model(name, *pair) for name, pair in zip(names, pairs, strict=True)]


def _model_name(header: str) -> str:
    """The part of the header that names the model, as it was written."""
    key = _model_key(header)
    parts = (header[start:end] for start in range(len(header)) for end in range(start + 1, len(header) + 1))
    if len(key) < 2 or len(header) > 200 or _result_in(header) is None:
        return header
    return min((part for part in parts if column_key(part) == key), key=len, default=header)


def _note(table: Table, columns: Mapping[str, list[int]]) -> None:
    used = {index for indices in columns.values() for index in indices}
    unused = [index for index, header in enumerate(table.columns) if header and index not in used]
    if unused:
        table.notes.append(f"{table.source}: columns not used: {_labels(table, unused, ', ')}")
    filled = [role for role in ("name", *ROLES) if columns[role]]
    roles = "; ".join(f"{role} from {_labels(table, columns[role], ' and ')}" for role in filled)
    table.notes.append(f"{table.source}: columns used: {roles}")
    for index in unused:
        if column_key(table.columns[index]) in _WEIGHTS:
            doubt = f"each row counts as one example, whatever column {_label(table, index)} says"
            table.notes.append(Caution(f"{table.source}: {doubt}"))


def _label(table: Table, index: int) -> str:
    return quoted(table.columns[index]) if table.columns[index] else f"number {index + 1}"


def _labels(table: Table, indices: Iterable[int], separator: str) -> str:
    return separator.join(_label(table, index) for index in indices)


def _rivalry(table: Table, indices: list[int], what: str, role: str) -> InvalidInput:
    return InvalidInput(
        f"{table.source}: columns {_labels(table, indices[:2], ' and ')} could each be {what}; "
        f"rename one, or choose with --column '{role}=HEADER'"
    )


def _missing(table: Table, what: str, usual: str, role: str) -> InvalidInput:
    return InvalidInput(
        f"{table.source}: no column holds {what}, under a name such as {usual}; its columns are "
        f"{listed(table.columns, 'and')}. Rename one, or give --column '{role}=HEADER'"
    )
