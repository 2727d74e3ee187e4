"""The team meeting: its agenda, and the actions that come out of it."""
