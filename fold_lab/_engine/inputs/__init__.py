"""Reading and checking input, and the table and the splits that it becomes."""
