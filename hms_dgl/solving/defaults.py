"""What the command line must know without importing torch."""

from pathlib import Path

BUNDLED = Path(__file__).parent.parent / "bundled"
THRESHOLD = 0.85
