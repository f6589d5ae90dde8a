"""Machinery: scikit-learn's objects as steps. scikit-learn is imported only when they are used."""
