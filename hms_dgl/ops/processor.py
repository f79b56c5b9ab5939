"""What the system says of the machine's processor."""

import platform
from pathlib import Path


def cpu_fact(label: str) -> str:
    """A field of Linux's /proc/cpuinfo, and elsewhere nothing."""
    source = Path("/proc/cpuinfo")
    pairs = (line.partition(":") for line in (source.read_text().splitlines() if source.exists() else ()))
    return next((value.strip() for key, _, value in pairs if key.strip() == label), "")


def is_intel() -> bool:
    return "GenuineIntel" in (cpu_fact("vendor_id") or platform.processor())
