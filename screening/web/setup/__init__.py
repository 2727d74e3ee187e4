"""The checklist that leads from an empty installation to teachers starting."""
