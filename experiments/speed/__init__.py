"""The benchmarks' instruments."""
