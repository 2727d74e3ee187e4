"""From a file in any known format to a `Roster`. Nothing here knows of the database."""
