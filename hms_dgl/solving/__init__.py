"""From a typed text to a solution that says how far to trust it."""
