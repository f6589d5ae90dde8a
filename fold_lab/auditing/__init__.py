"""Finding leaks in other people's code: change the held-out rows, and see what else moves.

Read `investigation` first. A *probe* is one such change, and its *control* the same call without
it. `rounds` probes the function's arguments, and `outside` the variables that it reads besides.
"""
