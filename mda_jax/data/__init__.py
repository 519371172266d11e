"""What a data set is, and which of its names are one thing. Nothing here reads a file."""
