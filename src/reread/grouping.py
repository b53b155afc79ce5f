"""Handle together the requests that arrive while earlier ones are being handled."""

import threading
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Generic, TypeVar

Given = TypeVar("Given")
Done = TypeVar("Done")

_LARGEST_GROUP = 32

_threads = ThreadPoolExecutor(12, thread_name_prefix="reread-group")


class GroupQueue(Generic[Given, Done]):
    """A queue whose items are handled in groups, by at most `lanes` threads at a time.

    Nothing waits for a group to fill, so a lone item is handled at once. `handle` returns a
    result or an error for each item, and an error that it raises goes to the whole group.
    """

    def __init__(
        self, handle: Callable[[list[Given]], Sequence[Done | Exception]], lanes: int = 1
    ) -> None:
        self._handle = handle
        self._free_lanes = lanes
        self._waiting: deque[tuple[Given, Future[Done]]] = deque()
        self._lock = threading.Lock()

    def submit(self, item: Given) -> Future[Done]:
        """Queue an item, and return the future of its result."""
        outcome: Future[Done] = Future()
        with self._lock:
            self._waiting.append((item, outcome))
            if self._free_lanes:
                self._free_lanes -= 1
                _threads.submit(self._take_turn)
        return outcome

    def _take_turn(self) -> None:
        """Handle one group, and then line up behind other queues if more items wait."""
        with self._lock:
            size = min(len(self._waiting), _LARGEST_GROUP)
            taken = [self._waiting.popleft() for _ in range(size)]
        group = [pair for pair in taken if pair[1].set_running_or_notify_cancel()]
        try:
            results = self._handle([item for item, _ in group]) if group else []
        except Exception as error:
            results = [error] * len(group)
        for (_, outcome), result in zip(group, results, strict=True):
            if isinstance(result, Exception):
                outcome.set_exception(result)
            else:
                outcome.set_result(result)
        with self._lock:
            if self._waiting:
                _threads.submit(self._take_turn)
            else:
                self._free_lanes += 1
