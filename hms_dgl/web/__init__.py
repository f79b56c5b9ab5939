"""The JSON API and the page of `hms serve`."""
