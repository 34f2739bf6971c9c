"""Keeps text from a file, or from audited code, from acting on the terminal that shows it."""


def printable(text: str) -> str:
    """One line, on which control characters and invisible marks show as escapes."""
    return "".join(character if character.isprintable() else ascii(character)[1:-1] for character in text)
