"""How much a leak matters for one data set, and which step is to blame."""
