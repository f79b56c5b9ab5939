"""Tables and figures, from stored results or finished runs alone."""
