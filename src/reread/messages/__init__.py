"""What teachers and students read, in English, Swedish and German.

Code that knows its reader's language calls a `Translator`, named `_`. Code that doesn't, such as
a file reader or a use case, makes a `Message`, and the interface translates that. Give both
literal English text, which is the key in the gettext catalogues under `locales/`.
"""

from reread.messages.message import Hint, Message, as_message, from_plain, to_plain
from reread.messages.translation import LANGUAGES, Translator, language_of, later, translator

__all__ = [
    "LANGUAGES",
    "Hint",
    "Message",
    "Translator",
    "as_message",
    "from_plain",
    "language_of",
    "later",
    "to_plain",
    "translator",
]
