"""Commands that make and change a course."""

import typer

commands = typer.Typer()
