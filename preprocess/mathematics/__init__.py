"""The Mathematics Dataset: from DeepMind's generator, or from the released files."""
