"""Names come from files, and are shown in terminals and comments."""


def printable(text: str) -> str:
    """Line breaks and a terminal's control codes are spelt out."""
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in text)
