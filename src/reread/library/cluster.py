"""Run batches here, or on a Dask cluster. Results come in order, so both give the same library."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from reread.errors import InputError, RereadError, needs_extra

Mapper = Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]]
"""A function that works like `map`, and may run on other machines."""

_SECONDS_TO_CONNECT, _SECONDS_WITHOUT_WORKERS = 10, 60
_WAITING_FOR_EACH_THREAD = 3


class ClusterError(RereadError):
    """A cluster that can't do the work."""


@contextmanager
def open_mapper(scheduler: str | None) -> Iterator[Mapper]:
    """Give a `map` that runs on the Dask cluster at `scheduler`, or here if there is none."""
    if not scheduler:
        yield map
        return
    try:
        from distributed import Client
    except ImportError:
        raise InputError(needs_extra("--scheduler", "cluster")) from None
    try:
        client = Client(scheduler, timeout=_SECONDS_TO_CONNECT, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError):
        raise ClusterError(
            f"No Dask scheduler answers at {scheduler}. Start one with `dask scheduler`, and give "
            "the address that it prints."
        ) from None
    with client:
        yield _Cluster(client, scheduler).map


class _Cluster:
    """Dask runs a lost worker's batches again elsewhere."""

    def __init__(self, client: Any, address: str) -> None:
        self._client, self._address = client, address

    def map(self, work: Callable[[Any], Any], batches: Iterable[Any]) -> Iterator[Any]:
        """Only a few batches are out at a time, so memory doesn't grow with the source."""
        out: deque[Any] = deque()
        most = _WAITING_FOR_EACH_THREAD * max(sum(self._client.nthreads().values()), 2)
        for batch in batches:
            out.append(self._client.submit(_run, _Task(work, batch), pure=False))
            if len(out) >= most:
                yield self._result(out.popleft())
        while out:
            yield self._result(out.popleft())

    def _result(self, future: Any) -> Any:
        try:
            while not future.done():
                try:
                    return future.result(timeout=1)
                except TimeoutError:
                    self._client.wait_for_workers(1, timeout=_SECONDS_WITHOUT_WORKERS)
            return future.result()
        except RereadError:
            raise
        except Exception as error:
            raise ClusterError(
                f"The cluster at {self._address} stopped working ({error!r}). Check that it has "
                "workers with this version of Reread, and run the same command again: it goes on "
                "from where it stopped."
            ) from None


class _Task:
    """Dask would search a plain list for tasks, and rebuild the tuples in it."""

    def __init__(self, work: Callable[[Any], Any], batch: Any) -> None:
        self.work, self.batch = work, batch


def _run(task: _Task) -> Any:
    return task.work(task.batch)
