"""Home: one list of what needs doing, from all of a person's roles."""
