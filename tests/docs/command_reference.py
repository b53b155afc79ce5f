"""Writes docs/commands.md from the commands themselves: python tests/docs/command_reference.py"""

from pathlib import Path

from typer.main import get_command

from reread.cli import app

PAGE = Path(__file__).parents[2] / "docs" / "commands.md"
OPENING = """# Command reference

Generated from `reread --help`. Results go to stdout, and progress and warnings to stderr. A mistake
ends with one message and an exit code other than 0.
"""


def commands(command=None, path="reread"):
    """Each command that does something, by its full name."""
    command = command or get_command(app)
    if not hasattr(command, "commands"):
        return {path: command}
    found = [commands(child, f"{path} {name}") for name, child in command.commands.items()]
    return {name: leaf for part in found for name, leaf in part.items()}


def flags(parameter):
    return [flag for flag in (*parameter.opts, *parameter.secondary_opts) if flag[0] == "-"]


def _name(parameter):
    if flags(parameter):
        value = "" if parameter.is_flag else f" {parameter.metavar or 'VALUE'}"
        return ", ".join(flags(parameter)) + value
    name = (parameter.metavar or parameter.name.upper()).strip("[].")
    name += "..." * (parameter.nargs == -1)
    return name if parameter.required else f"[{name}]"


def _about(parameter):
    about = [parameter.help or ""]
    if parameter.default and not isinstance(parameter.default, bool):
        about.append(f"Default: {parameter.default}.")
    return " ".join(about).strip()


def reference():
    lines = [OPENING]
    for name, command in commands().items():
        arguments = [_name(p) for p in command.params if not flags(p)]
        lines += [f"## {name}\n", " ".join(command.help.split()) + "\n"]
        lines += [f"    {' '.join([name, *arguments])}\n", "| | |\n|---|---|"]
        rows = [(f"`{_name(p)}`", _about(p)) for p in command.params if not p.hidden]
        lines += [
            "| " + " | ".join(cell.replace("|", r"\|") for cell in row) + " |" for row in rows
        ]
        lines.append("")
    return "\n".join(lines)


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
