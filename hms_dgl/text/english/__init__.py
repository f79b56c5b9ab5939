"""Read typed English in one pass, so that each quantity is in digits and nothing else is."""
