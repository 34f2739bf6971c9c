"""Makes and saves Matplotlib figures, which needs the `plot` extra."""

from __future__ import annotations

import io
from typing import TYPE_CHECKING

from exactbound.errors import MissingExtra
from exactbound.files import write_whole
from exactbound.files.images import image_format
from exactbound.files.source import FilePath

if TYPE_CHECKING:
    from matplotlib.figure import Figure

BLUE, GREEN, RED = "#0072b2", "#009e73", "#d55e00"


def new_figure(width: float, height: float) -> Figure:
    try:
        # Not pyplot, which keeps global state and may open a window.
        from matplotlib.figure import Figure
    except ImportError:
        raise MissingExtra("plotting", "plot") from None
    return Figure((width, height), dpi=110, layout="constrained")


def saved(figure: Figure, path: FilePath | None) -> Figure:
    if path is not None:
        picture = io.BytesIO()
        figure.savefig(picture, format=image_format(path))
        write_whole(path, picture.getvalue())
    return figure
