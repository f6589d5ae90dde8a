"""Cross-validation: the K-fold loop, its splits and results, and tuning."""
