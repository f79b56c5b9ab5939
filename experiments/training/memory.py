"""How the process holds memory, and how much it has held."""

import ctypes
import gc
import platform
import resource
import sys
from collections.abc import Iterable
from functools import cache

import psutil

_TRIM_THRESHOLD, _MMAP_THRESHOLD = -1, -3  # mallopt's names for them
_MOST_KEPT = 768 << 20  # bytes
_held_by_forks = [0.0]


class _HeapFacts(ctypes.Structure):
    """glibc's `struct mallinfo2`."""

    _fields_ = (("before", ctypes.c_size_t * 8), ("free_bytes", ctypes.c_size_t), ("after", ctypes.c_size_t))


def keep_freed_memory() -> None:
    """glibc hands each large freed block back to the system, and the next step then faults in every page again."""
    if libc := _glibc():
        libc.mallopt(_TRIM_THRESHOLD, 1 << 30)
        libc.mallopt(_MMAP_THRESHOLD, 1 << 28)


def limit_kept_memory() -> None:
    """Once much is kept, a large block that fits no hole is mapped on its own, and the heap stops growing.

    oneDNN's LSTM takes a large block of another size for each batch, and the holes would add up to gigabytes.
    """
    libc = _glibc()
    if libc and hasattr(libc, "mallinfo2"):  # since glibc 2.33
        libc.mallinfo2.restype = _HeapFacts
        if libc.mallinfo2().free_bytes > _MOST_KEPT:
            libc.mallopt(_MMAP_THRESHOLD, 1 << 24)


def return_freed_memory() -> None:
    gc.collect()
    if libc := _glibc():
        libc.malloc_trim(0)


def private_memory_mb() -> float:
    """What this process shares with no other."""
    return float(psutil.Process().memory_full_info().uss / 2**20)


def joint_memory_mb(processes: Iterable[psutil.Process]) -> float:
    """What they share counts once, where the system can tell."""
    held = (process.memory_full_info() for process in processes)
    return float(sum(getattr(one, "pss", one.rss) for one in held) / 2**20)


def note_forks(megabytes: float) -> None:
    _held_by_forks.append(megabytes)


def peak_memory_mb(usage: resource.struct_rusage | None = None) -> float:
    """The greatest resident size: by default this process's, with what its forks held as they ended."""
    unit = 2**20 if sys.platform == "darwin" else 2**10
    if usage:
        return usage.ru_maxrss / unit
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / unit + max(_held_by_forks)


@cache
def _glibc() -> ctypes.CDLL | None:
    return ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
