"""Put an import's open question to the person at the terminal."""

import sys
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from reread.cli.terminal import ProgressBar, say
from reread.errors import InputError
from reread.messages import Translator

if TYPE_CHECKING:
    from reread.course import Outcome
    from reread.course.importing.files import ImportFile
    from reread.course.importing.plan import Plan
    from reread.course.open_questions import OpenQuestion

_STOP = "q"
_NOT_STORED = "Nothing was stored."


def can_ask() -> bool:
    return sys.stdin is not None and sys.stdin.isatty() and sys.stderr.isatty()


def until_answered(run: "Callable[..., Plan]", files: "list[ImportFile]") -> "list[Outcome]":
    """Run an import again after each question that is answered at the terminal.

    `run` takes the files and `progress`. Without a terminal, the first question is raised.
    """
    while True:
        with ProgressBar() as progress:
            plan = run(files, progress=progress)
        stopped = plan.stopped
        if not (stopped and stopped.question and can_ask()):
            return plan.outcomes
        answer = ask(stopped.question)
        files = [own.file.answered(*answer) if own is stopped else own.file for own in plan.files]


def ask(question: "OpenQuestion") -> tuple[str, str]:
    """Ask, and return the option that the answer sets with its value. Enter takes the default."""
    say(Translator().say(question.text) if question.choices else question.text)
    for detail in question.details:
        say(f"    {detail}")
    labels = [choice.label + " (recommended)" * choice.recommended for choice in question.choices]
    labels += [f"Type a value for --{option}" for option in question.typed]
    recommended = question.recommended
    place = choose(labels, question.choices.index(recommended) if recommended else None)
    if place < len(question.choices):
        return question.choices[place].option, question.choices[place].value
    option = question.typed[place - len(question.choices)]
    return option, read_line(f"--{option}")


def choose(labels: Sequence[str], recommended: int | None = None) -> int:
    """Offer numbered answers, and give the place of the chosen one."""
    for number, label in enumerate(labels, 1):
        say(f"  {number}. {label}")
    say(f"  {_STOP}. Stop, and store nothing")
    default = "" if recommended is None else str(recommended + 1)
    numbers = [str(number) for number in range(1, len(labels) + 1)]
    reply = ""
    while reply not in numbers:
        reply = read_line(f"Your answer [{default}]" if default else "Your answer") or default
        if reply.lower() == _STOP:
            raise InputError(_NOT_STORED)
    return int(reply) - 1


def read_line(prompt: str) -> str:
    print(f"{prompt}: ", end="", file=sys.stderr, flush=True)
    if not (line := sys.stdin.readline()):
        raise InputError(_NOT_STORED)
    return line.strip()
