"""multiprocessing as Colab has it: two processors, and workers that are forked."""

import _multiprocessing
import ctypes
import mmap
import multiprocessing
import multiprocessing.heap
import os
import sys
from typing import Any

_COLAB_CORES = 2
_SEMAPHORE_BYTES = 128


def set_up_multiprocessing() -> None:
    os.cpu_count = os.process_cpu_count = lambda: _COLAB_CORES  # type: ignore[attr-defined]
    if hasattr(os, "fork"):
        multiprocessing.set_start_method("fork", force=True)
    if sys.platform == "linux":
        # Locks and shared values are kept in /dev/shm, where other programs keep things too.
        _multiprocessing.SemLock = _UnnamedLock  # type: ignore[misc]
        multiprocessing.heap.Arena._dir_candidates = []  # type: ignore[attr-defined]


class _UnnamedLock(_multiprocessing.SemLock):  # type: ignore[misc]
    """A semaphore in memory that forked processes share, with no file behind it."""

    _kept: list[Any] = []  # For good, because Python would close each as a named one.

    def __new__(cls, kind: int, value: int, maxvalue: int, *naming: Any) -> "_UnnamedLock":
        memory = mmap.mmap(-1, _SEMAPHORE_BYTES)
        address = ctypes.addressof(ctypes.c_char.from_buffer(memory))
        ctypes.CDLL(None).sem_init(ctypes.c_void_p(address), 1, value)
        lock = cls._rebuild(address, kind, maxvalue, None)
        cls._kept.append((memory, lock))
        return lock
