"""English word problems from patterns. A model wrote the patterns, so their equations are model-labelled."""
