"""The one thread on which the desk works, so that its work goes on when a tab is closed."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, TypeVar

T = TypeVar("T")
_WORKING = "Working"


@dataclass(frozen=True)
class Progress:
    doing: str = _WORKING
    done: int = 0
    total: int | None = None  # None where the length of the work is unknown.


class Worker:
    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="desk")
        self._is_closing = False
        self.progress = Progress()

    def start(self, work: Callable[[], T]) -> Future[T]:
        """Do this when all that was started earlier has finished."""

        def run() -> T:
            self.say(_WORKING)
            return work()

        return self._thread.submit(run)

    def say(self, doing: str) -> None:
        self.progress = Progress(doing)

    def track(self, items: Iterable[Any], total: int | None, doing: str) -> Iterator[Any]:
        """The items, with `progress` kept up to date. It is a `Track`."""
        self.progress = Progress(doing, 0, total)
        for done, item in enumerate(items, 1):
            if self._is_closing:
                raise CancelledError
            yield item
            self.progress = Progress(doing, done, total)
        self.say(_WORKING)

    def close(self) -> None:
        """Stop at the next item. A run that is stopped goes on from there the next time."""
        self._is_closing = True
        self._thread.shutdown(cancel_futures=True)
