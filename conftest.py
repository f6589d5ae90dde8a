"""Settings for the tests and the doctests, and how they are shared between two workers."""

import gc
import os
import sys
from importlib import import_module

import pytest
from hypothesis import HealthCheck, settings

pytest_plugins = ["notebook_checks"]

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"  # a core to each worker

# The tests start Python dozens of times. It must not compile sympy and the rest on each of them.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False

gc.set_threshold(20_000)  # from 700: imports and sympy make very many objects

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")

# The groups that take long, longest first, so that no worker is left with one at the end.
LONG_GROUPS = [
    "site",
    "lab",
    "test_audit",
    "test_explorers_on_pages",
    "test_audit_rows",
    "test_practice_pages",
    "test_practice_problems",
    "test_launcher",
    "test_slides",
    "test_folder",
    "test_cross_validation",
    "test_command",
]


def group_of(test):
    """A group stays on one worker, so that what its tests share is made once. A notebook is one."""
    shared = [name for name in ("site", "lab") if name in getattr(test, "fixturenames", ())]
    return shared[0] if shared else test.path.stem


@pytest.hookimpl(tryfirst=True)  # before pytest-xdist reads the marks
def pytest_collection_modifyitems(items):
    for test in items:
        test.add_marker(pytest.mark.xdist_group(group_of(test)))
    place = {group: number for number, group in enumerate(LONG_GROUPS)}
    items.sort(key=lambda test: place.get(group_of(test), len(place)))


@pytest.fixture(autouse=True, scope="session")
def _examples_know_the_package(doctest_namespace):
    doctest_namespace["fl"] = import_module("fold_lab")
