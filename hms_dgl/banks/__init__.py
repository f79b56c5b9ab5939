"""Files of problems: read them, solve them, check their answer keys, and write the results."""
