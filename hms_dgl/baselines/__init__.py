"""The models that the HMS paper compares itself with, one to a file, and the parts that they share."""
