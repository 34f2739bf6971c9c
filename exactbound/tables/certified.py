"""A finished table, in all of its forms."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from exactbound.errors import warn
from exactbound.files.identity import Identity
from exactbound.files.images import image_format
from exactbound.files.source import FilePath
from exactbound.files.table import Caution
from exactbound.files.writer import writing_together
from exactbound.inputs import doubt_about_level, read_choice, read_delta, refusal
from exactbound.tables.certificate import as_certificate
from exactbound.tables.model import Contents
from exactbound.tables.rendering import plain, records
from exactbound.tables.rendering.caption import caption
from exactbound.tables.rendering.frame import frame
from exactbound.tables.rendering.latex import latex, tabular
from exactbound.tables.rendering.notebook import html_table
from exactbound.tables.rendering.plot import figure, image
from exactbound.tables.saving import check_targets

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame

FORMATS = {
    "text": plain.text,
    "latex": latex,
    "tabular": tabular,
    "markdown": plain.markdown,
    "csv": records.as_csv,
    "json": records.as_json,
}
_ENDINGS = {".tex": "latex", ".md": "markdown", ".csv": "csv", ".json": "json"}


def format_for(format: str | None, path: FilePath | None) -> str:
    """The format that was asked for, or else the one that the path's ending suggests."""
    if format is not None:
        return read_choice("format", format, FORMATS)
    if path is not None and _ending(path) in (".xlsx", ".xls"):
        raise refusal("the output", os.fspath(path), "a text file; spreadsheets open one that ends in .csv")
    return "text" if path is None else _ENDINGS.get(_ending(path), "text")


@dataclass(frozen=True, repr=False)
class CertifiedTable:
    """A table of bounds in which every printed digit is safe, as `table` and `grid` return it.

    Every form of it shows the same digits, and the certificate holds those. A notebook displays it as HTML.

    Attributes
    ----------
    rows : list of dict
        Each row's name, exact inputs and bounds, with the keys of the command's JSON.
    caption : str
        What holds, with what probability, and under which assumptions.
    notes : tuple of str
        Which column took each role, and what was skipped or assumed.

    Examples
    --------
    >>> from exactbound.tables import table
    >>> result = table([{"name": "SVM", "examples": 100, "errors": 38}], delta="0.1", places=2)
    >>> result.rows[0]["lower"], result.rows[0]["upper"]
    ('0.29', '0.47')
    >>> result.save("svm.tex", certificate="svm.json")
    """

    _contents: Contents
    notes: tuple[str, ...]
    _source: frozenset[Identity] = frozenset()

    @property
    def rows(self) -> list[dict[str, Any]]:
        """Each row's name, inputs, and `lower` and `upper` as printed: text, or None for an absent side."""
        return records.rows(self._contents)

    @property
    def caption(self) -> str:
        """What holds, with what probability, and under which assumptions."""
        return caption(self._contents)

    def render(self, format: str = "text") -> str:
        """The table as text, with the same digits in every format.

        Parameters
        ----------
        format : {"text", "latex", "tabular", "markdown", "csv", "json"}, optional
            "latex" is a float, which needs booktabs and graphicx. "tabular" is bare, with the caption in a comment.
        """
        return FORMATS[read_choice("format", format, FORMATS)](self._contents)

    def certificate(self) -> dict[str, Any]:
        """Each printed number with its theorem and exact inputs, ready for `json.dump`."""
        return as_certificate(self._contents)

    def plot(self) -> Figure:
        """The intervals, as a matplotlib figure. It needs the `plot` extra."""
        return figure(self._contents)

    def to_frame(self) -> DataFrame:
        """A pandas DataFrame with a row for each result, pivoted or not. It needs the `pandas` extra.

        Returns
        -------
        pandas.DataFrame
            Its `attrs["caption"]` holds the caption.

        Notes
        -----
        Its columns are:

        - `name`, with `variant`, `dataset` and `slice` if the table has them.
        - The exact inputs: `theorem`, `examples`, `fewest_errors`, `most_errors`, the theorem's own, and `delta`.
        - `observed`, `lower` and `upper`, in the table's quantity and unit. Each bound is the nearest float on the
          safe side of the printed one, or NaN for an absent side.
        - `difference_lower`, `difference_upper` and `paired` with a baseline, and `bold` with bold marks.

        pandas rounds to nearest when it displays or rounds a float, so publish the digits of `render` or `rows`.

        Examples
        --------
        >>> from exactbound.tables import table
        >>> frame = table([{"name": "SVM", "examples": 100, "errors": 38}], delta="0.1", places=2).to_frame()
        >>> frame["lower"].tolist(), frame["upper"].tolist()
        ([0.29], [0.47000000000000003])
        """
        return frame(self._contents)

    def save(
        self,
        output: FilePath | None = None,
        *,
        format: str | None = None,
        certificate: FilePath | None = None,
        plot: FilePath | None = None,
    ) -> None:
        """Write any of the table, its certificate and its plot. If one cannot be written, none is.

        Parameters
        ----------
        output : path, optional
            Where the table goes.
        format : {"text", "latex", "tabular", "markdown", "csv", "json"}, optional
            By default that of the ending of `output`.
        certificate : path, optional
            Where the certificate goes, for `exactbound verify`.
        plot : path, optional
            Where the plot goes, as .png, .pdf or .svg.
        """
        with writing_together(self._files(output, format, certificate, plot)):
            pass

    def _files(
        self, output: FilePath | None, format: str | None, certificate: FilePath | None, plot: FilePath | None
    ) -> dict[FilePath, bytes]:
        check_targets(output, certificate, plot, self._source)
        files: dict[FilePath, bytes] = {}
        if output is not None:
            files[output] = self.render(format_for(format, output)).encode()
        if certificate is not None:
            files[certificate] = records.json_lines(self.certificate()).encode()
        if plot is not None:
            files[plot] = image(self._contents, image_format(plot))
        return files

    def __repr__(self) -> str:
        """The notes come too, so that a notebook or a `print` does not hide them."""
        return "\n".join([self.render().rstrip(), *(f"note: {note}" for note in self.notes)])

    def _repr_html_(self) -> str:
        return html_table(self._contents, self.notes)


def _ending(path: FilePath) -> str:
    return os.path.splitext(path)[1].lower()


def finished(contents: Contents, notes: Iterable[str], source: frozenset[Identity] = frozenset()) -> CertifiedTable:
    """The table with each note once. Scripts seldom read them, so those that bear on the numbers are warnings too."""
    deltas = dict.fromkeys(line.entry.delta or contents.delta for line in contents.lines)
    doubts = [Caution(doubt) for delta in deltas if (doubt := doubt_about_level(read_delta(delta)))]
    distinct = dict.fromkeys([*notes, *doubts])
    for note in distinct:
        if isinstance(note, Caution):
            warn(str(note))
    return CertifiedTable(contents, tuple(map(str, distinct)), source)
