"""The option of every command that writes a file."""

from typing import Annotated

import typer

Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace a file that is not khabar's own, or was edited.")]
