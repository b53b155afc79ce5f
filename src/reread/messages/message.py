"""Text for a user, kept as a template and its values until an interface words it."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from string import Formatter
from typing import Any, Self


@dataclass(frozen=True, slots=True)
class Hint:
    """What settles a problem.

    `options` names the options of which one answers it, as the command line spells them, and
    `choices` the values that the first may take. A page shows a form field for each option. Only
    a terminal and a Python caller see `advice`, which may name flags and commands.
    """

    advice: str
    options: Sequence[str] = ()
    choices: Sequence[str] = ()


class Message(str):
    """A problem, a note or a label. As a string it is the English text, followed by its hint.

    `Message("{file} has no header row.", file=path)` keeps the template, so that a `Translator`
    can say it in another language. A value may be another message. Joining or formatting a
    message gives a plain string, which can no longer be translated: nest it instead.
    """

    __slots__ = ("hint", "many", "template", "values")

    template: str
    many: str
    """The template's plural form, or empty if the message counts nothing."""
    values: Mapping[str, object]
    hint: Hint | None

    def __new__(cls, template: str, /, **values: object) -> Self:
        return cls._of(template, "", values, None)

    @classmethod
    def plural(cls, one: str, many: str, n: int, /, **values: object) -> Self:
        """A message whose form depends on a count, for which `{n}` stands."""
        return cls._of(one, many, {**values, "n": n}, None)

    @classmethod
    def joined(cls, parts: Sequence[str], separator: str = " ") -> Self:
        """Several messages or plain strings in a row, each still translatable."""
        values = {f"part{number}": part for number, part in enumerate(parts)}
        return cls._of(separator.join(f"{{{name}}}" for name in values), "", values, None)

    def with_hint(self, advice: str, *options: str, choices: Sequence[str] = ()) -> Self:
        """The same message, with advice for the command line and the options that it names."""
        return self._of(self.template, self.many, self.values, Hint(advice, options, [*choices]))

    def relative_to(self, folder: str | os.PathLike[str]) -> Self:
        """The same message, in which each path inside `folder` is given from there."""
        prefix = os.fspath(folder) + os.sep

        def shortened(value: object) -> object:
            if isinstance(value, Message):
                return value.relative_to(folder)
            is_text = isinstance(value, str | os.PathLike)
            return str(value).removeprefix(prefix) if is_text else value

        values = {name: shortened(value) for name, value in self.values.items()}
        return self._of(self.template, self.many, values, self.hint)

    def hints(self) -> Iterator[Hint]:
        """The hints of the messages inside this one, and then its own."""
        for value in self.values.values():
            if isinstance(value, Message):
                yield from value.hints()
        if self.hint:
            yield self.hint

    @classmethod
    def _of(cls, template: str, many: str, values: Mapping[str, object], hint: Hint | None) -> Self:
        text = (many if many and values["n"] != 1 else template).format_map(values)
        self = str.__new__(cls, f"{text} {hint.advice}".strip() if hint else text)
        self.template, self.many, self.values, self.hint = template, many, values, hint
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return self._of, (self.template, self.many, self.values, self.hint)


def as_message(text: str) -> Message:
    """`text` if it is a message already, or else a message that says it in every language."""
    return text if isinstance(text, Message) else Message.joined([text])


def to_plain(value: object) -> object:
    """Lists and dicts that may hold messages, as values that JSON keeps whole."""
    if isinstance(value, Message):
        values = {
            name: to_plain(held) if isinstance(held, str | int | float) else str(held)
            for name, held in value.values.items()
        }
        return {"$message": [value.template, value.many, values, value.hint and asdict(value.hint)]}
    if isinstance(value, Mapping):
        return {name: to_plain(held) for name, held in value.items()}
    return [*map(to_plain, value)] if isinstance(value, list | tuple) else value


def from_plain(value: Any) -> Any:
    """The inverse of `to_plain`. A template that does more than name its values stays text."""
    if isinstance(value, dict) and "$message" in value:
        template, many, values, hint = value["$message"]
        if not _names_only(template, values) or not _names_only(many, values):
            return template
        return Message._of(template, many, from_plain(values), hint and Hint(**hint))
    if isinstance(value, dict):
        return {name: from_plain(held) for name, held in value.items()}
    return [*map(from_plain, value)] if isinstance(value, list) else value


def _names_only(template: str, values: Mapping[str, object]) -> bool:
    """Whether each field is a value's name. A stored template must not reach for attributes."""
    fields = [(name, spec) for _, name, spec, _ in Formatter().parse(template) if name is not None]
    return all(name in values and "{" not in (spec or "") for name, spec in fields)
