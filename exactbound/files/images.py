"""The paths that a plot can be saved to."""

import os

from exactbound.errors import MissingExtra
from exactbound.files.source import FilePath
from exactbound.files.writer import check_writable
from exactbound.inputs import refusal


def image_format(path: FilePath) -> str:
    """The format that the path's ending names."""
    name = os.fspath(path) if isinstance(path, os.PathLike) else path
    ending = os.path.splitext(name)[1].lower() if isinstance(name, str) else ""
    if ending not in (".png", ".pdf", ".svg"):
        raise refusal("the plot", name, "a path that ends in .png, .pdf or .svg")
    return ending[1:]


def check_image_path(path: FilePath) -> None:
    """Refuse now what would otherwise be refused after a long run."""
    image_format(path)
    check_writable(path)
    try:
        import matplotlib.figure  # noqa: F401
    except ImportError:
        raise MissingExtra("plotting", "plot") from None
