"""The admin's home page, and the checklist that leads from an empty installation to teachers starting."""
