"""Problems as arrays: records, the corpus, and the features and levels that a network reads. NumPy only."""
