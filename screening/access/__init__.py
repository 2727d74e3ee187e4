"""Who may see whom, and finding them by name."""
