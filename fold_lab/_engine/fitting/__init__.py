"""Fitting and applying any step safely: ours, your own, or scikit-learn's."""
