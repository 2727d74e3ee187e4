"""Text as a search compares it: without letter case, Latin accents or apostrophes."""

import unicodedata
from typing import Any

from django.db.backends.signals import connection_created
from django.db.models import CharField, Func
from django.dispatch import receiver

# These letters have no accent to take off, but are typed as if they had.
_STROKED, _PLAIN = "\u00f8\u0142\u0111\u0131", "oldi"
_APOSTROPHES = "'\u2018\u2019\u02bc"
# In other scripts a combining mark is a vowel, and tells names apart.
_ACCENTS = "".join(map(chr, range(0x300, 0x370)))
_FOLDING = str.maketrans(_STROKED, _PLAIN, _APOSTROPHES + _ACCENTS)


def fold(text: str | None) -> str | None:
    return text and unicodedata.normalize("NFKD", text).lower().translate(_FOLDING)


@receiver(connection_created)
def teach_sqlite_to_fold(connection: Any, **_: Any) -> None:
    if connection.vendor == "sqlite":
        connection.connection.create_function("fold", 1, fold, deterministic=True)


class Folded(Func):
    """`fold` in a query, for use with LIKE. Most names are plain ASCII, and take the quick branch."""

    output_field = CharField()

    def as_sqlite(self, compiler: Any, connection: Any, **extra: Any) -> Any:
        # LIKE ignores the case of ASCII here.
        template = """CASE WHEN length(%(expressions)s) = length(CAST(%(expressions)s AS BLOB))
            AND NOT instr(%(expressions)s, '''') THEN %(expressions)s ELSE fold(%(expressions)s) END"""
        return self.as_sql(compiler, connection, template=template)

    def as_postgresql(self, compiler: Any, connection: Any, **extra: Any) -> Any:
        template = """CASE WHEN length(%(expressions)s) = octet_length(%(expressions)s)
            THEN replace(lower(%(expressions)s COLLATE "C"), '''', '')
            ELSE translate(lower(normalize(%(expressions)s, NFKD)), %%s, %%s) END"""
        sql, _ = self.as_sql(compiler, connection, template=template)
        return sql, [_STROKED + _APOSTROPHES + _ACCENTS, _PLAIN]
