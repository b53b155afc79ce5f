"""`reread experiment`."""

import typer

commands = typer.Typer()
