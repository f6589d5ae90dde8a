"""Finding leaks in other people's code.

Only `api` and `reports` load with the package. The rest needs pandas, and loads on first use.
"""
