"""A student says whether a list of advice helped."""

from reread.errors import InputError
from reread.messages import Message
from reread.store import Store, advice_log
from reread.store.people import Person

_KEYS = range(1, 2**63)


def rate_advice(store: Store, person: Person, key: int, helpful: bool) -> None:
    """Store the rating of the logged list with this key, which must have been shown to them."""
    if key not in _KEYS:
        raise InputError(Message("No advice has the key {key}.", key=key))
    advice_log.feedback(store, person, key, helpful)
