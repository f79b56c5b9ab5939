"""Problems as DGL heterographs, and the order in which messages pass over a batch of them."""
