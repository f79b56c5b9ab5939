"""Runs on the Mathematics Dataset, and their analyses."""
