"""Run a slow stream once, and serve later passes from a temporary file."""

import logging
import pickle
import tempfile
import threading
import weakref
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import IO

logger = logging.getLogger(__name__)


class Replay[Item]:
    """The items of `produce()`, which runs again only if no pass has been recorded whole."""

    def __init__(self, produce: Callable[[], Iterator[Item]]) -> None:
        self._produce = produce
        self._recording: tuple[IO[bytes], list[int]] | None = None
        self._lock = threading.Lock()

    def __iter__(self) -> Iterator[Item]:
        if self._recording is None:
            yield from self._record()
            return
        file, offsets = self._recording
        for offset in offsets:
            with self._lock:
                file.seek(offset)
                item = pickle.load(file)
            yield item

    def _record(self) -> Iterator[Item]:
        file: IO[bytes] | None = None
        offsets: list[int] | None = []
        for item in self._produce():
            if offsets is not None:
                try:
                    file = file or self._new_file()
                    offsets.append(file.tell())
                    pickle.dump(item, file, protocol=5)
                    file.flush()
                except OSError as error:
                    logger.info("the corpus will be read again for each pass: %s", error)
                    offsets = None
                    _discard(file)
            yield item
        if file and offsets:
            self._recording = file, offsets

    def _new_file(self) -> IO[bytes]:
        file = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, _discard, file)
        return file


def _discard(file: IO[bytes] | None) -> None:
    if file:
        with suppress(OSError):  # Closing flushes, which fails again on a full disk.
            file.close()
