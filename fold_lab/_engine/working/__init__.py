"""The working: each result as a table of formulas with the numbers put in."""
