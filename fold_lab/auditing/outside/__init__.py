"""What a function reads besides its arguments, such as the notebook's whole table.

`search` finds it, `borrowing` swaps it for the length of a call, and `examining` holds the rule:
`tables` and `estimators` are put to the test, `typed` constants pass, and all else is in doubt.
"""
