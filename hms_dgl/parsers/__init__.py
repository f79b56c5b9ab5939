"""Dependency parsers. Each takes clauses that are already cut into words."""
