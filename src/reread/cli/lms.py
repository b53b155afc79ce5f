"""Commands for LTI and xAPI."""

import typer

commands = typer.Typer()
