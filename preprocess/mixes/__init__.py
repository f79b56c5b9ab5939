"""Data sets that are declared as a weighted mix of others."""
