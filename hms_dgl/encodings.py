"""Which encoding a user's bytes are in."""

import codecs
import re

from hms_dgl.errors import DataError

# GBK's commonest characters have two high bytes. An accent or a curly quote of Windows-1252 is one, among ASCII.
_HIGH_BYTES = re.compile(rb"[\x80-\xff]+")


def encoding_of(start: bytes) -> str:
    """From a file's first bytes, which may end in the middle of a character."""
    if start.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if start.count(0) > len(start) / 20:
        return "utf-16-le" if start[1::2].count(0) > start[::2].count(0) else "utf-16-be"
    runs = _HIGH_BYTES.findall(start)
    chinese = ["gb18030"] * (sum(len(run) > 1 for run in runs) > len(runs) / 2)
    for encoding in ("utf-8-sig", *chinese):
        try:
            codecs.getincrementaldecoder(encoding)().decode(start)
            return encoding
        except UnicodeDecodeError:
            continue
    return "cp1252"


def decode(content: bytes) -> str:
    try:
        return content.decode(encoding_of(content))
    except UnicodeError as error:
        raise DataError("the text is not in UTF-8, UTF-16, GBK or Windows-1252") from error
