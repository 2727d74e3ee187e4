from importlib import import_module
from pkgutil import iter_modules

from django.apps import apps

from screening import migrations
from screening.models.audit import LogEntry
from screening.windows.rollover import why_too_soon


def test_a_year_that_was_started_before_the_upgrade_is_not_started_again(world):
    LogEntry.objects.create(by=world.admin, action="changed", what=f"new school year: {world.school.name}")
    [name] = [each.name for each in iter_modules(migrations.__path__) if each.name.endswith("year_start")]
    import_module(f"screening.migrations.{name}").read_past_starts_from_the_log(apps, None)
    assert "Admin already started" in why_too_soon(world.school)
    assert not why_too_soon(world.other_school)
