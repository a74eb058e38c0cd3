"""Writes commands.md from each command's `--help`: run `python docs/commands.py`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from typer.main import get_command

from khabar.cli import app

PAGE = Path(__file__).with_suffix(".md")


def sections(command: Any, name: str, parent: Any = None) -> Iterator[str]:
    context = command.context_class(command, info_name=name, parent=parent, terminal_width=110)
    yield f"## {context.command_path}\n\n```text\n{command.get_help(context)}\n```\n"
    for child_name, child in getattr(command, "commands", {}).items():
        yield from sections(child, child_name, context)


def page() -> str:
    head = "# Commands\n\n`python docs/commands.py` writes this page from `--help`.\n"
    return "\n".join([head, *sections(get_command(app), "khabar")])


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
