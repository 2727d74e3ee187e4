from datetime import timedelta

import pytest
from django.utils import timezone


@pytest.fixture(autouse=True)
def first(settings, tmp_path):
    settings.BACKUP_DIR = tmp_path / "first"
    return settings.BACKUP_DIR


@pytest.fixture
def second(tmp_path):
    (tmp_path / "drive").mkdir()
    return tmp_path / "drive"


@pytest.fixture
def later(monkeypatch):
    """The clock stands at noon. later(days=1) moves it on."""
    moments = [timezone.now().replace(hour=12)]
    monkeypatch.setattr(timezone, "now", lambda: moments[-1])
    return lambda **span: moments.append(moments[-1] + timedelta(**span))
