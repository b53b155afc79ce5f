"""Repeat a step for as long as a server runs."""

import logging
from collections.abc import Callable
from threading import Event

from reread.errors import RereadError

log = logging.getLogger("reread")


def keep_polling(step: Callable[[], object], seconds: float, stop: Event, failure: str) -> None:
    """Call `step` every so many seconds until `stop` is set.

    An error is logged and ends nothing. `failure` is what the log says of an unexpected one.
    """
    while not stop.wait(seconds):
        try:
            step()
        except RereadError as error:
            log.warning("%s", error)
        except Exception:
            log.exception(failure)
