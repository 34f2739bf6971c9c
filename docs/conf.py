import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from exactbound import __version__

project = "exactbound"
release = __version__
extensions = ["myst_parser", "manual.extension"]
nitpicky = True

myst_heading_anchors = 4
myst_fence_as_directive = ["math"]
# Quotes and dashes in the pages are meant as they are typed.
smartquotes = False

html_theme = "furo"
html_title = f"exactbound {release}"
html_math_renderer = "mathml"
html_show_copyright = False
