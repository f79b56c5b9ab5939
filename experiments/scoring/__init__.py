"""Accuracy with its intervals, and its plots."""
