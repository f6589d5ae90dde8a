"""The steps, one idea to a file."""
