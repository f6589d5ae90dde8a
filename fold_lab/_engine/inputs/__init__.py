"""Machinery: reading and checking input, and the table that it becomes."""
