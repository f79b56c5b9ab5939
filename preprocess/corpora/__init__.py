"""Readers of the public corpora, each with its protocol."""
