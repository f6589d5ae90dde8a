"""The best blind rules for each kind of question. Arguments: how many seeds, then any kinds."""

import sys
from pathlib import Path

from fold_lab import practice

sys.path.insert(0, str(Path(__file__).parents[1] / "tests/helpers"))
from guessing import success_rates

seeds, *kinds = sys.argv[1:] or ["1000"]
for kind in kinds or practice.KINDS:
    rates = success_rates([practice.problem(kind, seed) for seed in range(int(seeds))])
    best = sorted(rates, key=rates.get, reverse=True)[:2]
    print(f"{kind:30}", "; ".join(f"{rates[rule]:.0%} {rule}" for rule in best), flush=True)
