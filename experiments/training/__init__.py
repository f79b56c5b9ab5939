"""The one trainer, for any task and any hardware."""
