"""What a command says, in place of a traceback, when the cause is the server's and not ours."""

from django.db import connection

from screening.health.outage import database_codes, is_disk_full

# The second is what PostgreSQL says when the user may use no schema at all.
_NOT_ALLOWED = {"42501", "3F000"}


def in_words(error: Exception) -> str | None:
    codes = database_codes(error)
    if is_disk_full(error):
        return (
            "Disk full: there is no room to save anything. What was already saved is safe. "
            "Free some space, but delete nothing in the data folder. Then run this again."
        )
    if "SQLITE_BUSY" in codes:
        return "Another program has kept the database locked for too long. Run this again when it has ended."
    if codes & _NOT_ALLOWED:
        user, name = connection.settings_dict["USER"], connection.settings_dict["NAME"]
        return (
            f"The PostgreSQL user {user} may not make or change the tables of the database {name}. "
            f'Have its administrator run: ALTER DATABASE "{name}" OWNER TO "{user}";\n'
            "If another user has made the tables already, put that user in DATABASE_URL."
        )
    return None
