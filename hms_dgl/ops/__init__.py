"""The small named operations that the models are written in. The speed tricks live here."""
