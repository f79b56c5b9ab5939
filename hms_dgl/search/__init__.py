"""The beam search and the ranking of its answers. NumPy only: a network is known by a few calls."""
