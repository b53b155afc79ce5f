"""`reread concepts` and `reread evaluate concepts`."""

import typer

commands = typer.Typer()
studies = typer.Typer()
