"""A user's bytes as text."""

import codecs
import io
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import BinaryIO, TextIO

from hms_dgl.errors import DataError, SettingError
from hms_dgl.text.reasons import Reason

_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gb18030", "cp1252"]
_SAMPLE_BYTES, _SAMPLE_LINES = 2**16, 200_000


@contextmanager
def reading_text(file: BinaryIO, origin: object, encoding: str = "") -> Iterator[TextIO]:
    """As a stream. The file is closed afterwards."""
    import chardet

    with file:
        if not encoding:
            sample = file.read(_SAMPLE_BYTES)
            if b"\0" not in sample:  # all but UTF-16 agree on ASCII, which would drown the lines that tell them apart
                file.seek(0)
                sample = b"".join(islice((line for line in islice(file, _SAMPLE_LINES) if not line.isascii()), 1000))
            encoding = chardet.detect(sample, include_encodings=_ENCODINGS)["encoding"] or "utf-8"
            file.seek(0)
        try:
            text = io.TextIOWrapper(file, "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding)
        except LookupError:
            raise SettingError(f"--encoding {encoding} is unknown: give one such as big5 or cp1251") from None
        try:
            yield text
        except UnicodeError as error:
            place = error.object[: error.end][-40:] if isinstance(error, UnicodeDecodeError) else b""
            near = repr(place.decode(text.encoding, "replace"))
            raise DataError(Reason("file_encoding", file=str(origin), encoding=encoding, text=near)) from error
