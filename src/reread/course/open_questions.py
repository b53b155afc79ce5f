"""What an import can't tell for certain, as a value that each interface words for itself."""

import shlex
from dataclasses import dataclass

from reread.errors import InputError
from reread.messages import Message

YES = "yes"
"""The value of an option that is a plain flag, such as `--retake`."""

_TYPED = {
    "quiz": "NAME: It is a retake with this new name",
    "date": "YYYY-MM-DD: It is another sitting, on this day",
    "class": "NAME",
}


@dataclass(frozen=True, slots=True)
class Choice:
    """One answer. Giving it sets `option`, as `ImportOptions` names it, to `value`."""

    label: str
    option: str
    value: str = YES
    recommended: bool = False

    @property
    def flag(self) -> str:
        """The answer as it is typed on the command line."""
        if self.value == YES:
            return f"--{self.option}"
        return f"--{self.option} {shlex.quote(self.value)}"


_POINTS_OR_RESPONSES = (
    Choice(Message("The numbers are points"), "column", "*=mark"),
    Choice(Message("They are responses, for the bank’s key to mark"), "column", "*=response"),
)


@dataclass(frozen=True, slots=True)
class OpenQuestion:
    """A question about a whole file. One of `choices` answers it, or a value for one of `typed`.

    `details` are lines that help to decide, such as the pairs that would be joined.
    """

    text: Message
    choices: tuple[Choice, ...] = ()
    typed: tuple[str, ...] = ()
    details: tuple[str, ...] = ()

    @classmethod
    def behind(cls, error: InputError) -> "OpenQuestion | None":
        """The question that an error asks: its own, or that of a hint that names options."""
        if isinstance(error, Unanswered):
            return error.question
        hint = next((hint for hint in error.message.hints() if hint.options), None)
        if hint is None:
            return None
        first, *others = hint.options
        if first == "column":  # its choices are roles, and a role needs its columns
            if "student" in hint.choices:
                return cls(error.message, typed=tuple(hint.options))
            return cls(error.message, _POINTS_OR_RESPONSES)
        choices = tuple(Choice(value, first, value) for value in hint.choices)
        return cls(error.message, choices, tuple(others if choices else hint.options))

    @property
    def options(self) -> list[str]:
        """Every option that may answer the question."""
        return list(dict.fromkeys([*(choice.option for choice in self.choices), *self.typed]))

    @property
    def recommended(self) -> Choice | None:
        return next((choice for choice in self.choices if choice.recommended), None)


class Unanswered(InputError):
    """Stops an import until its `question` is answered. The text names the options that do so."""

    def __init__(self, question: OpenQuestion) -> None:
        lines = [f"  {detail}" for detail in question.details]
        lines.append("Nothing was stored. Run the command again with one of these:")
        for choice in question.choices:
            mark = " (recommended)" if choice.recommended else ""
            lines.append(f"  {choice.flag}: {choice.label}{mark}")
        lines += [f"  --{option} {_TYPED.get(option, 'VALUE')}" for option in question.typed]
        advice = "\n" + "\n".join(lines)
        super().__init__(question.text.with_hint(advice, *question.options))
        self.question = question
