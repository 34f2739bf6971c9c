"""Lets Sphinx build pages that are plain Markdown: it takes the contents from links, and sets formulas as MathML."""

import re
from pathlib import Path

from docutils import nodes
from latex2mathml.converter import convert
from sphinx.application import Sphinx
from sphinx.util import logging
from sphinx.writers.html5 import HTML5Translator

_logger = logging.getLogger(__name__)


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("source-read", _add_contents)
    app.config.html_static_path.append(str(Path(__file__).with_name("static")))
    app.add_css_file("manual.css")
    app.add_html_math_renderer("mathml", (_visit_inline, None), (_visit_block, None))
    return {"parallel_read_safe": True}


def _add_contents(app: Sphinx, name: str, source: list[str]) -> None:
    """Each section of the first page becomes a part of the sidebar. Sphinx warns of a page that none links to."""
    if name != app.config.root_doc:
        return
    for section in source[0].split("\n## ")[1:]:
        caption = section.partition("\n")[0]
        pages = "\n".join(re.findall(r"\]\(([\w/-]+)\.md\)", section))
        # Before the first section, so that the sidebar does not nest the parts under it.
        tree = f"\n```{{toctree}}\n:hidden:\n:caption: {caption}\n\n{pages}\n```\n\n## "
        source[0] = source[0].replace("\n## ", tree, 1)


def _visit_inline(translator: HTML5Translator, node: nodes.math) -> None:
    translator.body.append(_mathml(node, "inline"))
    raise nodes.SkipNode


def _visit_block(translator: HTML5Translator, node: nodes.math_block) -> None:
    translator.body.append(f'<div class="math-wrapper">{_mathml(node, "block")}</div>')
    raise nodes.SkipNode


def _mathml(node: nodes.Element, display: str) -> str:
    """Browsers draw MathML themselves, with no script and no network."""
    # The converter leaves out the space that TeX puts round these.
    tex = node.astext().replace(":=", r"\;≔\;").replace("=:", r"\;≕\;")
    markup = convert(re.sub(r"\\ln(?= |\\frac)", r"\\,\\ln\\,", tex), display=display)
    if unknown := re.findall(r"\\[A-Za-z]+", markup):
        _logger.warning("the formula has commands that were not understood: %s", unknown, location=node)
    return markup
