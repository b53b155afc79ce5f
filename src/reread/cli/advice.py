"""`reread gaps`, `recommend` and `report`."""

import typer

commands = typer.Typer()
