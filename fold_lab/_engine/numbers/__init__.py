"""Machinery: exact and float arithmetic, linear algebra, and their tuning."""
