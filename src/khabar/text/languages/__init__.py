"""What khabar knows of each language: a folder of word lists for each one, and the code that uses them."""

from importlib.resources import files


def word_list(language: str, name: str) -> list[str]:
    """Read a list, which is empty if the language lacks it. White space parts the words, and `#` starts a comment."""
    path = files(__name__) / language / f"{name}.txt"
    lines = path.read_text("utf-8").splitlines() if path.is_file() else []
    return [word for line in lines for word in line.partition("#")[0].split()]
