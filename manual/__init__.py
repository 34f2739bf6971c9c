"""Makes the reference pages from the code, and adapts the Markdown in docs/ to Sphinx."""
