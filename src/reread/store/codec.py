"""Values as columns hold them: dataclasses as JSON, times as microseconds, secrets as hashes."""

import json
from collections.abc import Callable, Mapping
from dataclasses import fields, is_dataclass
from datetime import UTC, datetime, timedelta
from functools import cache
from hashlib import sha256
from types import UnionType
from typing import Any, TypeVar, cast, get_args, get_origin, get_type_hints

from reread.text.characters import storable as storable

T = TypeVar("T")

_EPOCH = datetime(1970, 1, 1)
_MICROSECOND = timedelta(microseconds=1)


def to_json(value: object) -> str:
    """Dataclasses leave out their defaults, so a field added later changes no stored value."""
    return json.dumps(value, separators=(",", ":"), default=_plain)


def from_json(kind: type[T], text: str) -> T:
    return cast(T, _reader(cast(Any, kind))(json.loads(text)))


def to_micros(time: datetime) -> int:
    if time.tzinfo:
        time = time.astimezone(UTC).replace(tzinfo=None)
    return (time - _EPOCH) // _MICROSECOND


def from_micros(time: int) -> datetime:
    return _EPOCH + _MICROSECOND * time


def now() -> int:
    return to_micros(datetime.now(UTC))


def micros(span: timedelta) -> int:
    return span // _MICROSECOND


def digest(secret: str) -> str:
    """A fast hash is enough: no person chose these secrets."""
    return sha256(secret.encode(errors="replace")).hexdigest()


def _plain(value: Any) -> object:
    if is_dataclass(value):
        return {
            field.name: held
            for field in fields(value)
            if field.init and (held := getattr(value, field.name)) != field.default
        }
    if isinstance(value, Mapping):
        return dict(value)
    return value.tolist()


def _same(value: Any) -> Any:
    return value


@cache
def _reader(kind: Any) -> Callable[[Any], Any]:
    origin, arguments = get_origin(kind), get_args(kind)
    if isinstance(kind, type) and is_dataclass(kind):
        hints = get_type_hints(kind)
        return lambda held: kind(**{name: _reader(hints[name])(v) for name, v in held.items()})
    if hasattr(kind, "_fields"):  # a named tuple
        plain = _reader(tuple[*get_type_hints(kind).values()])  # type: ignore[misc]
        return lambda held: kind(*plain(held))
    if origin is tuple and arguments[-1] is Ellipsis:
        each = _reader(arguments[0])
        return lambda held: tuple(map(each, held))
    if origin is tuple:
        places = [_reader(argument) for argument in arguments]
        return lambda held: tuple(read(value) for read, value in zip(places, held, strict=False))
    if origin in (dict, Mapping):
        each = _reader(arguments[1])
        return lambda held: {name: each(value) for name, value in held.items()}
    if origin is UnionType:
        present = _reader(arguments[0])
        return lambda held: None if held is None else present(held)
    return _same
