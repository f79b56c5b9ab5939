"""An edit to the code that reads text makes a cache stale, with no number to remember to raise."""

import hashlib
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path

_LIBRARIES = ("dgl", "text2num", "cn2an", "opencc", "rjieba")
_READING = ["hms_dgl/text/**/*.py", "hms_dgl/text/**/*.toml", "hms_dgl/expressions/*.py"]
_READING += ["hms_dgl/problems/labels.py", "hms_dgl/problems/records.py"]


def code_digest(patterns: Sequence[str]) -> str:
    """Of the readers of text and equations, and of the files that these patterns match."""
    root = Path(__file__).parent.parent
    code = b"".join(path.read_bytes() for pattern in (*_READING, *patterns) for path in sorted(root.glob(pattern)))
    return hashlib.sha256(code + " ".join(map(metadata.version, _LIBRARIES)).encode()).hexdigest()
