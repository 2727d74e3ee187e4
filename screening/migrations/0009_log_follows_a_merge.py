"""The log allows one more change: an entry follows its student into the record that they were merged with.

On SQLite, a migration that rebuilds the log or the merged records must drop this trigger and add it again.
"""

from importlib import import_module
from typing import Any

from django.db import migrations

_KEPT = ("id", "at", "by_id", "action", "what", "about_student")
_OLD = ", ".join(f'OLD."{column}"' for column in _KEPT)
_NEW = ", ".join(f'NEW."{column}"' for column in _KEPT)
_MESSAGE = "'The log is append-only.'"
_MERGED = """EXISTS (SELECT 1 FROM screening_mergedrecord
    WHERE former_number = OLD.student_id AND student_id = NEW.student_id)"""

ALLOW_MERGES = {
    "sqlite": [
        "DROP TRIGGER log_is_not_changed",
        f"""CREATE TRIGGER log_is_not_changed BEFORE UPDATE ON screening_logentry
            WHEN (NEW.student_id IS NOT NULL AND NOT {_MERGED}) OR ({_NEW}) IS NOT ({_OLD})
            BEGIN SELECT RAISE(ABORT, {_MESSAGE}); END""",
    ],
    "postgresql": [
        f"""CREATE OR REPLACE FUNCTION refuse_log_change() RETURNS trigger LANGUAGE plpgsql AS $$
            BEGIN
                IF TG_OP = 'UPDATE' THEN
                    IF ({_NEW}) IS NOT DISTINCT FROM ({_OLD}) AND {_MERGED} THEN RETURN NEW; END IF;
                END IF;
                RAISE integrity_constraint_violation USING MESSAGE = {_MESSAGE};
            END $$""",
    ],
}


def allow_merges(apps: Any, editor: Any) -> None:
    for statement in ALLOW_MERGES[editor.connection.vendor]:
        editor.execute(statement)


def refuse_merges(apps: Any, editor: Any) -> None:
    earlier = import_module("screening.migrations.0002_append_only_log")
    earlier.unguard(apps, editor)
    earlier.guard(apps, editor)


class Migration(migrations.Migration):
    dependencies = [("screening", "0008_merged_and_spared_records")]
    operations = [migrations.RunPython(allow_merges, refuse_merges)]
