"""The characters of the Mathematics Dataset, and their codes."""

import string

import numpy as np
from numpy.typing import NDArray

from hms_dgl.errors import TextError

Codes = NDArray[np.uint8]

PADDING, START, END, UNKNOWN = range(4)
CHARACTERS = " !'()*+,-./:<=>?{}" + string.digits + "ACDEFGHILMPRSTW" + string.ascii_lowercase
SIZE = UNKNOWN + 1 + len(CHARACTERS)
MAX_QUESTION, MAX_ANSWER = 160, 30  # characters

_CODES = np.full(256, UNKNOWN, dtype=np.uint8)
_CODES[list(CHARACTERS.encode())] = range(UNKNOWN + 1, SIZE)


def encode(content: bytes) -> Codes:
    return _CODES[np.frombuffer(content, dtype=np.uint8)]


def decode(codes: Codes | list[int]) -> str:
    return "".join(CHARACTERS[code - UNKNOWN - 1] for code in codes if code > UNKNOWN)


def check_text(text: str, kind: str, limit: int) -> None:
    """`kind` is what a message calls the text."""
    if not text:
        raise TextError(f"the {kind} is empty")
    if len(text) > limit:
        raise TextError(f"the {kind} has {len(text):,} characters, and the limit is {limit}")
    if strange := text.strip(CHARACTERS):
        raise TextError(f"the {kind} has the character {strange[0]!r}, which the Mathematics Dataset lacks")
