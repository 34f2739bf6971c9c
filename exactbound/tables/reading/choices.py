"""Shares the caller's choices of column among files that differ in layout and in their headers."""

from collections.abc import Collection, Mapping, Sequence

from exactbound.errors import InvalidInput
from exactbound.files.table import Caution, Table, column_key, listed, quoted
from exactbound.inputs import refusal
from exactbound.tables.reading import columns
from exactbound.tables.reading.examples import roles

_ROLE_NAMES = {**columns.ROLE_NAMES, **{column_key(role): role for role in roles.ROLES}}
_RESULTS = (*columns.RESULT_ROLES, *roles.RESULT_ROLES)


class ColumnChoices:
    """A header applies in each file that has it and whose layout has its role. It must apply in one."""

    def __init__(self, given: Mapping[str, Sequence[str]], *, is_one_source: bool) -> None:
        self._is_one_source = is_one_source
        self._given: dict[str, list[str]] = {}
        for name, headers in given.items():
            role = _ROLE_NAMES.get(column_key(name))
            if role is None:
                raise refusal("a column's role", name, "one of " + ", ".join(dict.fromkeys(_ROLE_NAMES.values())))
            self._given.setdefault(role, []).extend(headers)
        self.headers = [header for headers in self._given.values() for header in headers]
        self._unused = dict.fromkeys((role, header) for role, headers in self._given.items() for header in headers)

    def found_in(self, table: Table) -> dict[str, list[str]]:
        """Without the roles whose headers all belong to other files."""
        if self._is_one_source:
            return dict(self._given)
        keys = set(map(column_key, table.columns))
        found = {role: [each for each in headers if column_key(each) in keys] for role, headers in self._given.items()}
        return {role: headers for role, headers in found.items() if headers or not self._given[role]}

    def applied_to(self, table: Table, layout: str, its_roles: Collection[str]) -> dict[str, list[str]]:
        found = self.found_in(table)
        chosen = {role: headers for role, headers in found.items() if role in its_roles}
        for role, headers in found.items():
            if headers and role not in chosen and self._is_one_source:
                raise InvalidInput(
                    f"{table.source}: was read as {layout}, where no column has the role {role}; "
                    f"drop --column {quoted(f'{role}={headers[0]}')}, or name the column of its results too"
                )
        for role, headers in chosen.items():
            if len(headers) > 1 and role not in roles.RESULT_ROLES:
                raise InvalidInput(
                    f"{table.source}: only one of {listed(headers, 'and')} can be the {role}; "
                    "give --column once for each role"
                )
            for header in headers:
                self._unused.pop((role, header), None)
        has_result = any(chosen.get(role) for role in _RESULTS)
        for role in (role for role in self._given if role in its_roles and role not in found):
            note = f"{table.source}: has no column {listed(self._given[role], 'or')}, so it is read without that choice"
            table.notes.append(Caution(note) if role in _RESULTS and not has_result else note)
        return chosen

    def check_all_used(self) -> None:
        for role, header in self._unused:
            raise InvalidInput(
                f"--column {quoted(f'{role}={header}')}: no file has such a column in a layout with that role; "
                "correct it, or drop it"
            )
