"""`khabar serve`."""

from typing import Annotated

from typer import Option

import khabar
from khabar.cli.memory import give_back_freed_memory
from khabar.cli.options import DigestFolder
from khabar.cli.terminal import say, show_progress


def serve(
    folder: DigestFolder,
    port: Annotated[int | None, Option(metavar="N", help="The port to listen on. Without it, a free one.")] = None,
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the address.")] = False,
    allow_private: Annotated[bool, Option("--allow-private", help="Fetch feeds at private addresses too.")] = False,
) -> None:
    """Open a digest in your browser, to search and correct it."""
    give_back_freed_memory()
    with show_progress():
        server = khabar.serve(folder, port=port, browser=not no_browser, allow_private=allow_private)
    say(f"Open {server.address}")
    say("Keep this address to yourself: with it, anyone on this machine can read and change the digest.")
    say("There are no accounts, and this server is not for the open network. Press Ctrl-C to stop it.")
    server.wait()
    say("Stopped.")
