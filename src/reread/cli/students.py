"""`reread evaluate students`."""

import typer

studies = typer.Typer()
