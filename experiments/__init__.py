"""Presets, the training loop, evaluation and benchmarks."""

from hms_dgl.installation import check_training_command

check_training_command()
