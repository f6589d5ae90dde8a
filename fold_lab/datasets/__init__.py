"""Five public data sets, as DataFrames. CREDITS.md, beside this file, has their terms."""

from pathlib import Path
from typing import Any


def auto() -> Any:
    """397 cars, five with no horsepower (Quinlan 1993; James et al.)."""
    return _read("auto.csv")


def caravan() -> Any:
    """5822 customers, and who bought caravan insurance (van der Putten and van Someren 2000)."""
    return _read("caravan.csv.gz")


def usarrests() -> Any:
    """Arrests in each US state in 1973 (McNeil 1977)."""
    return _read("usarrests.csv")


def nutrimouse() -> Any:
    """40 mice: 120 genes, 21 lipids, diet and genotype (Martin et al. 2007)."""
    return _read("nutrimouse.csv")


def pbc_visits() -> Any:
    """1945 visits of 312 liver patients, with gaps (Murtaugh et al. 1994, Mayo Clinic)."""
    return _read("pbc_visits.csv")


def _read(name: str) -> Any:
    import pandas as pd

    return pd.read_csv(Path(__file__).with_name(name))
