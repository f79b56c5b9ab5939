"""The offline job: download, split, parse, cache the graphs, and train word2vec."""

from hms_dgl.installation import check_training_command

check_training_command()
