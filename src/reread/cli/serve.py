"""`reread serve`."""

import typer

commands = typer.Typer()
