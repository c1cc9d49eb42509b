"""multiprocessing as Colab has it: two processors, and workers that are forked."""

import _multiprocessing
import ctypes
import mmap
import multiprocessing
import multiprocessing.heap
import multiprocessing.pool
import os
import sys
from concurrent import futures
from typing import Any

_COLAB_CORES = 2
_SEMAPHORE_BYTES = 128


def set_up_multiprocessing(forks: bool) -> None:
    os.cpu_count = os.process_cpu_count = lambda: _COLAB_CORES  # type: ignore[attr-defined]
    if forks:
        multiprocessing.set_start_method("fork", force=True)
    else:  # A worker that is started anew cannot find a notebook's functions, and a pool hangs.
        multiprocessing.Pool = multiprocessing.pool.ThreadPool  # type: ignore[assignment]
        futures.ProcessPoolExecutor = futures.ThreadPoolExecutor  # type: ignore[assignment,misc]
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
