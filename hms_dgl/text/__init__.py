"""From a problem's text to its words, clauses and quantities."""
