"""Read typed Chinese in one pass, into the way Math23K writes it: simplified, with quantities alone in digits."""
