"""What a run is: its preset, its settings and its seeds."""
