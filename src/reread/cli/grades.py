"""`reread grade` and `reread evaluate grades`."""

import typer

commands = typer.Typer()
studies = typer.Typer()
