"""Messages in text columns, kept whole so that each reader sees them in their own language."""

import json
from contextlib import suppress

from reread.messages import Message, from_plain, to_plain
from reread.store.codec import storable


def to_column(text: str) -> str:
    """Encode a `Message` as JSON. Any other text is stored as it is."""
    return json.dumps(to_plain(text)) if isinstance(text, Message) else storable(text)


def from_column(stored: str) -> str:
    """Decode what `to_column` wrote."""
    with suppress(ValueError):
        if isinstance(message := from_plain(json.loads(stored)), Message):
            return message
    return stored
