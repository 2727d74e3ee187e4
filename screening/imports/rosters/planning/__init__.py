"""From a `Roster` and what is stored to a `Plan` of changes. Nothing here knows of the database."""
