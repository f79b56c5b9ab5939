"""How the process holds memory, and how much it has held."""

import ctypes
import gc
import platform
import resource
import sys

_TRIM_THRESHOLD, _MMAP_THRESHOLD = -1, -3  # mallopt's names for them


def keep_freed_memory() -> None:
    """glibc hands each large freed block back to the system, and the next step then faults in every page again."""
    if libc := _glibc():
        libc.mallopt(_TRIM_THRESHOLD, 1 << 30)
        libc.mallopt(_MMAP_THRESHOLD, 1 << 28)


def return_freed_memory() -> None:
    gc.collect()
    if libc := _glibc():
        libc.malloc_trim(0)


def peak_memory_mb(usage: resource.struct_rusage | None = None) -> float:
    """The greatest resident size, by default this process's. Linux gives it in KB and macOS in bytes."""
    return (usage or resource.getrusage(resource.RUSAGE_SELF)).ru_maxrss / (
        2**20 if sys.platform == "darwin" else 2**10
    )


def _glibc() -> ctypes.CDLL | None:
    return ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
