"""Commands for outside reading."""

import typer

commands = typer.Typer()
studies = typer.Typer()
