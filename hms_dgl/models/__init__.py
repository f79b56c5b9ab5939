"""The models, and what they are built from. `encoder.py` and `decoder.py` hold the equations of HMS."""
