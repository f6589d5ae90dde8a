import pytest

from fold_lab.auditing import investigation


@pytest.fixture
def outside_only(monkeypatch):
    """The probes of the arguments take most of the time, and say nothing about other variables."""
    monkeypatch.setattr(investigation, "probe_arguments", lambda experiment: None)
