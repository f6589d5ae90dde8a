"""Machinery: fitting and applying any step safely, and the records that this leaves."""
