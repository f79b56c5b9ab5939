"""Runs on word problems: what is learned from, and how it is scored."""
