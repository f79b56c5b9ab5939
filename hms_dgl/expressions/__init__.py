"""Equations, expression trees, and the templates that models write."""
