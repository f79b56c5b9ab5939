"""Problems as DGL heterographs."""
