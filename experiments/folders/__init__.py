"""The files that a run keeps."""
