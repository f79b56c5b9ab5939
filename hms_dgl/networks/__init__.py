"""What the solver knows of a trained model, whichever runtime it has. NumPy only."""
