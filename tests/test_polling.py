from threading import Event

from reread.errors import InputError
from reread.polling import keep_polling


def test_errors_are_logged_and_polling_goes_on(caplog):
    stop, errors = Event(), [InputError("The database is busy."), ZeroDivisionError()]

    def step():
        if errors:
            raise errors.pop(0)
        stop.set()

    keep_polling(step, 0, stop, "The step failed.")
    assert caplog.messages == ["The database is busy.", "The step failed."]
