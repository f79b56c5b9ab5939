"""HMS, a solver of math word problems: text -> problem -> graph -> model -> expression."""

__version__ = "0.1.0"
