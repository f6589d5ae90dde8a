"""Running the loop: the doors to it, its one fast path, its scores and its results."""
