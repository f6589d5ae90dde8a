"""Results as typeset working and tables."""
