"""Models for DeepMind's Mathematics Dataset (Saxton et al. 2019): characters in, and characters out."""
