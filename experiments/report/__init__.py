"""Tables and figures, from the files of `results/` alone."""
