"""Which encoding a user's bytes are in."""

from contextlib import suppress

from charset_normalizer import from_bytes

from hms_dgl.errors import DataError

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "gb18030", "cp1252"]


def encoding_of(content: bytes, origin: str) -> str:
    """Valid UTF-8 is never left to a guess, which takes a short text's × for a Chinese character."""
    if b"\0" not in content:  # UTF-16 with no mark is valid UTF-8 too, if its text is English
        with suppress(UnicodeDecodeError):
            content.decode("utf_8")
            return "utf_8_sig"
    best = from_bytes(content, cp_isolation=_ENCODINGS, threshold=1, preemptive_behaviour=False).best()
    if best is None:
        raise DataError(f"{origin} is not text in UTF-8, UTF-16, GBK or Windows-1252")
    return "utf_8_sig" if best.encoding == "utf_8" else best.encoding
