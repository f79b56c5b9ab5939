"""A pretrained text encoder of BERT's shape, as a further input to the word level."""
