"""`reread library`."""

import typer

commands = typer.Typer()
