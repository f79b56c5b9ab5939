"""Does a problem name an operation that the model cannot write? It would guess at it, and with confidence."""

from collections.abc import Collection

from hms_dgl.text.phrases import phrases
from hms_dgl.text.typed import Reading


def beyond_arithmetic(reading: Reading, operators: Collection[str] = ()) -> str:
    """The first term that none of these operators serves, or nothing."""
    topics, text = phrases("topics", reading.language), reading.tidy_text
    found = (getattr(topics, name).search(text) for name in topics.entries if name not in operators)
    return next((term[0] for term in found if term), "")
