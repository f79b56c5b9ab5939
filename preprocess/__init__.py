"""The offline job: download, split, parse, cache the graphs, and train word2vec."""
