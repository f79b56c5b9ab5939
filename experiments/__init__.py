"""Presets, the training loop, evaluation and benchmarks."""
